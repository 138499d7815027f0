"""A re-run works on a copy of the feed's state, and then emits only the net difference."""

from collections.abc import Collection, Iterable, Iterator
from copy import deepcopy
from dataclasses import fields, replace
from typing import Any

from matchwire import exact_json
from matchwire.cdc.clocks import change_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.difference import Change, Difference, Provenance
from matchwire.cdc.key_moves import KeyMoves, move_records, paired_records
from matchwire.cdc.state import FEED, FeedState, RecordGroup, RootState, Stored, is_root
from matchwire.engine.apply import apply_bytes
from matchwire.engine.shared_watermarks import SharingState
from matchwire.feedtypes import Table
from matchwire.rules import Mapper, Meta
from matchwire.rules.records import Key, Mapped

# A commit ends at the first root past this, so that live documents never wait long.
_CHANGES_PER_COMMIT = 5000


def encode_key_moves(
    old: Mapper, new: Mapper, rekeyed: Collection[str], document_id: str, data: bytes, meta: Meta
) -> bytes:
    """What `Rerun.add_key_moves` takes, for one document."""
    pairs = paired_records(old.map(data, meta), new.map(data, meta), rekeyed)
    return exact_json.dumps(
        [
            (table.name, key, found and found[0], found and [*Provenance.of(document_id, found[1])])
            for table, key, found in pairs
        ]
    )


class Rerun:
    """Kept in memory only. Call `compact` after each document, once the live state has it too."""

    def __init__(self, attempt: str, rules_version: int, *, is_complete: bool) -> None:
        self.attempt, self._rules_version = attempt, rules_version
        self.is_complete = is_complete
        """False if it missed its start, as after a crash. It must then not be committed."""
        self._roots: dict[Key, RootState] = {}
        """Each with only the groups that differ from the live ones, unless it is in use."""
        self._in_use: set[Key] = set()
        self._moves: KeyMoves = {}
        self._moved_to: dict[Key, Key] = {}
        self._provenance: dict[tuple[str, Key], Provenance] = {}

    def add_key_moves(self, encoded: bytes) -> None:
        """A JSON list of [table, old key, new key or null, provenance or null], with whole keys.

        They take effect together, before the re-run's first document.
        """
        for table, old, new, provenance in exact_json.loads(encoded):
            targets = self._moves.setdefault((table, tuple(old)), [])
            if new and tuple(new) not in targets:
                targets.append(tuple(new))
            if new and provenance:
                self._provenance[table, tuple(new)] = Provenance(*provenance)

    def move_keys(self, mapper: Mapper, live: FeedState, arrival: Arrival) -> None:
        state = SharingState(_StagedState(self, live), mapper.root.name, arrival)
        move_records(mapper, self._moves, self._rules_version, state)
        state.finish(Difference())
        self._moved_to |= {
            old: new[-1]
            for (name, old), new in self._moves.items()
            if new and name == mapper.root.name
        }
        self._moves = {}

    def apply(
        self,
        mapper: Mapper,
        document_id: str,
        data: bytes,
        meta: Meta | None,
        live: FeedState,
        arrival: Arrival,
    ) -> tuple[Mapped, Difference]:
        """Applies a retained or a live document to the copy. The result has no changes to emit."""
        state = _StagedState(self, live)
        mapped, difference = apply_bytes(mapper, data, meta, state, arrival, uses_cache=False)
        for change in difference.changes:
            place = change.table.name, change.key
            self._provenance[place] = Provenance.of(document_id, change.record)
        return mapped, replace(difference, changes=[], roots={})

    def root(self, key: Key, live: FeedState) -> RootState:
        if key not in self._in_use:
            self._in_use.add(key)
            original = live.root(key)
            if key not in self._roots:
                self._roots[key] = RootState(**deepcopy(_other_fields(original)))
            root = self._roots[key]
            root.membership = original.membership
            root.groups |= {n: _copy(g) for n, g in original.groups.items() if n not in root.groups}
        return self._roots[key]

    def root_keys(self, live: FeedState) -> Iterable[Key]:
        return {*live.root_keys(), *filter(is_root, self._roots)}

    def compact(self, live: FeedState) -> None:
        """Forgets what equals the live state, so that memory grows only with the difference."""
        for key in self._in_use:
            root, original = self._roots[key], live.root(key)
            root.groups = {
                name: group
                for name, group in root.groups.items()
                if group != original.groups.get(name, RecordGroup())
            }
            if not root.groups and _other_fields(root) == _other_fields(original) and key != FEED:
                del self._roots[key]
        self._in_use.clear()

    def commit(self, mapper: Mapper, live: FeedState, arrival: Arrival) -> Difference:
        """Writes whole roots into the live state. Repeat it until it changes nothing."""
        state, result = SharingState(live, mapper.root.name, arrival), Difference()
        version = change_version(arrival.version, 0)
        for key in list(self._roots):
            # The new key first, so that a crash between the two loses nothing.
            for one in (self._moved_to.get(key), key):
                if one is not None and (staged := self._roots.pop(one, None)):
                    result.changes += self._write(mapper.root, staged, state.root(one), version)
                    result.roots[one] = None
            if len(result.changes) >= _CHANGES_PER_COMMIT:
                break
        state.finish(result)
        result.counts.deleted = sum(change.after is None for change in result.changes)
        result.counts.changed = len(result.changes) - result.counts.deleted
        return result

    def _write(self, root: Table, staged: RootState, live: RootState, version: str) -> list[Change]:
        changes = [
            change
            for table in root.walk()
            for (name, above), group in staged.groups.items()
            if name == table.name
            for change in self._write_group(table, above, group, live.group(name, above), version)
        ]
        live.transients.clear()
        for name, value in _other_fields(staged).items():
            setattr(live, name, value)
        deletions = [change for change in reversed(changes) if change.after is None]
        return deletions + [change for change in changes if change.after is not None]

    def _write_group(
        self, table: Table, above: Key, staged: RecordGroup, live: RecordGroup, version: str
    ) -> Iterator[Change]:
        live.watermarks, live.listed = staged.watermarks, staged.listed
        for key, (_, after) in staged.records.items():
            previous, before = live.records.get(key) or (None, None)
            changed = [n for n, value in (after or {}).items() if value != (before or {}).get(n)]
            # After a crash, this may meet what it has written, and what has come since.
            if (changed or (before and not after)) and (previous or "") < version:
                live.records[key] = Stored(version, after)
                cause = self._provenance.pop((table.name, above + key), None)
                yield Change(
                    table, above + key, before, after, changed, version, previous, None, cause
                )


def _other_fields(root: RootState) -> dict[str, Any]:
    """What is checkpointed beside its records and watermarks."""
    apart = ("groups", "membership", "transients", "row_bytes")
    return {
        field.name: getattr(root, field.name) for field in fields(root) if field.name not in apart
    }


def _copy(group: RecordGroup) -> RecordGroup:
    watermarks = {key: dict(own) for key, own in group.watermarks.items()}
    return RecordGroup(dict(group.records), watermarks, dict(group.listed))


class _StagedState:
    def __init__(self, rerun: Rerun, live: FeedState) -> None:
        self._rerun, self._live = rerun, live

    def root(self, key: Key) -> RootState:
        return self._rerun.root(key, self._live)

    def root_keys(self) -> Iterable[Key]:
        return self._rerun.root_keys(self._live)
