"""The dialogs that correct a golden match, add an event to it, or rename a team or player."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire.feedtypes import Table
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, dialog
from matchwire_api.studio.mapping.source import as_text
from matchwire_api.studio.match_tables import label, names_in_match, summary_of
from matchwire_api.studio.scoreboard import SIDES, team_name
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import box, button, choice, field, text, toast

_HIDE = "\0hide"


@dataclass(frozen=True)
class OverrideDialogs:
    session: Session
    root: Table
    match: JsonObject
    """As the query API gives it."""
    zone: ZoneInfo
    saved: Callable[[], Awaitable[None]]

    def correct(self) -> None:
        names = names_in_match(self.match)
        records = [(self.root, self.match)] + [
            (table, item)
            for name, table in self.root.children.items()
            for item in self.match.get(name, ())
        ]
        options = {
            number: f"{label(table.path[0])}: {summary_of(record, names)}"
            if number
            else "The match"
            for number, (table, record) in enumerate(records)
        }
        read_value: list[Callable[[], Any]] = []

        def show_fields() -> None:
            table = records[subject.value or 0][0]
            fields = {name: _field_label(name) for name in _correctable(table)}
            chosen.set_options(fields | ({_HIDE: "Hide it: it is false"} if table.path else {}))
            chosen.value = None

        def show_value() -> None:
            (table, record), name = records[subject.value or 0], chosen.value
            with value_area.clear():
                is_field = name in table.definition.fields
                read_value[:] = [self._input(table, name, record.get(name))] if is_field else []

        async def save() -> None:
            if not chosen.value:
                raise UserError("choose the field that is wrong")
            table, record = records[subject.value or 0]
            item = [as_text(record[name]) for name in table.definition.key] if table.path else None
            if chosen.value == _HIDE:
                await self._save(table.path[0], item, None, reason)
            else:
                await self._save(table.field_path(chosen.value), item, read_value[0](), reason)

        with dialog("Correct this match") as window:
            text("It holds until the providers agree. All else keeps flowing.", "muted", "p")
            subject = choice("What is wrong", options, 0, with_input=True, on_change=show_fields)
            chosen = choice("Field", {}, with_input=True, on_change=show_value)
            value_area, reason = box("stack"), field("Reason")
            actions(window, "Save the correction", save)
        show_fields()

    def add_event(self) -> None:
        table = self.root.children["events"]

        async def save() -> None:
            await self._save(
                "events", None, {name: read() for name, read in inputs.items()}, reason
            )

        with dialog("Add an event") as window:
            text("The score is separate: correct it too, if this changes it.", "muted", "p")
            with box("form-grid"):
                inputs = {name: self._input(table, name, None) for name in _correctable(table)}
            reason = field("Reason")
            actions(window, "Add the event", save)

    async def _save(self, name: str, item: list[str] | None, value: Any, reason: ui.input) -> None:
        if not (reason.value or "").strip():
            raise UserError("give a reason, so that your colleagues will know why")
        body = {"field": name, "item": item, "value": value, "reason": reason.value}
        await self.session.send("POST", "/api/overrides", match_id=self.match["match_id"], **body)
        toast("Saved. The match follows in a moment.")
        await self.saved()

    def _input(self, table: Table, name: str, value: Any) -> Callable[[], Any]:
        """Draws the control that suits a field, and returns the function that reads it."""
        definition, title = table.definition.fields[name], _field_label(name)
        options: dict[Any, str] = {each: label(each) for each in definition.values or ()}
        if name == "team_id":
            options = {self.match[f"{side}_team_id"]: team_name(self.match, side) for side in SIDES}
        elif definition.type == "boolean":
            options = {True: "Yes", False: "No"}
        if options:
            chosen = choice(title, options, value if value in options else None, clearable=True)
            return lambda: chosen.value
        if definition.type == "timestamp":
            local = (
                value and f"{datetime.fromisoformat(value).astimezone(self.zone):%Y-%m-%dT%H:%M}"
            )
            moment = field(f"{title} ({self.zone.key})", local or "").props("type=datetime-local")
            return lambda: self._with_zone(moment.value) if moment.value else None
        typed = field(title, "" if value is None else as_text(value))
        typed.props("type=date" if definition.type == "date" else "")
        return lambda: (typed.value or "").strip() or None

    def _with_zone(self, local: str) -> str:
        try:
            return datetime.fromisoformat(local).replace(tzinfo=self.zone).isoformat()
        except ValueError:
            raise UserError(f"“{local}” is no date and time") from None


def _correctable(table: Table) -> list[str]:
    """A player's id follows the corrected name. Merge and Split mend the match's own ids."""
    names = (name for name in table.definition.fields if name not in table.definition.key)
    return [name for name in names if name == "team_id" or not name.endswith("_id")]


def _field_label(name: str) -> str:
    return label(name.removesuffix("_id"))


def rename(session: Session, kind: str, golden_id: str, name: str) -> None:
    url = path("api", "golden", kind, golden_id, "name")

    async def save(method: str, **body: str) -> None:
        await session.send(method, url, **body)
        ui.navigate.reload()

    with dialog("Display name") as window:
        text("It replaces the providers' names in all golden records.", "muted", "p")
        typed = field("Name", name).props("autofocus")
        button("Go back to the providers' name", partial(save, "DELETE"), kind="quiet")
        actions(window, "Save the name", lambda: save("PUT", name=typed.value or ""))
