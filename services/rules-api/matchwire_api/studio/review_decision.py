"""The buttons that settle a review item."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import confirm
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import box, button, choice, counted, field, link, notice, text

# Their own hints say what Accept does, and no rule is at fault.
_GUARDS = ("step_back", "contradiction", "mass_deletion")


def draw_decision(
    session: Session,
    item: JsonObject,
    loss: JsonObject | None,
    decided: Callable[[str], Awaitable[None]],
    redraw: Callable[[], Awaitable[None]],
) -> None:
    """`loss` is what emptying would remove. `redraw` runs if the item has changed meanwhile."""
    decision = _DecisionForm(session, item, loss, decided, redraw)
    if item["status"] == "open":
        decision.draw_open()
    else:
        decision.draw_closed()


class _DecisionForm:
    def __init__(
        self,
        session: Session,
        item: JsonObject,
        loss: JsonObject | None,
        decided: Callable[[str], Awaitable[None]],
        redraw: Callable[[], Awaitable[None]],
    ) -> None:
        self._session, self._item, self._fix, self._loss = session, item, item["fix"], loss
        self._decided, self._redraw = decided, redraw
        self._value: ui.select | ui.input | None = None

    def draw_closed(self) -> None:
        item = self._item
        by = f" by {item['decided_by']}" if item["decided_by"] else ""
        notice(f"{item['status'].capitalize()}{by}. {item['decision'] or ''}", "accent")
        if item["is_standing"] and self._session.may("editor"):
            stop = partial(self._send, "DELETE", "ignore", "It will be reported again.")
            button("Stop ignoring", stop)

    def draw_open(self) -> None:
        item, fix = self._item, self._fix
        if fix:
            text(fix["description"][:1].upper() + fix["description"][1:], "strong")
        if not self._session.may("editor"):
            return
        lost = self._loss["values"] if self._loss else 0
        mapper = path("mapping", item["provider"], item["feed_type"])
        can_accept = item["can_accept"]
        with box("line even wrap"):
            if fix and fix["choices"]:
                options = list(dict.fromkeys(filter(None, [*fix["choices"], fix["value"]])))
                self._value = choice("It means", options, fix["value"])
            elif fix and fix["kind"] != "gone":
                self._value = field("It means", fix["value"] or "")
            # To accept that a path is gone is to empty its values, and its button says so.
            if can_accept and not (lost and fix and fix["kind"] == "gone"):
                button("Accept", self._accept, icon="check", kind="primary")
            button("Ignore", partial(self._ignore, always=False))
            button("Always ignore", partial(self._ignore, always=True), kind="quiet")
            if lost:
                button(f"Empty {counted(lost, 'stored value')}", self._empty, kind="danger")
        if item["problem"] and not fix and item["cause"] not in _GUARDS:
            advice = "Accept sends what is held through the published rules again. "
            if not can_accept:
                advice = "Today's rules cannot take it. Change them and then Accept, or Ignore it. "
            with text(advice, "muted small", "p"):
                link("Open the mapper", mapper)

    async def _accept(self) -> None:
        body = {"proposal": self._item["proposal"]}
        if self._value is not None and not self._value.value:
            raise UserError("say first what it should be")
        if self._value is not None and self._value.value != self._fix["value"]:
            body["value"] = self._value.value
        await self._send("POST", "accept", "Accepted. What was held is on its way.", **body)

    async def _ignore(self, *, always: bool) -> None:
        effect = "What is held for it is dropped" if self._item["problem"] else "Nothing changes"
        effect += ", now and from now on" * always
        if await confirm(
            "Ignore this?", f"{effect}. Stored values stay.", "Ignore it", danger=True
        ):
            await self._send("POST", "ignore", "Ignored.", always=always)

    async def _empty(self) -> None:
        assert self._loss
        lost = self._loss["values"]
        fields = ", ".join(f"{name} ({count:,})" for name, count in self._loss["fields"].items())
        effect = f"Each goes when its record is next delivered: {fields}."
        title = f"Empty {counted(lost, 'stored value')}?"
        if await confirm(title, effect, "Empty them", danger=True):
            await self._send("POST", "empty", "They are being emptied.", values=lost)

    async def _send(self, method: str, action: str, outcome: str, **body: Any) -> None:
        try:
            await self._session.send(
                method, path("api", "review", self._item["id"], action), **body
            )
        except UserError as error:
            if error.status == 409:
                await self._redraw()
            raise
        await self._decided(outcome)
