"""A match's collections as tables that name teams and players, where the data has only ids."""

from collections.abc import Iterable
from typing import Any

from matchwire.exact_json import JsonObject
from matchwire_api.studio.scoreboard import SIDES, team_name
from matchwire_api.studio.widgets import shown

NamesById = dict[tuple[str, object], str]
"""By `team` or `player`, and id."""
HeaderAndRows = tuple[list[str], list[list[Any]]]

_TITLES = {"lineups": "Line-ups"}
_SUMMARY_FIELDS = ("type", "minute", "player", "team", "name", "value", "outcome", "price")
_CODED_FIELDS = ("type", "period", "name", "market", "status")


def label(name: str) -> str:
    return _TITLES.get(name) or name.replace("_", " ").capitalize()


def names_in(records: Iterable[JsonObject]) -> NamesById:
    """From each pair of fields such as `home_team_id` and `home_team_name`."""
    return {
        (_kind(field), own_id): name
        for record in records
        for field, own_id in record.items()
        if field.endswith("_id")
        and own_id is not None
        and (name := record.get(f"{field[:-3]}_name"))
    }


def names_in_match(match: JsonObject) -> NamesById:
    lists = (items for items in match.values() if isinstance(items, list))
    return names_in([match, *(item for items in lists for item in items)])


def _kind(id_field: str) -> str:
    return id_field.split("_")[-2]


def with_names(record: JsonObject, names: NamesById) -> JsonObject:
    """`player` stands for `player_id` and `player_name`, and so does `team`. Other ids go."""
    named: JsonObject = {}
    for field, value in record.items():
        stem = field.removesuffix("_id").removesuffix("_name")
        if field != stem and stem.endswith(("team", "player", "competitor")):
            own_id = record.get(f"{stem}_id")
            found = names.get((_kind(f"{stem}_id"), own_id), own_id)
            named[stem] = record.get(f"{stem}_name") or found
        elif not field.endswith("_id") and field != "extra_minute":
            named[field] = value
    if record.get("extra_minute") and record.get("minute") is not None:
        named["minute"] = f"{record['minute']}+{record['extra_minute']}"
    return named


def summary_of(item: JsonObject, names: NamesById) -> str:
    """A few words by which a person knows an item, such as `goal, 12, Ivo Marr, Alder`."""
    named = with_names(item, names)
    return ", ".join(shown(named[name]) for name in _SUMMARY_FIELDS if named.get(name) is not None)


def tables_of(match: JsonObject) -> dict[str, HeaderAndRows]:
    """By title, of a match as the query API gives it. Empty collections are left out."""
    lists = {name: items for name, items in match.items() if isinstance(items, list) and items}
    names = names_in_match(match)
    home = match.get("home_team_id")
    if lineups := lists.get("lineups"):
        lists["lineups"] = sorted(
            lineups,
            key=lambda player: (
                player.get("team_id") != home,
                not player.get("is_starter"),
                player.get("jersey_number") or 0,
            ),
        )
    tables = {label(name): _table(items, names) for name, items in lists.items()}
    if figures := _by_side(match):
        tables["Statistics"] = ["Statistic", *(team_name(match, side) for side in SIDES)], figures
    return tables


def _table(items: list[JsonObject], names: NamesById) -> HeaderAndRows:
    rows = [with_names(item, names) for item in items]
    fields = [field for field in rows[0] if any(row[field] is not None for row in rows)]
    if "minute" in fields:  # What a phone has room for comes first.
        fields.sort(
            key=lambda field: (
                field != "minute",
                field not in ("type", "player"),
                field == "period",
            )
        )
    return [*map(label, fields)], [[_in_words(f, row[f]) for f in fields] for row in rows]


def _in_words(field: str, value: Any) -> Any:
    return value.replace("_", " ") if field in _CODED_FIELDS and isinstance(value, str) else value


def _by_side(match: JsonObject) -> list[list[Any]]:
    """A row for each statistic. Empty unless each value is one side's only one of its name."""
    items, teams = match.get("statistics") or [], [match.get(f"{side}_team_id") for side in SIDES]
    values = {(item.get("name"), item.get("team_id")): item.get("value") for item in items}
    if len(values) < len(items) or any(not name or team not in teams for name, team in values):
        return []
    statistics = dict.fromkeys(name for name, _ in values)
    return [[label(name), *(values.get((name, team)) for team in teams)] for name in statistics]
