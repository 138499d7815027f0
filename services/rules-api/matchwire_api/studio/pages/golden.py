"""Golden records: a list, and one record with its providers side by side. Merge and split."""

from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire.golden.members import entity_of, feed_type_of
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, dialog
from matchwire_api.studio.displays import Cell, Grid
from matchwire_api.studio.frame import page
from matchwire_api.studio.match_tables import label
from matchwire_api.studio.override_dialogs import rename
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.side_by_side import draw_side_by_side
from matchwire_api.studio.widgets import (
    auto_refresh,
    box,
    button,
    card,
    choice,
    empty,
    field,
    heading,
    link,
    notice,
    shown,
    table,
    text,
)

_ROWS = 50
_CANDIDATES = 8
_COMPARED = ("competition_name", "kickoff_date", "home_score", "away_score")
_LONGEST_SEARCH = 400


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
        with heading(_name(record), f"Golden {kind.replace('-', ' ')} {record['golden_id']}"):
            if record["is_match"]:
                link("Match page", path("matches", record["golden_id"]), "button")
            _link_to_rules(kind)
            if session.may("editor"):
                if len(record["members"]) > 1:
                    button("Split", partial(_split, session, record), icon="call_split")
                if entity_of(kind):
                    renaming = partial(rename, session, kind, record["golden_id"], _name(record))
                    button("Display name", renaming, icon="edit")
                button("Merge", partial(_merge, session, record), icon="merge")
        if record["golden_id"] != golden_id:
            notice(f"The {kind} {golden_id} has been merged into this one.", "accent")
        draw_side_by_side(record)
        with card("What each provider calls it"):
            rows = ((m["provider"], m["name"], m["provider_id"]) for m in record["members"])
            table(("Provider", "Name", "Its id"), rows)

    async def load() -> Any:
        record = await session.get(path("api", "golden", kind, golden_id))
        if entity := entity_of(kind):
            record["name"] = (await session.get(path("api", f"{entity}s", golden_id)))["name"]
        return record

    await auto_refresh(load, draw)


async def _search(
    session: Session, kind: str, words: str, limit: int, before: str | None = None
) -> Any:
    url = path("api", "golden", kind)
    return await session.get(url, search=words[:_LONGEST_SEARCH], limit=limit, before=before)


def _name(record: JsonObject) -> str:
    golden = {one["name"]: one["value"] for one in record.get("fields", ())}
    if all(sides := [golden.get(f"{side}_team_name") for side in ("home", "away")]):
        return ", ".join(filter(None, [" v ".join(map(str, sides)), golden.get("kickoff_date")]))
    names = (member["name"] or "" for member in record["members"])
    return str(record.get("name") or max(names, key=len) or record["members"][0]["provider_id"])


def _providers(record: JsonObject) -> str:
    return ", ".join(member["provider"] for member in record["members"])


def _address(record: JsonObject) -> str:
    return path("golden", record["kind"], record["golden_id"])


def _link_to_rules(kind: str) -> None:
    link("Priority rules", path("golden", "priority", feed_type=feed_type_of(kind)), "button")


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
    kind = record["kind"]

    async def refresh() -> None:
        found = await _search(session, kind, asked := words.value, _CANDIDATES + 1)
        candidates = found["items"]
        # A short id is also a part of many names, and of other providers' ids.
        with suppress(UserError):
            if asked.strip().isalnum():
                candidates.insert(0, await session.get(path("api", "golden", kind, asked.strip())))
        if asked != words.value:
            return
        options = {
            one["golden_id"]: shown(f"{_name(one)} ({one['golden_id']}; {_providers(one)})")
            for one in candidates
            if one["golden_id"] != record["golden_id"]
        }
        other.set_options(options, value=other.value if other.value in options else None)
        more = "There are more. Type more of the name, or an id." if found["next"] else ""
        advice.text = more if options else "No other record has that name or id."

    async def compare() -> None:
        chosen = other.value
        theirs = await session.get(path("api", "golden", kind, chosen)) if chosen else None
        if chosen != other.value:
            return
        doubts = _reasons_against(record, theirs) if theirs else []
        with comparison.clear():
            if theirs:
                _draw_both(record, theirs)
            notice("\n".join(doubts), "warn")
        insisting.set_visibility(bool(doubts))
        insisting.value = False

    async def merge() -> None:
        if not other.value:
            raise UserError("choose the record that is the same as this one")
        theirs = await session.get(path("api", "golden", kind, other.value))
        if _reasons_against(record, theirs) and not insisting.value:
            raise UserError("they do not look alike; tick the box if you are sure")
        await session.send("POST", f"/api{_address(record)}/merge", other=other.value)
        ui.navigate.to(_address(record))

    with dialog(f"Merge into {_name(record)}") as window:
        effect = "The record that you choose leaves every list, and its id will lead here."
        text(effect, "", "p")
        words = field("Name or id").props("autofocus debounce=250").on_value_change(refresh)
        other, advice = ui.radio({}, on_change=compare), notice("")
        comparison = box("stack")
        insisting = ui.checkbox(f"They are the same {kind} all the same").props("dense")
        insisting.set_visibility(False)
        actions(window, "Merge them", merge)
    await refresh()


def _values(record: JsonObject) -> JsonObject:
    return {one["name"]: one["value"] for one in record["fields"]}


def _draw_both(record: JsonObject, other: JsonObject) -> None:
    ours, theirs = _values(record), _values(other)
    rows = [("Name", _name(record), _name(other))]
    rows += [(label(n), ours[n], theirs.get(n, "")) for n in _COMPARED if n in ours]
    rows.append(("Providers", _providers(record), _providers(other)))
    table(("", "This one", "The other"), rows)


def _reasons_against(record: JsonObject, other: JsonObject) -> list[str]:
    ours, theirs, reasons = _values(record), _values(other), []
    teams = [{each.get("home_team_id"), each.get("away_team_id")} for each in (ours, theirs)]
    if teams[0] != teams[1]:
        reasons.append("They are between different teams.")
    days = {each.get("kickoff_date") for each in (ours, theirs)} - {None}
    if len(days) > 1:
        reasons.append("They are on different days.")
    providers = [{member["provider"] for member in each["members"]} for each in (record, other)]
    if both := sorted(providers[0] & providers[1]):
        reasons.append(f"In the data of {', '.join(both)} they are two.")
    return reasons
