"""The cache's storage."""

from collections.abc import Hashable
from operator import attrgetter
from typing import Any

from cachetools import LRUCache

from matchwire.cdc.state import Transient

MAX_BYTES = 2**26


class CacheTable(LRUCache[Hashable, Any]):
    """A root's is for its collections, and the feed's for its lists of roots."""

    def __init__(self) -> None:
        super().__init__(MAX_BYTES, attrgetter("size"))

    @property
    def size(self) -> int:
        return int(self.currsize)

    def put(self, key: Hashable, value: Transient) -> None:
        if value.size <= self.maxsize:
            self[key] = value
