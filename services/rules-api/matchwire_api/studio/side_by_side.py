"""A golden record's fields beside each provider's own."""

from functools import partial
from typing import Any

from matchwire.exact_json import JsonObject
from matchwire.golden.members import feed_type_of, kind_of
from matchwire_api.studio.addresses import path
from matchwire_api.studio.match_tables import label
from matchwire_api.studio.widgets import box, card, icon, link, notice, shown, table, text

# A match's fields that hold a golden id, which no provider's own id equals.
_ENTITIES = {
    "match_id": None,
    "competition_id": "competition",
    "home_team_id": "team",
    "away_team_id": "team",
}
_OVERRIDE = "override:"
_OTHER_SIDE = {"home": "away", "away": "home"}


def draw_side_by_side(record: JsonObject) -> None:
    if not record["fields"]:
        return
    providers = [
        member["provider"] + " (odds only)" * bool(member.get("has_only_odds"))
        for member in record["members"]
    ]
    sport = feed_type_of(record["kind"])
    ids = {name: kind_of(sport, of) for name, of in _ENTITIES.items() if record["is_match"]}
    values = _oriented_values(record)

    def row(one: JsonObject) -> list[object]:
        kind, value = ids.get(one["name"]), one["value"]
        golden = partial(text, value, "strong")
        if (source := one["provider"] or "").startswith(_OVERRIDE):
            by = source.removeprefix(_OVERRIDE)
            golden = partial(text, f"{shown(value) or 'empty'} (corrected by {by})", "strong")
        elif kind and kind != record["kind"] and value:
            golden = partial(link, value, path("golden", kind, value), "strong")
        own = (
            partial(_value, each, provider == one["provider"], not kind and each != value)
            for provider, each in zip(providers, values[one["name"]], strict=True)
        )
        return [label(one["name"]), golden, *own]

    stated = [one for one in record["fields"] if any(v is not None for v in values[one["name"]])]
    counts = [
        [f"{label(one['name'])} (count)", partial(text, one["count"], "strong"), *one["counts"]]
        for one in record["collections"]
        if any(one["counts"])
    ]
    with card():
        with box("line wrap"):
            text("Side by side", "grow", "h2")
            text("Chosen", "golden-value chosen small")
            text("Differs", "golden-value differs small")
        for number in record["swapped_members"]:
            notice(f"{providers[number]} has home and away swapped. Here they are turned round.")
        table(("Field", "Golden", *providers), [*map(row, stated), *counts]).classes("golden-sides")


def _oriented_values(record: JsonObject) -> dict[str, list[Any]]:
    """Each field's values, with home and away as the golden match has them."""
    written = {one["name"]: one["values"] for one in record["fields"]}
    oriented = {name: list(values) for name, values in written.items()}
    for number in record["swapped_members"]:
        for name, values in oriented.items():
            side, _, rest = name.partition("_")
            if opposite := written.get(f"{_OTHER_SIDE.get(side)}_{rest}"):
                values[number] = opposite[number]
            elif name == "winner":
                values[number] = _OTHER_SIDE.get(values[number], values[number])
    return oriented


def _value(value: object, is_chosen: bool, differs: bool) -> None:
    if value is None:
        return
    mark = "chosen" if is_chosen else "differs" if differs else ""
    with box(f"golden-value {mark}"):
        text(value, "", "span")
        if mark:
            icon("check" if is_chosen else "close")
            text(f" ({mark})", "unseen", "span")
