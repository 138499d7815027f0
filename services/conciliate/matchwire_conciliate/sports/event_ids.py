"""Gives each provider's event its golden id, which lasts through corrections. Pure code."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from matchwire.golden.overrides import ADDED_PREFIX
from matchwire.golden.sources import TableRow
from matchwire_conciliate.sports import event_matching
from matchwire_conciliate.sports.event_matching import Distance, essentials, is_goal, time_of
from matchwire_conciliate.sports.report_log import (
    EventFields,
    ReportedEvent,
    ReportLog,
    ScorePair,
    score_of,
)

# The kinds of evidence that a new report is of a known event, the strongest first.
_STORED_ID, _SHARED_CORRECTION, _REINSTATED, _SAME_INCIDENT, _CORRECTION = range(5)

_Option = tuple[tuple[int, Distance], tuple[int, float], int, str, str]
"""The evidence, the known event's time, the new report's time, and their ids."""


class EventIds:
    """The events of one golden match. Its methods update the providers' logs in place."""

    def __init__(
        self,
        match_id: str,
        logs: Mapping[str, ReportLog],
        stored: Mapping[str, EventFields],
        now: float,
    ) -> None:
        """`stored` has the golden events. Those that no log names can be adopted with their ids."""
        self._logs, self._now = logs, now
        self.reports: dict[str, dict[str, ReportedEvent]] = defaultdict(dict)
        """By golden id and member."""
        self.renamed: dict[str, str] = {}
        """The ids that a merge has ended, each with the one that replaces it."""
        joining = [member for member, log in logs.items() if log.match_id != match_id]
        for member in (member for member in logs if member not in joining):
            for event in logs[member].events:
                self.reports[event.golden_id][member] = event
        self._unclaimed = {each: stored[each] for each in stored if each not in self.reports}
        for member in joining:
            self._join(member)
            logs[member].match_id = match_id

    def _join(self, member: str) -> None:
        """After a merge: its events take the ids of those that the match already has."""
        log = self._logs[member]
        own = {event.golden_id: event for event in log.events}
        known = self.reports.keys() | self._unclaimed.keys()
        options = (
            ((_SAME_INCIDENT, distance), self._time(other), time_of(event.fields), other, each)
            for each, event in own.items()
            if each not in known
            for other in known - own.keys()
            if (distance := self._distance(event.fields, other, member)) is not None
        )
        for former, golden_id in _pair_up(options).items():
            log.rename(own[former], golden_id)
            self.renamed[former] = golden_id
        for event in log.events:
            self.reports[event.golden_id][member] = event

    def update(self, member: str, listed: Mapping[str, EventFields], root: TableRow) -> None:
        """`listed` has all the events that the provider lists now, by its own ids."""
        log = self._logs[member]
        ids = _unchanged(listed, [event for event in log.events if event.is_listed])
        if new := [provider_id for provider_id in listed if provider_id not in ids]:
            free = (self.reports.keys() | self._unclaimed.keys()) - set(ids.values())
            ids |= _pair_up(
                (evidence, self._time(known), time_of(listed[each]), known, each)
                for each in new
                for known in free
                if (evidence := self._evidence(member, each, listed[each], known))
            )
        for provider_id, fields in listed.items():
            golden_id = ids[provider_id] = ids.get(provider_id) or self._new_id(member, provider_id)
            if event := self.reports[golden_id].get(member):
                event.report(provider_id, fields, self._now)
            else:
                event = ReportedEvent(golden_id, provider_id, [(self._now, fields)])
                self.reports[golden_id][member] = event
                log.events.append(event)
        present, score = set(ids.values()), score_of(root)
        for event in (event for event in log.events if event.golden_id not in present):
            event.is_listed = False
            if event.withdrawn_at is None and _has_left_score(event.fields, log, listed, score):
                self._withdraw(member, event, root.get("minute"))

    def _withdraw(self, member: str, event: ReportedEvent, minute: int | None) -> None:
        """It takes others' reports with it only if they are clearly of the same incident."""
        event.withdrawn_at, event.withdrawn_minute = self._now, minute
        reports = self.reports[event.golden_id]
        leaving = [
            name
            for name, each in reports.items()
            if name == member or _is_clearly_the_same(event, each)
        ]
        if len(leaving) < len(reports):
            new_id = self._new_id(member, event.provider_id)
            for name in leaving:
                self.reports[new_id][name] = reports.pop(name)
                self._logs[name].rename(self.reports[new_id][name], new_id)

    def _evidence(
        self, member: str, provider_id: str, fields: EventFields, golden_id: str
    ) -> tuple[int, Distance] | None:
        reports = self.reports.get(golden_id, {})
        if golden_id in self._unclaimed and golden_id == _first_id(member, provider_id):
            return _STORED_ID, (False, 0)
        distance = self._distance(fields, golden_id, member)
        if (own := reports.get(member)) and own.is_listed:
            has_one_id = own.provider_id == provider_id
            cost = event_matching.as_correction(own.fields, fields, has_one_id=has_one_id)
            is_shared = len(reports) > 1 and not self._is_withdrawn(golden_id)
            if cost is not None and distance == (False, 0):
                cost /= 2  # Another provider has made this correction.
            elif not event_matching.is_one_side(own.fields, fields):
                is_shared = False  # Another of that side's incidents is likelier, if one fits.
            return (
                None
                if cost is None
                else (_SHARED_CORRECTION if is_shared else _CORRECTION, (False, cost))
            )
        moved = own and event_matching.as_reinstated(own.fields, fields)
        if moved and not self._stands_under_another_id(member, fields):
            return _REINSTATED, moved
        if distance:
            return _SAME_INCIDENT, distance
        if reports or golden_id.startswith(ADDED_PREFIX):
            return None
        cost = event_matching.as_correction(self._unclaimed[golden_id], fields, has_one_id=False)
        return None if cost is None else (_CORRECTION, (False, cost))

    def _stands_under_another_id(self, member: str, fields: EventFields) -> bool:
        return any(
            self._distance(fields, golden_id, member) == (False, 0)
            for golden_id, reports in self.reports.items()
            if member not in reports and not self._is_withdrawn(golden_id)
        )

    def _distance(self, fields: EventFields, golden_id: str, member: str) -> Distance | None:
        """To the nearest version, since a slow provider reports what others have corrected."""
        reports, strict = self.reports.get(golden_id, {}), self._is_withdrawn(golden_id)
        if any(each.was_withdrawn_before(fields) for each in reports.values()):
            return None
        versions = [version for each in reports.values() for _, version in each.versions]
        if strict and member in reports:
            # A provider that withdrew it means another incident, unless it repeats itself.
            versions = [
                each
                for each in versions
                if not event_matching.minutes_between(fields, each)
                and event_matching.same_player(fields, each) is not False
            ]
        distances = (
            event_matching.across_providers(fields, each, strict=strict)
            for each in (versions if reports else [self._unclaimed[golden_id]])
        )
        return min(filter(None, distances), default=None)

    def _is_withdrawn(self, golden_id: str) -> bool:
        reports = self.reports.get(golden_id, {})
        return any(each.withdrawn_at is not None for each in reports.values())

    def _time(self, golden_id: str) -> tuple[int, float]:
        """Within one minute, the event that was reported first is the earlier one."""
        reports = self.reports.get(golden_id, {})
        versions = [each.fields for each in reports.values()] or [self._unclaimed[golden_id]]
        first_reported = min((each.versions[0][0] for each in reports.values()), default=0)
        return min(map(time_of, versions)), first_reported

    def _new_id(self, member: str, provider_id: str) -> str:
        return next(
            each
            for each in _ids(member, provider_id)
            if each not in self.reports and each not in self._unclaimed
        )


def _first_id(member: str, provider_id: str) -> str:
    """Stored golden events have such ids, so this must not change."""
    return hashlib.blake2b(f"{member} {provider_id}".encode(), digest_size=8).hexdigest()


def _ids(member: str, provider_id: str) -> Iterator[str]:
    yield _first_id(member, provider_id)
    yield from (_first_id(member, f"{provider_id} {number}") for number in count(2))


def _unchanged(listed: Mapping[str, EventFields], known: list[ReportedEvent]) -> dict[str, str]:
    """Golden ids by the provider's, for events that still say all that they said, under any id."""
    found: dict[str, str] = {}
    same: dict[object, dict[str, str]] = defaultdict(dict)
    for event in known:
        now = listed.get(event.provider_id)
        if now and event_matching.only_adds_to(event.fields, now):
            found[event.provider_id] = event.golden_id
        else:
            same[essentials(event.fields)][event.provider_id] = event.golden_id
    for provider_id, fields in listed.items():
        if provider_id not in found and (rest := same[essentials(fields)]):
            found[provider_id] = rest.pop(next(iter(rest)))
    for event in (event for event in known if event.golden_id not in found.values()):
        fuller = [
            provider_id
            for provider_id, fields in listed.items()
            if provider_id not in found and event_matching.only_adds_to(event.fields, fields)
        ]
        if len(fuller) == 1:
            found[fuller[0]] = event.golden_id
    return found


def _pair_up(options: Iterable[_Option]) -> dict[str, str]:
    """The best evidence first, and among equals the earliest, as providers report in order."""
    paired: dict[str, str] = {}
    taken = set()
    for *_, known, new in sorted(options):
        if new not in paired and known not in taken:
            paired[new] = known
            taken.add(known)
    return paired


def _is_clearly_the_same(withdrawn: ReportedEvent, other: ReportedEvent) -> bool:
    return not withdrawn.was_withdrawn_before(other.versions[0][1]) and any(
        event_matching.across_providers(ours, theirs, strict=True)
        for _, ours in withdrawn.versions
        for _, theirs in other.versions
    )


def _has_left_score(
    event: EventFields, log: ReportLog, listed: Mapping[str, EventFields], score: ScorePair | None
) -> bool:
    """False for a goal that the score still counts: the list may just be incomplete."""
    side = event.get("side")
    if not is_goal(event) or side is None or score is None:
        return True
    has_fallen = any(last.score and last.score[side] > score[side] for last in log.states[-1:])
    goals = sum(is_goal(each) and each.get("side") == side for each in listed.values())
    return bool(has_fallen or goals >= score[side])
