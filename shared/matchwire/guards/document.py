"""Runs the guards over a mapped document."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from matchwire.cdc.clocks import AsOf
from matchwire.cdc.differ import Arrival
from matchwire.cdc.difference import Difference
from matchwire.cdc.state import FeedState, RootState, Row, Stored, Watermarks
from matchwire.feedtypes.guard_model import Lifecycle
from matchwire.guards import clocks
from matchwire.guards.goals import check_goals
from matchwire.guards.lifecycle import is_step_back
from matchwire.guards.scores import check_scores
from matchwire.guards.substitutions import check_substitutions
from matchwire.guards.update import RootUpdate, problem_of
from matchwire.rules import Mapper, Problem
from matchwire.rules.records import Key, Mapped, Record, size


@dataclass(slots=True)
class Guarded:
    mapped: Mapped
    """What the differ may apply."""
    problems: list[Problem] = field(default_factory=list)
    resolved: list[str] = field(default_factory=list)
    """The digests of earlier problems that the provider has now corrected."""
    touched: dict[Key, None] = field(default_factory=dict)
    """The roots whose list of held guards must be stored."""
    superseded: int = 0
    """Records that are kept from the differ without a problem, since later news has come."""

    def add_to(self, difference: Difference) -> None:
        """Completes the differ's result for `mapped`."""
        difference.problems += self.problems
        difference.resolved += self.resolved
        difference.roots |= self.touched
        difference.counts.held -= self.superseded
        difference.counts.late += self.superseded


def apply_guards(mapper: Mapper, mapped: Mapped, state: FeedState, arrival: Arrival) -> Guarded:
    """Leaves `mapped` as it is. Of the state it changes only what guards keep for each root."""
    guarded = Guarded(mapped)
    if mapped.layout is not None:
        guard = _DocumentGuard(mapper, mapped.layout, arrival, guarded)
        records = [guard.root(record, state) for record in mapped.roots.records]
        if records != mapped.roots.records:
            guarded.mapped = replace(mapped, roots=replace(mapped.roots, records=records))
    return guarded


class _DocumentGuard:
    def __init__(self, mapper: Mapper, layout: str, arrival: Arrival, result: Guarded) -> None:
        self._mapper, self._arrival, self._result = mapper, arrival, result
        self._guards = guards = mapper.bundle.feed_type.guards
        self._is_declared = bool(guards.lifecycle or guards.scoring or guards.substitutions)
        self._is_stamped = mapper.layouts[layout].layout.updated_at is not None
        self._lifecycle = None if "lifecycle" in guards.switched_off else guards.lifecycle
        self._mapped_fields = mapper.layouts[layout].rules[layout]
        self._goals = None if "goals" in guards.switched_off else guards.goals
        self._substitutions = (
            None if "substitutions" in guards.switched_off else guards.substitutions
        )
        # A document may hold successive news of one root, which the state does not show yet.
        self._rows: dict[Key, Row] = {}
        self._stamps: dict[Key, int] = {}

    def root(self, mapped: Record, state: FeedState) -> Record:
        """The same record, or an amended copy."""
        record, stamp = mapped, mapped.updated_at
        if self._is_stamped:
            record = self._with_trusted_stamp(record, state.root(record.key))
        if self._is_declared and not record.holds_collections:
            record = self._checked(record, state.root(record.key), stamp)
        return record

    def _with_trusted_stamp(self, record: Record, root: RootState) -> Record:
        time, earlier = self._arrival.time, self._stamps.get(record.key, 0)
        stamp = record.updated_at
        if stamp is not None and not clocks.is_trusted(stamp, time, root):
            stamp = None
        if stamp is not None and not record.is_read:
            self._stamps[record.key] = max(stamp, earlier)
            return record
        last = max(clocks.last_trusted_stamp(root, time), earlier)
        assumed = last if stamp is None else min(stamp, last)
        return replace(record, updated_at=assumed, has_own_time=False)

    def _checked(self, record: Record, root: RootState, stamp: int | None) -> Record:
        """`stamp` is the provider's own, trusted or not."""
        key, guards, time = record.key, self._guards, self._arrival.time
        group = root.groups.get((self._mapper.root.name, ()))
        stored, watermarks = (
            (group.records.get(key), group.watermarks.get(key, {})) if group else (None, {})
        )
        as_of = AsOf(time if record.updated_at is None else record.updated_at, time)
        late_fields = self._fields_of(
            [name for name, watermark in watermarks.items() if watermark > as_of]
        )
        if as_of.stated < self._stamps.get(key, 0):
            late_fields = self._mapper.root.columns
        if record.deletes:
            if not late_fields:
                self._rows[key] = {}
                self._resolve(record, root, list(root.held))
            return record
        row = self._rows.get(key, stored and stored.row) or {}
        update = RootUpdate(record, root, row, self._mapped_fields, self._arrival.accepted)
        if (lifecycle := self._lifecycle) and update.states(lifecycle.status):
            if not is_step_back(
                lifecycle, guards.scoring, row, update.row, min(time, stamp or time)
            ):
                update.checked.append("lifecycle")
            elif lifecycle.status not in late_fields and _hold_step_back(update, lifecycle):
                if self._is_superseded(lifecycle, stored, watermarks):
                    self._result.superseded += size([record])
                    # Its item may be from before a crash, and still has to close.
                    self._note_held(record, root, "lifecycle")
                    return update.record
                return self._concluded(update, root)
        if guards.scoring and guards.scoring.score.home not in late_fields:
            check_scores(update, guards, guards.scoring)
        if record.collections:
            self._check_collections(update, as_of)
        if not (late_fields or record.held):
            self._rows[key] = update.row
        return self._concluded(update, root)

    def _check_collections(self, update: RootUpdate, as_of: AsOf) -> None:
        def is_news(collection: str) -> bool:
            return all(
                watermark <= as_of for watermark in update.stored_group(collection).listed.values()
            )

        goals, substitutions, scoring = self._goals, self._substitutions, self._guards.scoring
        if goals and scoring and is_news(goals.collection):
            check_goals(update, goals, scoring)
        if substitutions and is_news(substitutions.collection):
            check_substitutions(update, substitutions)

    def _fields_of(self, layouts: list[str]) -> Collection[str]:
        """The root's fields that these layouts write. A deletion or a former layout has all."""
        root, known = self._mapper.root, self._mapper.layouts
        if not layouts:
            return ()
        if any(name not in known for name in layouts):
            return root.columns
        return {field for name in layouts for field in known[name].written[root.name]}

    def _is_superseded(
        self, lifecycle: Lifecycle, stored: Stored | None, watermarks: Watermarks
    ) -> bool:
        """In a re-run or after a crash, the stored status may be from a later document."""
        version, time = self._arrival.version, self._arrival.time
        if stored and stored.version > version and not stored.version.startswith(version):
            return True
        later = [name for name, watermark in watermarks.items() if watermark.arrival > time]
        return lifecycle.status in self._fields_of(later)

    def _concluded(self, update: RootUpdate, root: RootState) -> Record:
        """Keeps track of what is held, so that its review item can close."""
        if root.held or update.problems:
            failed = {problem.kind for problem in update.problems}
            self._resolve(update.record, root, set(update.checked) - failed)
            for guard in failed:
                self._note_held(update.record, root, guard)
            self._result.problems += update.problems
        return update.record

    def _note_held(self, record: Record, root: RootState, guard: str) -> None:
        root.held[guard] = max(self._arrival.time, root.held.get(guard, 0))
        self._result.touched[record.key] = None

    def _resolve(self, record: Record, root: RootState, guards: Iterable[str]) -> None:
        for guard in sorted(guards):
            if guard in root.held and root.held[guard] <= self._arrival.time:
                del root.held[guard]
                self._result.touched[record.key] = None
                self._result.resolved.append(problem_of(record, guard).digest())


def _hold_step_back(update: RootUpdate, lifecycle: Lifecycle) -> bool:
    """False if a person has accepted it."""
    was, status = update.stored[lifecycle.status], update.row[lifecycle.status]
    reason = f"it would go back from {was} to {status or 'no status'}"
    hint = "this looks like an old state, so none of its update applies"
    if is_held := update.report("lifecycle", update.record, lifecycle.status, reason, hint):
        update.hold_whole()
    return is_held
