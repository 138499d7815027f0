"""Checks a feed type's guards against its fields."""

from collections.abc import Iterable

from matchwire.definitions import advice
from matchwire.feedtypes.guard_model import (
    GoalList,
    Guards,
    Lifecycle,
    Scoring,
    SideFields,
    SubstitutionList,
    Suspension,
)
from matchwire.feedtypes.record_model import FieldDefinition, FieldType, RecordDefinition

_NUMBERS: tuple[FieldType, ...] = ("integer", "decimal")


def check_guards(root: RecordDefinition, guards: Guards) -> None:
    """Raises ValueError, which names the declaration at fault."""
    place = "lifecycle"
    try:
        if guards.lifecycle:
            _check_lifecycle(root, guards.lifecycle)
        place = "scoring"
        if guards.scoring:
            _check_scoring(root, guards.scoring, guards.lifecycle)
        place = "goals"
        if guards.goals:
            _check_goals(root, guards.goals, guards.scoring)
        place = "substitutions"
        if guards.substitutions:
            _check_substitutions(root, guards.substitutions)
        place = "suspension"
        if guards.suspension:
            _check_suspension(root, guards.suspension)
    except ValueError as error:
        raise ValueError(f"guards.{place}: {error}") from None


def _check_lifecycle(root: RecordDefinition, lifecycle: Lifecycle) -> None:
    statuses = [*lifecycle.before, *lifecycle.during, *lifecycle.after]
    _check_values(root, lifecycle.status, statuses)
    for status in statuses:
        if statuses.count(status) > 1:
            raise ValueError(f'"{status}" stands twice')
    for name in lifecycle.start:
        _field(root, name, "date", "timestamp")
    if overtime := lifecycle.overtime:
        _check_values(root, overtime.period, overtime.periods)
        if overtime.tiebreak_period not in (None, *overtime.periods):
            raise ValueError("tiebreak_period must be one of periods")
        _check_scores(root, [overtime.regular_score])
        if overtime.clock:
            _field(root, overtime.clock, *_NUMBERS)


def _check_scoring(root: RecordDefinition, scoring: Scoring, lifecycle: Lifecycle | None) -> None:
    _check_scores(root, [scoring.score, *scoring.partial_scores, scoring.tiebreak])
    if lifecycle:
        _check_values(root, lifecycle.status, scoring.final)
    elif scoring.final:
        raise ValueError("final needs a lifecycle, which names the status")
    if scoring.winner:
        _check_values(root, scoring.winner, ["home", "away"])
        _check_changeable(root, [scoring.winner])


def _check_goals(root: RecordDefinition, goals: GoalList, scoring: Scoring | None) -> None:
    if not scoring:
        raise ValueError("it needs scoring, which names the score")
    items = _collection(root, goals.collection)
    _check_values(items, goals.type, goals.points)
    for name in (goals.teams.home, goals.teams.away):
        _field(root, name, _field(items, goals.team).type)
    if lacking := set(goals.own_goals) - goals.points.keys():
        raise ValueError(f'"{min(lacking)}" is among own_goals, but has no points')
    if goals.own_goals:
        _check_changeable(items, [goals.team])


def _check_substitutions(root: RecordDefinition, declared: SubstitutionList) -> None:
    items, lineup = _collection(root, declared.collection), declared.lineup
    _check_values(items, declared.type, declared.types)
    if len(declared.player_on) != len(declared.player_off):
        raise ValueError("player_on and player_off need the same number of fields")
    for on, off in zip(declared.player_on, declared.player_off, strict=True):
        _field(items, off, _field(items, on).type)
    _check_changeable(items, [*declared.player_on, *declared.player_off])
    for name in declared.order_by:
        _field(items, name, *_NUMBERS)
    players = _collection(root, lineup.collection)
    _field(players, lineup.team, _field(items, declared.team).type)
    _field(players, lineup.player, _field(items, declared.player_on[0]).type)
    _field(players, lineup.is_starter, "boolean")


def _check_suspension(root: RecordDefinition, declared: Suspension) -> None:
    record = _collection(root, declared.collection) if declared.collection else root
    _field(record, declared.field, "boolean")
    _check_changeable(record, [declared.field])
    if declared.settled:
        _field(record, declared.settled)


def _check_scores(root: RecordDefinition, scores: Iterable[SideFields | None]) -> None:
    names = [name for score in scores if score for name in (score.home, score.away)]
    for name in names:
        _field(root, name, *_NUMBERS)
    _check_changeable(root, names)


def _check_values(record: RecordDefinition, name: str, values: Iterable[str]) -> None:
    allowed = _field(record, name, "text").values
    for value in values:
        if allowed is not None and value not in allowed:
            raise ValueError(f'{name} has no value "{value}"; {advice(value, allowed)}')


def _check_changeable(record: RecordDefinition, names: Iterable[str]) -> None:
    if in_key := set(names).intersection(record.key):
        raise ValueError(f'"{min(in_key)}" is a key field, which a guard cannot correct')


def _field(record: RecordDefinition, name: str, *types: FieldType) -> FieldDefinition:
    if name not in record.fields:
        raise ValueError(f'there is no field "{name}"; {advice(name, record.fields)}')
    if types and record.fields[name].type not in types:
        raise ValueError(f'"{name}" must have the type {" or ".join(types)}')
    return record.fields[name]


def _collection(root: RecordDefinition, name: str) -> RecordDefinition:
    if name not in root.collections:
        raise ValueError(f'there is no collection "{name}"; {advice(name, root.collections)}')
    return root.collections[name]
