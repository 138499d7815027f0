"""What a snapshot speaks of. A newer one with the same coverage wholly supersedes it."""

import hashlib
from collections.abc import Iterable

from matchwire.rules import Mapper
from matchwire.rules.records import Items, Mapped, Record


def _digest(value: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(value).encode(), digest_size=16).digest())


def coverage_part(roots: Iterable[Record]) -> int | None:
    """Parts add up, in any order. None if a newer snapshot may lack something of these."""
    part = 0
    for root in roots:
        whole: list[object] = []
        for name, items in root.collections.items():
            is_flat = not root.origin.table.children[name].children
            if (items.records or items.unidentified) and not (items.whole and is_flat):
                return None
            whole += [name] * items.whole + [*items.absent_lists, *_scope_of(items)]
        part += _digest((root.key, whole))
    return part


def _scope_of(items: Items) -> list[str]:
    fields = items.records[0].origin.scope if items.records else ()
    return sorted({repr(item.values.get(name)) for name in fields for item in items.records})


def coverage_of(mapper: Mapper, mapped: Mapped, omitted: Iterable[int | None] = ()) -> str | None:
    """`omitted` are the parts of the roots that `mapped` omits."""
    if mapped.layout is None or mapped.roots.unidentified:
        return None
    layout = mapper.layouts[mapped.layout].layout
    if layout.mode != "snapshot" or layout.action is not None:
        return None
    parts = [coverage_part(mapped.roots.records), _digest(layout.name), *omitted]
    return None if None in parts else f"{sum(filter(None, parts)) % 2**128:032x}"
