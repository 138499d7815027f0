"""What a snapshot speaks of. A newer one with the same coverage wholly supersedes it."""

import hashlib
from collections.abc import Iterable

from matchwire.rules import Mapper
from matchwire.rules.records import Mapped, Record


def _digest(value: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(value).encode(), digest_size=16).digest())


def share_of(roots: Iterable[Record]) -> int | None:
    """Shares add up, in any order. None if a newer snapshot may lack something of these."""
    share = 0
    for root in roots:
        whole = []
        for name, items in root.collections.items():
            is_flat = not root.origin.table.children[name].children
            if (items.records or items.unidentified) and not (items.whole and is_flat):
                return None
            whole += [name] * items.whole
        share += _digest((root.key, whole))
    return share


def coverage_of(mapper: Mapper, mapped: Mapped, left_out: int | None) -> str | None:
    """`left_out` is the share of the roots that were not mapped again."""
    if mapped.layout is None or mapped.roots.unidentified or left_out is None:
        return None
    layout = mapper.layouts[mapped.layout].layout
    if layout.mode != "snapshot" or layout.action is not None:
        return None
    share = share_of(mapped.roots.records)
    return None if share is None else f"{(share + left_out + _digest(layout.name)) % 2**128:032x}"
