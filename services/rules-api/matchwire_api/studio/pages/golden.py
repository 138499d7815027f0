"""Golden records: a list, and one record with its providers side by side. Merge and split."""

from functools import partial
from typing import Any

from nicegui import ui

from matchwire.golden.members import FOOTBALL_KINDS, feed_type_of
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, dialog
from matchwire_api.studio.displays import Cell, Grid
from matchwire_api.studio.frame import page
from matchwire_api.studio.session import JsonObject, Session, UserError
from matchwire_api.studio.widgets import (
    auto_refresh,
    box,
    button,
    card,
    choice,
    empty,
    field,
    heading,
    icon,
    link,
    notice,
    shown,
    table,
    text,
)

_ROWS = 50
_CANDIDATES = 8
_LONGEST_SEARCH = 400
# A match's fields that hold a golden id, which no provider's own id equals.
_ID_KINDS = {
    "match_id": "match",
    "competition_id": "competition",
    "home_team_id": "team",
    "away_team_id": "team",
}


@page("/golden", "Golden records", icon="join_inner", order=50)
async def golden_records(
    session: Session, kind: str = "match", search: str = "", before: str | None = None
) -> None:
    kinds = await session.get("/api/golden")
    found = await _search(session, kind, search, _ROWS, before)

    def go(to: str, words: str) -> None:
        ui.navigate.to(path("golden", kind=to, search=words or None))

    with heading("Golden records", "One record for each real thing, made from all its providers."):
        choice("Kind", kinds, kind, on_change=lambda e: go(e.value, "")).classes("filter")
        words = field("Name or id, then Enter", search).classes("filter")
        words.on("keydown.enter", lambda: go(kind, words.value), [])
        _link_to_rules(kind)
    with card():
        if found["items"]:
            header = ("Name", "Golden id", "Providers")
            rows = (
                (Cell(_name(one), to=_address(one)), one["golden_id"], _providers(one))
                for one in found["items"]
            )
            Grid("Golden records", header, rows).classes("roomy")
        elif search:
            empty("search_off", "Nothing by that name", "Try a part of the name, or a whole id.")
        else:
            empty("join_inner", "No golden records yet", "They appear as providers' data comes in.")
        if found["next"]:
            with box("line end"):
                older = path("golden", kind=kind, search=search or None, before=found["next"])
                link("Older", older, "button")


@page("/golden/{kind}/{golden_id}", "Golden record")
async def golden_record(session: Session, kind: str, golden_id: str) -> None:
    def draw(record: JsonObject) -> None:
        with heading(_name(record), f"Golden {kind} {record['golden_id']}"):
            _link_to_rules(kind)
            if session.may("editor"):
                if len(record["members"]) > 1:
                    button("Split", partial(_split, session, record), icon="call_split")
                button("Merge", partial(_merge, session, record), icon="merge")
        if record["golden_id"] != golden_id:
            notice(f"The {kind} {golden_id} has been merged into this one.", "accent")
        if record["fields"]:
            _side_by_side(record)
        with card("What each provider calls it"):
            rows = ((m["provider"], m["name"], m["provider_id"]) for m in record["members"])
            table(("Provider", "Name", "Its id"), rows)

    await auto_refresh(partial(session.get, path("api", "golden", kind, golden_id)), draw)


async def _search(
    session: Session, kind: str, words: str, limit: int, before: str | None = None
) -> Any:
    url = path("api", "golden", kind)
    return await session.get(url, search=words[:_LONGEST_SEARCH], limit=limit, before=before)


def _name(record: JsonObject) -> str:
    names = (member["name"] or "" for member in record["members"])
    return max(names, key=len) or str(record["members"][0]["provider_id"])


def _providers(record: JsonObject) -> str:
    return ", ".join(member["provider"] for member in record["members"])


def _address(record: JsonObject) -> str:
    return path("golden", record["kind"], record["golden_id"])


def _link_to_rules(kind: str) -> None:
    link("Priority rules", path("golden", "priority", feed_type=feed_type_of(kind)), "button")


def _side_by_side(record: JsonObject) -> None:
    providers = [member["provider"] for member in record["members"]]
    ids = _ID_KINDS if record["kind"] in FOOTBALL_KINDS else {}

    def row(one: JsonObject) -> list[object]:
        kind, value = ids.get(one["name"]), one["value"]
        golden = partial(text, value, "strong")
        if kind and kind != record["kind"] and value:
            golden = partial(link, value, path("golden", kind, value), "strong")
        own = (
            partial(_value, each, provider == one["provider"], not kind and each != value)
            for provider, each in zip(providers, one["values"], strict=True)
        )
        return [_label(one["name"]), golden, *own]

    stated = [one for one in record["fields"] if any(v is not None for v in one["values"])]
    counts = [
        [f"{_label(one['name'])} (count)", partial(text, one["count"], "strong"), *one["counts"]]
        for one in record["collections"]
        if any(one["counts"])
    ]
    with card():
        with box("line wrap"):
            text("Side by side", "grow", "h2")
            text("Chosen", "golden-value chosen small")
            text("Differs", "golden-value differs small")
        table(("Field", "Golden", *providers), [*map(row, stated), *counts]).classes("golden-sides")


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _value(value: object, is_chosen: bool, differs: bool) -> None:
    if value is None:
        return
    mark = "chosen" if is_chosen else "differs" if differs else ""
    with box(f"golden-value {mark}"):
        text(value, "", "span")
        if mark:
            icon("check" if is_chosen else "close")
            text(f" ({mark})", "unseen", "span")


def _split(session: Session, record: JsonObject) -> None:
    async def split() -> None:
        leaving = [
            {"provider": member["provider"], "provider_id": member["provider_id"]}
            for member, tick in zip(record["members"], ticks, strict=True)
            if tick.value
        ]
        if not leaving:
            raise UserError("tick what does not belong here")
        new = await session.send("POST", f"/api{_address(record)}/split", members=leaving)
        ui.navigate.to(_address(new))

    with dialog(f"Split {_name(record)}") as window:
        text("What you tick becomes a new golden record, and stays apart for good.", "", "p")
        with box("stack tight"):
            ticks = [
                ui.checkbox(shown(f"{m['provider']}: {m['name'] or ''} ({m['provider_id']})"))
                for m in record["members"]
            ]
        actions(window, "Split off", split)


async def _merge(session: Session, record: JsonObject) -> None:
    async def refresh() -> None:
        found = await _search(session, record["kind"], asked := words.value, _CANDIDATES + 1)
        if asked != words.value:
            return
        options = {
            one["golden_id"]: shown(f"{_name(one)} ({one['golden_id']}; {_providers(one)})")
            for one in found["items"]
            if one["golden_id"] != record["golden_id"]
        }
        other.set_options(options, value=other.value if other.value in options else None)
        nothing.text = "" if options else "No other record has that name or id."

    async def merge() -> None:
        if not other.value:
            raise UserError("choose the record that is the same as this one")
        await session.send("POST", f"/api{_address(record)}/merge", other=other.value)
        ui.navigate.to(_address(record))

    with dialog(f"Merge into {_name(record)}") as window:
        text("The record that you choose joins this one for good. Its id will lead here.", "", "p")
        words = field("Name or id").props("autofocus debounce=250").on_value_change(refresh)
        other, nothing = ui.radio({}), notice("")
        actions(window, "Merge them", merge)
    await refresh()
