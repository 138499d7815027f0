"""The priority rules: whose value wins where providers disagree."""

from functools import partial
from typing import Any

from nicegui import ui

from matchwire.feedtypes import FeedType
from matchwire.golden.priority_model import FieldRule, PriorityRules
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, confirm, dialog
from matchwire_api.studio.frame import page
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import (
    box,
    button,
    card,
    choice,
    duration,
    field,
    heading,
    table,
    text,
    toast,
)

_STRATEGIES = {
    "priority": "The most trusted provider",
    "recent": "The most recent change",
    "majority": "The majority",
}
_DEFAULTS = (
    "A match in play follows whichever provider is first with a goal or a retraction. "
    "Its result goes by majority, then by measured accuracy."
)
_AS_USUAL = "As for all fields"
_WAITS = {
    "silence_seconds": "A provider that is silent in a live match gives way after",
    "dispute_seconds": "A disputed final score goes to review after",
}


@page("/golden/priority", "Priority rules")
async def priority_rules(session: Session, feed_type: str = "match") -> None:
    kinds = {one["name"]: one["definition"] for one in await session.get("/api/feed-types")}
    names = [n for n in kinds if n == feed_type or kinds[n].keys() & {"conciliation", "warehouse"}]
    is_sport = feed_type in kinds and FeedType.model_validate(kinds[feed_type]).is_sport

    def go(name: str) -> None:
        ui.navigate.to(path("golden", "priority", feed_type=name))

    about = "Whose value wins where providers disagree. A change applies to stored records too."
    with heading("Priority rules", about):
        choice("Feed type", names, feed_type, on_change=lambda e: go(e.value)).classes("filter")
    await _PriorityEditor(session, feed_type, is_sport=is_sport).load()


def _seconds(typed: str) -> float:
    try:
        return float(typed)
    except ValueError:
        raise UserError("give each wait in seconds, such as 120") from None


class _PriorityEditor:
    def __init__(self, session: Session, feed_type: str, *, is_sport: bool) -> None:
        self._session, self._url = session, path("api", "feed-types", feed_type, "priority-rules")
        self._waits = _WAITS if is_sport else {}
        self._may_edit, self._area = session.may("editor"), box("columns")

    async def load(self) -> None:
        self._stored = await self._session.get(self._url)
        self._rules = PriorityRules.model_validate(self._stored["rules"])
        self._order = list(dict.fromkeys([*self._rules.priority, *self._stored["providers"]]))
        with self._area.clear():
            self._draw_general()
            self._draw_exceptions()

    async def _save(self, **changes: Any) -> None:
        rules = self._rules.as_written() | changes
        try:
            revision = self._stored["revision"]
            await self._session.send("PUT", self._url, revision=revision, rules=rules)
        except UserError as error:
            if error.status != 409:
                raise
            raise UserError("someone has changed these rules meanwhile; reload the page") from None
        await self.load()
        toast("Saved. The golden records follow.")

    def _draw_general(self) -> None:
        with card():
            with box("line"):
                text("All fields", "grow", "h2")
                if self._may_edit:
                    button("Change", self._edit_general, kind="small")
            if self._rules.priority or self._rules.strategy != "priority":
                text(f"{_STRATEGIES[self._rules.strategy]} wins.", "strong", "p")
            else:
                text("No priority is set.", "strong", "p")
                text(_DEFAULTS * bool(self._waits), "", "p")
            for name, label in self._waits.items():
                text(f"{label} {duration(getattr(self._rules, name))}.", "muted", "p")
            by_name = "For all else, the providers by name"
            text(
                "Order of trust, which also settles ties" if self._rules.priority else by_name,
                "",
                "h3",
            )
            with box("golden-order", "ol"):
                for provider in self._order:
                    text(provider, "", "li")

    def _draw_exceptions(self) -> None:
        def buttons(part: str) -> None:
            if self._may_edit:
                with box("line end"):
                    button("Edit", partial(self._edit_exception, part), kind="small")
                    button("Delete", partial(self._delete_exception, part), kind="small")

        with card():
            with box("line"):
                text("Exceptions", "grow", "h2")
                if self._may_edit:
                    add = partial(self._edit_exception, None)
                    button("Add an exception", add, icon="add", kind="small")
            rows = [
                (
                    part,
                    _STRATEGIES[rule.strategy] if rule.strategy else _AS_USUAL,
                    ", ".join(rule.priority),
                    partial(buttons, part),
                )
                for part, rule in self._rules.fields.items()
            ]
            if rows:
                table(("Field", "What wins", "Trusted first", ""), rows)
            else:
                text("None. A field, a group or a list can have a rule of its own.", "muted", "p")

    def _edit_general(self) -> None:
        async def save() -> None:
            seconds = {name: _seconds(each.value) for name, each in waits.items()}
            await self._save(strategy=strategy.value, priority=first.value, **seconds)

        with dialog("All fields") as window:
            strategy = choice("What wins", dict(_STRATEGIES), self._rules.strategy)
            first = self._first_providers(self._rules.priority, "The others follow by name.")
            waits = {
                name: field(f"{label} (seconds)", f"{getattr(self._rules, name):g}")
                for name, label in self._waits.items()
            }
            actions(window, "Save", save)

    def _edit_exception(self, part: str | None) -> None:
        async def save() -> None:
            if not chosen.value:
                raise UserError("choose a field")
            stated = {"strategy": strategy.value or None, "priority": first.value}
            await self._save(fields=self._exceptions_but(part) | {chosen.value: stated})

        rule = self._rules.fields.get(part or "", FieldRule())
        parts = {
            name: name if paths == [name] else f"{name} ({len(paths)} fields)"
            for name, paths in self._stored["parts"].items()
            if name not in self._rules.fields
        }
        with dialog(f"Exception for {part}" if part else "Add an exception") as window:
            chosen = choice("Field", [part] if part else parts, part, with_input=True)
            strategy = choice("What wins", {"": _AS_USUAL} | _STRATEGIES, rule.strategy or "")
            first = self._first_providers(rule.priority, "The usual order follows.")
            actions(window, "Save", save)

    def _first_providers(self, stated: list[str], rest: str) -> ui.select:
        options = sorted({*self._order, *stated})
        element = choice("Trusted first", options, list(stated), multiple=True).props("use-chips")
        element.props["hint"] = f"Pick them in order, the most trusted first. {rest}"
        return element

    def _exceptions_but(self, part: str | None) -> dict[str, Any]:
        return {n: rule.as_written() for n, rule in self._rules.fields.items() if n != part}

    async def _delete_exception(self, part: str) -> None:
        effect = "The rule for all fields applies to it again."
        if await confirm(f"Delete the exception for {part}?", effect, "Delete", danger=True):
            await self._save(fields=self._exceptions_but(part))
