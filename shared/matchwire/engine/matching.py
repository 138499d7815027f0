"""Matches a document's records with the stored ones, where their keys alone do not."""

from dataclasses import dataclass, field, replace

from matchwire.cdc.state import FeedState
from matchwire.engine.partial_views import PartialViews
from matchwire.engine.root_aliases import RootAliases
from matchwire.rules import Mapper
from matchwire.rules.records import Key, Mapped, Record


@dataclass(frozen=True)
class Matched:
    mapped: Mapped
    """What the differ may compare by key."""
    as_mapped: list[Record]
    """The roots that needed nothing."""
    stored_keys: dict[Key, Key] = field(default_factory=dict)
    """For each root that came under another key, the one that it keeps."""
    touched: dict[Key, None] = field(default_factory=dict)


def match_stored(mapper: Mapper, mapped: Mapped, listed: list[Record], state: FeedState) -> Matched:
    """Leaves `mapped` as it is. `listed` are all the document's roots, also those that it omits."""
    rules = mapper.matching
    if not mapped.layout or not (rules.roots or rules.items or rules.scopes[mapped.layout]):
        return Matched(mapped, mapped.roots.records)
    aliases = RootAliases(mapper, state, {root.key for root in listed})
    views = PartialViews(mapper, mapped.layout, state, listed)
    records = mapped.roots.records
    if rules.roots:
        records = list(map(aliases.resolved, records))
    roots = replace(mapped.roots, records=list(map(views.narrowed, records)))
    as_mapped = [
        new for new, old in zip(roots.records, mapped.roots.records, strict=True) if new is old
    ]
    return Matched(replace(mapped, roots=roots), as_mapped, aliases.keys, aliases.touched)
