"""Checks that a feed type has the standard fields that its roles rest on."""

from collections.abc import Mapping

from matchwire.definitions import advice
from matchwire.feedtypes.record_model import FieldType, RecordDefinition
from matchwire.feedtypes.role_model import RecordRole, Roles

_Types = Mapping[str, FieldType]


def _texts(names: str) -> dict[str, FieldType]:
    return dict.fromkeys(names.split(), "text")


_OF_A_SPORT: _Types = {
    **_texts("match_id competition_id competition_name status"),
    **{"season": "integer", "kickoff_date": "date", "kickoff_time": "timestamp"},
}
_ROOT_FIELDS: dict[RecordRole, _Types] = {
    "two_sided": {
        **_OF_A_SPORT,
        **_texts("home_team_id home_team_name away_team_id away_team_name"),
        **{"home_score": "integer", "away_score": "integer"},
    },
    "field": {**_OF_A_SPORT, **_texts("name")},
    "odds": {
        **_texts("match_id sport competition_name home_team_name away_team_name"),
        "kickoff_time": "timestamp",
    },
    "standings": {**_texts("competition_id name"), "season": "integer"},
}
# These have a meaning wherever they stand.
_OPTIONAL_FIELDS: _Types = {
    **_texts("stage round gender age_group session venue_name player_name team_id"),
    **dict.fromkeys(("minute", "extra_minute", "game_number", "jersey_number"), "integer"),
    "local_date": "date",
}


def check_roles(root: RecordDefinition, roles: Roles) -> None:
    """Raises ValueError, which names what is missing."""
    try:
        _require(root, _ROOT_FIELDS[roles.record], "")
        if roles.is_sport:
            _check_sport(root, roles)
        elif not roles.matches:
            raise ValueError(f"{roles.record} need `matches`, the feed type of their matches")
    except ValueError as error:
        raise ValueError(f"roles: {error}") from None


def _check_sport(root: RecordDefinition, roles: Roles) -> None:
    if root.key != ["match_id"]:
        raise ValueError("a sport has the key [match_id]")
    for name, record in {"": root, **root.collections}.items():
        present = {
            field: kind for field, kind in _OPTIONAL_FIELDS.items() if field in record.fields
        }
        _require(record, present, name)
    for name, people in roles.people.items():
        ids = [f"{person}_id" for person in people] + ["team_id"] * (roles.record == "two_sided")
        _require(_collection(root, name), _texts(" ".join(ids)), name)
    for name, record in root.collections.items():
        has_golden_key = name in roles.people or "team_id" in record.key or name == "events"
        if record.collections and has_golden_key:
            raise ValueError(f"{name} gets golden ids, so it cannot have collections of its own")
    if roles.events:
        events = _collection(root, "events")
        _require(events, _texts("event_id type team_id"), "events")
        if events.key != ["event_id"] or not events.fields["type"].mandatory:
            raise ValueError("events need the key [event_id], and a mandatory type")
        if roles.record != "two_sided":
            raise ValueError("events go with two sides")
        for name in roles.events.time:
            if name not in events.fields or events.fields[name].type not in ("integer", "decimal"):
                raise ValueError(f'events.time: events have no number field "{name}"')


def _collection(root: RecordDefinition, name: str) -> RecordDefinition:
    if name not in root.collections:
        raise ValueError(f'there is no collection "{name}"; {advice(name, root.collections)}')
    return root.collections[name]


def _require(record: RecordDefinition, wanted: _Types, place: str) -> None:
    for name, kind in wanted.items():
        if name not in record.fields or record.fields[name].type != kind:
            path = ".".join(filter(None, (place, name)))
            raise ValueError(f"it needs the field {path}, of the type {kind}")
