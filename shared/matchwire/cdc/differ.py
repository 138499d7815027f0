"""Compares a mapped document with what was last emitted, and brings the state up to date."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from matchwire.cdc.bulk_updates import BulkUpdates
from matchwire.cdc.clocks import AsOf, change_version
from matchwire.cdc.difference import Change, Difference
from matchwire.cdc.state import (
    FEED,
    FeedState,
    RecordGroup,
    RootState,
    Row,
    Stored,
    Watermarks,
    advance,
)
from matchwire.cdc.suspension import interrupted_at, without_reopening
from matchwire.feedtypes import Table
from matchwire.rules import Mapper, Problem
from matchwire.rules.checks import Failure
from matchwire.rules.records import Items, Key, Mapped, Record, size
from matchwire.rules.tree import location

# The watermark of a deletion, which speaks for every layout's fields.
_EVERY_LAYOUT = "*"


@dataclass(frozen=True)
class Arrival:
    time: int
    """The document's first arrival, in microseconds since 1970."""
    version: str
    """From `document_version`."""
    deletion_confirmed: bool = False
    """A person has accepted that this complete set deletes most roots."""
    accepted: frozenset[str] = frozenset()
    """The digests of guards' problems that a person has overruled."""


def apply_document(
    mapper: Mapper,
    mapped: Mapped,
    state: FeedState,
    arrival: Arrival,
    to_compare: Mapping[Items, list[Record]] | None = None,
) -> Difference:
    """Writes the document into the state, and returns the changes. If it raises, no row changes.

    Of a collection in `to_compare`, the other records may be taken to equal their stored rows.
    """
    if mapped.layout is None:
        return Difference(problems=list(mapped.problems))
    differ = _Differ(mapper, mapped.layout, state, arrival, to_compare or {})
    try:
        return differ.apply(mapped)
    except Exception:
        differ.undo()
        raise


def delete_roots(mapper: Mapper, keys: list[Key], state: FeedState, arrival: Arrival) -> Difference:
    """As a complete set does that leaves them out."""
    differ = _Differ(mapper, _EVERY_LAYOUT, state, arrival, {})
    differ.remove(keys)
    return differ.result


class _Differ:
    def __init__(
        self,
        mapper: Mapper,
        layout: str,
        state: FeedState,
        arrival: Arrival,
        to_compare: Mapping[Items, list[Record]],
    ) -> None:
        self.mapper, self.layout, self.state, self.arrival = mapper, layout, state, arrival
        self.to_compare = to_compare
        self.result = Difference()
        self.counts = self.result.counts
        self.as_of = AsOf(arrival.time, arrival.time)
        self.has_own_time = True
        self.suspension = mapper.bundle.feed_type.guards.suspension
        self.root = RootState()
        self.emitted_already = False
        """Inside a record that was applied before a crash: only watermarks are left to do."""

    def undo(self) -> None:
        for change in reversed(self.result.changes):
            root, width = change.key[: len(self.mapper.root.key)], len(change.table.parent_key)
            records = self.state.root(root).group(change.table.name, change.key[:width]).records
            if change.previous_version is None:
                del records[change.key[width:]]
            else:
                records[change.key[width:]] = Stored(change.previous_version, change.before)

    def apply(self, mapped: Mapped) -> Difference:
        table, roots = self.mapper.root, mapped.roots
        self.result.problems += mapped.problems
        self.counts.held += roots.unidentified + roots.repeated
        complete_sets = self.state.root(FEED).group(table.name, ()).listed
        # Complete sets are ordered by arrival, since each root has a provider's time of its own.
        arrived = self.as_of
        superseded = self._any_newer(complete_sets)
        gone = self._missing_roots(roots) if roots.whole and not superseded else []
        if gone is None:
            self._hold_all(roots.records)
            return self.result
        for record in roots.records:
            group = self._enter(record.key)
            stated = self.arrival.time if record.updated_at is None else record.updated_at
            self.as_of, self.has_own_time = AsOf(stated, self.arrival.time), record.has_own_time
            if record.holds_collections:
                self._hold_all([record])
            elif superseded and not _exists(group, record.key):
                self.counts.late += size([record])
            else:
                self._record(table, group, (), record, listed=False)
        self.remove(gone)
        if roots.whole:
            self.result.roots[FEED] = None
            advance(complete_sets, self.layout, arrived)
        return self.result

    def remove(self, keys: list[Key]) -> None:
        for key in keys:
            group = self._enter(key)
            self.as_of = self._time_of_removal(group.watermarks.get(key, {}))
            self.counts.deleted += self._delete(self.mapper.root, group, (), key, 0, None)

    def _time_of_removal(self, watermarks: Watermarks) -> AsOf:
        """A root that a complete set leaves out has no provider's time, so its last one stands."""
        stated = self.arrival.time
        if any(layout.updated_at is not None for layout in self.mapper.bundle.rule_set.layouts):
            stated = max((watermark.stated for watermark in watermarks.values()), default=0)
        return AsOf(stated, self.arrival.time)

    def _enter(self, key: Key) -> RecordGroup:
        self.result.roots[key] = None
        self.root = self.state.root(key)
        return self.root.group(self.mapper.root.name, ())

    def _missing_roots(self, roots: Items) -> list[Key] | None:
        """The roots that a complete set deletes; None if a person must confirm that first."""
        if roots.unidentified:
            return []
        listed, existing, gone = {record.key for record in roots.records}, len(roots.omitted), []
        for key in [key for key in self.state.root_keys() if key not in roots.omitted]:
            if _exists(group := self.state.root(key).group(self.mapper.root.name, ()), key):
                existing += 1
                watermarks = group.watermarks.get(key, {}).values()
                if key not in listed and all(
                    watermark.arrival <= self.arrival.time for watermark in watermarks
                ):
                    gone.append(key)
        if 2 * len(gone) <= existing or self.arrival.deletion_confirmed:
            return sorted(gone)
        reason = f"this complete set would delete {len(gone)} of the feed's {existing} roots"
        hint = "Accept it if the provider has really removed them"
        self.result.problems.append(Problem("mass_deletion", reason, hint=hint, layout=self.layout))
        return None

    def _record(
        self, table: Table, group: RecordGroup, above: Key, record: Record, listed: bool
    ) -> None:
        """`listed` says that its collection's watermark will speak for this record."""
        key, as_of = record.key, self.as_of
        newer = [
            layout
            for layout, watermark in group.listed.items()
            if watermark > as_of and self._covers(layout, table, record.values)
        ]
        if watermarks := group.watermarks.get(key):
            newer += [layout for layout, watermark in watermarks.items() if watermark > as_of]
        existed = _exists(group, key)
        if newer and (not existed or record.deletes or _EVERY_LAYOUT in newer):
            self.counts.late += size([record])
            if existed and record.deletes and not record.held:
                advance(group.watermarks.setdefault(key, {}), _EVERY_LAYOUT, as_of)
                self.counts.deleted += self._delete_older(table, above + key, record.position)
            return
        if record.holds_collections:
            self._hold_all([record])
            return
        if record.held:
            self.counts.held += 1
        elif record.deletes:
            gone = self._delete(table, group, above, key, record.position, record)
            self.counts.changed += min(gone, 1)
            self.counts.unchanged += not gone
            self.counts.deleted += max(gone - 1, 0)
        elif self._write(table, group, above, record, newer) and not listed:
            advance(group.watermarks.setdefault(key, {}), self.layout, as_of)
        if not table.children or record.deletes:
            return
        if self.emitted_already:
            self._collections(table, above + key, record)
        elif self._rewritten_further_on(group.records.get(key), record):
            self.emitted_already = True
            self._collections(table, above + key, record)
            self.emitted_already = False
        elif _exists(group, key):
            self._collections(table, above + key, record)
        else:
            for items in record.collections.values():
                self.result.orphans += size(items.records)
                self._hold_all(items.records)

    def _rewritten_further_on(self, stored: Stored | None, record: Record) -> bool:
        """Whether this same document has changed the record at a later place, before a crash."""
        if stored is None or not stored.version.startswith(self.arrival.version):
            return False
        return stored.version > change_version(self.arrival.version, record.position)

    def _write(
        self, table: Table, group: RecordGroup, above: Key, record: Record, newer: list[str]
    ) -> bool:
        """False if the record fails a check."""
        stored = group.records.get(record.key)
        before = stored.row if stored else None
        values = self._not_overtaken(table, record.values, newer) if newer else record.values
        if self.suspension and ".".join(table.path) == (self.suspension.collection or ""):
            values = self._without_reopening(values, before, group.watermarks.get(record.key, {}))
        # After a crash, a document may meet the changes that it has made already.
        if self.emitted_already or (
            stored
            and stored.version >= self.arrival.version
            and stored.version >= change_version(self.arrival.version, record.position)
        ):
            # Its problems may not have outlived the crash.
            if before is not None and not values.items() <= before.items():
                self._check(table, dict.fromkeys(table.columns) | before | values, before, record)
            self.counts.changed += 1
            return True
        changed: list[str] = []
        if before is None or not values.items() <= before.items():
            after = dict.fromkeys(table.columns)
            after.update(before or zip(table.parent_key, above, strict=False))
            after.update(values)
            if len(after) > len(table.columns):  # It was stored before a field was removed.
                after = {name: after[name] for name in table.columns}
            if not self._check(table, after, before, record):
                self.counts.held += 1
                self.result.orphans += before is None and self._is_patch()
                return False
            changed = [name for name, value in after.items() if value != (before or {}).get(name)]
        if changed or before is None:
            self._emit(table, group, above, record.key, after, changed, record.position, record)
            self.counts.changed += 1
        elif newer:
            self.counts.late += 1
        else:
            self.counts.unchanged += 1
        return True

    def _without_reopening(self, values: Row, before: Row | None, own: Watermarks) -> Row:
        assert self.suspension
        known = [interrupted_at(self.state)] if self.mapper.is_stream else []
        if self.has_own_time and (self.mapper.is_stream or self.mapper.has_bulk_updates):
            known += [watermark.stated for watermark in own.values()]
        stated = self.as_of.stated if self.has_own_time else self.as_of.arrival
        return without_reopening(self.suspension, values, before, stated, known)

    def _check(self, table: Table, after: Row, before: Row | None, record: Record) -> bool:
        """Reports what fails. False if that holds the whole record."""
        failures = self.mapper.checks.apply(table, after, before)
        for failure in failures:
            self._report(record, failure)
        return not any(failure.holds_record for failure in failures)

    def _is_patch(self) -> bool:
        return self.mapper.layouts[self.layout].layout.mode == "patch"

    def _not_overtaken(self, table: Table, values: Row, newer: list[str]) -> Row:
        """Of a late record, only the fields that no newer document could speak of."""
        taken: set[str] = set()
        for name in newer:
            if name not in self.mapper.layouts:
                return {}
            taken |= self.mapper.layouts[name].written.get(table.name, frozenset())
        return {name: value for name, value in values.items() if name not in taken}

    def _collections(self, table: Table, above: Key, parent: Record) -> None:
        for name, child in table.children.items():
            items = parent.collections.get(name)
            if items is None:
                if (child.name, above) not in self.root.groups or self.mapper.plan.is_mapped(child):
                    continue
                items = Items(whole=True)  # No rule fills it any more, so it is emptied.
            group = self.root.group(child.name, above)
            self.counts.held += items.unidentified + items.repeated
            records = self._maybe_changed(child, group, items)
            expanded: Iterable[Record] = records
            if self.mapper.has_bulk_updates and items.in_sequence:
                expanded = BulkUpdates(child, self.root, above, self.as_of).expanded(records)
            for record in expanded:
                self._record(child, group, above, record, items.whole)
            if items.whole:
                if not items.unidentified and _has_unlisted(group, items, records):
                    self._delete_unlisted(child, group, above, items, parent.position)
                advance(group.listed, self.layout, self.as_of)

    def _maybe_changed(self, table: Table, group: RecordGroup, items: Items) -> list[Record]:
        """Counts off the commonest case by far: a listed record that is as it was stored."""
        is_plain = items.whole and not (items.in_sequence or table.children or self.emitted_already)
        if not is_plain or any(map(self._any_newer, (group.listed, *group.watermarks.values()))):
            return items.records
        find, version = group.records.get, self.arrival.version
        others = [
            record
            for record in self.to_compare.get(items, items.records)
            if (stored := find(record.key)) is None
            or (row := stored[1]) is None
            or not record.values.items() <= row.items()
            or stored[0] >= version
            or record.held
        ]
        self.counts.unchanged += len(items.records) - len(others)
        return others

    def _delete_unlisted(
        self, table: Table, group: RecordGroup, above: Key, items: Items, at: int
    ) -> None:
        newer = [layout for layout, watermark in group.listed.items() if watermark > self.as_of]
        listed = {record.key for record in items.records}.union(items.omitted)
        for key in [key for key in group.records if key not in listed]:
            stored = group.records[key]
            if not self._covers(self.layout, table, stored.row, items.absent_lists) or any(
                self._covers(layout, table, stored.row) for layout in newer
            ):
                continue
            unsettled = stored.row is not None or stored.version >= self.arrival.version
            if unsettled and not self._any_newer(group.watermarks.get(key, {})):
                self.counts.deleted += self._delete(table, group, above, key, at, None)

    def _covers(
        self, layout: str, table: Table, row: Row | None, absent: tuple[int, ...] = ()
    ) -> bool:
        compiled = self.mapper.layouts.get(layout)
        return compiled is None or row is None or compiled.covers(table, row, absent)

    def _any_newer(self, watermarks: Watermarks) -> bool:
        return any(watermark > self.as_of for watermark in watermarks.values())

    def _delete(
        self, table: Table, group: RecordGroup, above: Key, key: Key, at: int, record: Record | None
    ) -> int:
        """Deletes a record, its children first. Returns how many went."""
        advance(group.watermarks.setdefault(key, {}), _EVERY_LAYOUT, self.as_of)
        stored = group.records.get(key)
        version = change_version(self.arrival.version, at)
        if not stored or stored.row is None or stored.version >= version or self.emitted_already:
            return int(stored is not None and stored.version == version)
        gone = 1
        for child in table.children.values():
            below = self.root.group(child.name, above + key)
            advance(below.listed, _EVERY_LAYOUT, self.as_of)
            for child_key in list(below.records):
                gone += self._delete(child, below, above + key, child_key, at, None)
        self._emit(table, group, above, key, None, [], at, record)
        return gone

    def _delete_older(self, table: Table, above: Key, at: int) -> int:
        """A late deletion spares a record that has returned, but not what it held before."""
        gone = 0
        for child in table.children.values():
            below = self.root.group(child.name, above)
            for key in list(below.records):
                if self._any_newer(below.listed) or self._any_newer(below.watermarks.get(key, {})):
                    gone += self._delete_older(child, above + key, at)
                else:
                    gone += self._delete(child, below, above, key, at, None)
        return gone

    def _emit(
        self,
        table: Table,
        group: RecordGroup,
        above: Key,
        key: Key,
        after: dict[str, Any] | None,
        changed: list[str],
        position: int,
        record: Record | None,
    ) -> None:
        version = change_version(self.arrival.version, position)
        previous, before = group.records.get(key) or (None, None)
        group.records[key] = Stored(version, after)
        self.result.changes.append(
            Change(table, above + key, before, after, changed, version, previous, record)
        )

    def _hold_all(self, records: list[Record]) -> None:
        self.counts.held += size(records)

    def _report(self, record: Record, failure: Failure) -> None:
        self.result.problems.append(
            Problem(
                "failed_check",
                failure.reason,
                failure.kind,
                record=record.label(),
                place=record.place() + failure.field,
                field=record.origin.table.field_path(failure.field),
                source_path=location(record.node),
                layout=self.layout,
                value=failure.value,
            )
        )


def _has_unlisted(group: RecordGroup, items: Items, maybe_new: list[Record]) -> bool:
    stored, listed = group.records, len(items.records)
    # In a sequence, a key may stand twice.
    return items.in_sequence or len(stored) > listed or any(r.key not in stored for r in maybe_new)


def _exists(group: RecordGroup, key: Key) -> bool:
    stored = group.records.get(key)
    return stored is not None and stored.row is not None
