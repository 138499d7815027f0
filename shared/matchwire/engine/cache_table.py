"""The cache's storage."""

from collections.abc import Hashable
from typing import Generic, TypeVar

MAX_BYTES = 2**25

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class CacheTable(dict[K, V], Generic[K, V]):
    """Each owner has one value, so a changed entry replaces its former self. Emptied when full."""

    def __init__(self) -> None:
        self.size = 0
        self._owned: dict[Hashable, tuple[K, int]] = {}

    def put(self, owner: Hashable, key: K, value: V, size: int) -> None:
        if self.size > MAX_BYTES:
            self.size, self._owned = 0, {}
            self.clear()
        former, former_size = self._owned.get(owner) or (key, 0)
        self.pop(former, None)
        self[key], self._owned[owner] = value, (key, size)
        self.size += size - former_size
