"""Webhooks: the list, and for each its settings and the log of its deliveries."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, get_args

from nicegui import ui

from matchwire.messages.notifications import NotificationType
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, confirm, dialog
from matchwire_api.studio.frame import page
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import (
    Tone,
    auto_refresh,
    badge,
    box,
    button,
    card,
    choice,
    empty,
    field,
    format_time,
    heading,
    link,
    notice,
    table,
    text,
    toast,
)

_ID_FILTERS = {
    "feed_types": ("Feed types", "Such as match"),
    "competitions": ("Competitions", "Golden ids"),
    "teams": ("Teams", "Golden ids"),
}
_TONES: dict[str, Tone] = {"delivered": "good", "pending": "warn", "failed": "bad"}
_LOG_HEADER = ("Delivery", "Queued", "Type", "Match", "Status", "Attempts", "Last answer", "")
_LOG_ROWS = 50


@page("/webhooks", "Webhooks", icon="webhook", order=85, role="admin")
async def all_webhooks(session: Session) -> None:
    async def add(settings: dict[str, Any]) -> None:
        made = await session.send("POST", "/api/webhooks", **settings)
        await refresh()
        _show_secret(made["secret"])

    def draw(webhooks: list[dict[str, Any]]) -> None:
        if not webhooks:
            empty("webhook", "No webhooks yet", "Add one to have goals and results sent to an app.")
            return
        with card():
            table(("Address", "For", "Sends", "Pending", "State"), map(_webhook_row, webhooks))

    async def load() -> Any:
        return (await session.get("/api/webhooks", limit=1000))["items"]

    with heading("Webhooks", "Each gets the notifications that pass its filters, signed."):
        form = partial(_settings_form, "Add a webhook", "Add webhook", {}, add)
        button("Add a webhook", form, icon="add", kind="primary")
    refresh = await auto_refresh(load, draw)


@page("/webhooks/{webhook_id}", "Webhook", role="admin")
async def one_webhook(session: Session, webhook_id: int, before: int | None = None) -> None:
    await _WebhookPage(session, webhook_id, before).build()


class _WebhookPage:
    _refresh: Callable[[], Awaitable[None]]

    def __init__(self, session: Session, webhook_id: int, before: int | None) -> None:
        self._session, self._id, self._before = session, webhook_id, before
        self._url = path("api", "webhooks", webhook_id)

    async def build(self) -> None:
        with heading(f"Webhook {self._id}"):
            button("Remove", self._remove)
            button("New secret", self._rotate, icon="key")
            button("Change", self._change, icon="edit")
            button("Send a test", partial(self._post, "test"), icon="send", kind="primary")
        self._refresh = await auto_refresh(self._load, self._draw, 2)

    async def _load(self) -> list[Any]:
        window = {"limit": _LOG_ROWS, "before": self._before}
        log = await self._session.get(f"{self._url}/deliveries", **window)
        return [await self._session.get(self._url), log]

    def _draw(self, found: list[Any]) -> None:
        webhook, log = found
        with card():
            text(webhook["url"], "mono")
            text(f"Sends: {_filters(webhook)}", "muted")
            if reason := webhook["disabled_reason"]:
                notice(f"It was disabled because {reason}.", "bad")
            with box("line"):
                _state(webhook)
                text(f"{webhook['pending']:,} pending", "grow")
                if webhook["is_enabled"]:
                    button("Retry all undelivered", partial(self._post, "resend"), kind="small")
                toggle = partial(self._save, {"is_enabled": not webhook["is_enabled"]})
                button("Disable" if webhook["is_enabled"] else "Enable", toggle, kind="small")
        with card("Deliveries"):
            if log["items"]:
                table(_LOG_HEADER, map(self._delivery_row, log["items"]))
            else:
                empty("outbox", "Nothing has been sent", "Send a test to try the endpoint.")
            if log["next"] is not None:
                link("Older deliveries", f"{path('webhooks', self._id)}?before={log['next']}")

    def _delivery_row(self, delivery: dict[str, Any]) -> tuple[object, ...]:
        def buttons() -> None:
            with box("line end"):
                button("Details", partial(self._show_delivery, delivery["id"]), kind="small")
                resend = partial(self._post, f"deliveries/{delivery['id']}/resend")
                button("Resend", resend, kind="small")

        return (
            delivery["id"],
            format_time(delivery["created_at"]),
            delivery["type"],
            delivery["match_id"],
            partial(badge, delivery["status"], _TONES[delivery["status"]]),
            delivery["attempt_count"],
            _last_answer(delivery),
            buttons,
        )

    async def _show_delivery(self, delivery_id: int) -> None:
        delivery = await self._session.get(f"{self._url}/deliveries/{delivery_id}")
        with dialog(f"Delivery {delivery_id}", wide=True):
            if delivery["next_attempt_at"]:
                text(f"Next attempt: {format_time(delivery['next_attempt_at'])}", "", "p")
            rows = [
                (format_time(each["at"]), _answer(each), f"{each['duration_ms']:,} ms")
                for each in delivery["attempts"]
            ]
            table(("Attempt", "Answer", "Took"), rows)
            text(
                json.dumps(delivery["body"], indent=2, ensure_ascii=False, default=float), "", "pre"
            )

    async def _post(self, action: str) -> None:
        await self._session.send("POST", f"{self._url}/{action}")
        toast("It is queued")
        await self._refresh()

    async def _save(self, settings: dict[str, Any]) -> None:
        await self._session.send("PATCH", self._url, **settings)
        await self._refresh()

    async def _change(self) -> None:
        _settings_form("Change the webhook", "Save", await self._session.get(self._url), self._save)

    async def _rotate(self) -> None:
        effect = "The present one signs too for 24 hours, so that the endpoint can change over."
        if await confirm("Make a new secret?", effect, "Make it"):
            _show_secret((await self._session.send("POST", f"{self._url}/rotate-secret"))["secret"])

    async def _remove(self) -> None:
        effect = "Its log and its pending deliveries go with it."
        if await confirm(f"Remove webhook {self._id}?", effect, "Remove webhook", danger=True):
            await self._session.send("DELETE", self._url)
            ui.navigate.to("/webhooks")


def _settings_form(
    title: str,
    label: str,
    webhook: dict[str, Any],
    save: Callable[[dict[str, Any]], Awaitable[None]],
) -> None:
    async def submit() -> None:
        if not (address := url.value.strip()).lower().startswith(("https://", "http://")):
            raise UserError("the address must start with https:// or http://")
        filters = {name: typed.value.replace(",", " ").split() for name, typed in ids.items()}
        await save({"url": address, "description": about.value, "types": types.value, **filters})

    with dialog(title) as window:
        url = field("Address", webhook.get("url", "")).props("autofocus")
        about = field("What it is for", webhook.get("description", ""))
        text("A filter that you leave empty lets everything through.", "muted", "p")
        types = choice("Types", get_args(NotificationType), webhook.get("types", []), multiple=True)
        ids = {
            name: field(caption, ", ".join(webhook.get(name, ())), hint=f"{hint}, with commas")
            for name, (caption, hint) in _ID_FILTERS.items()
        }
        actions(window, label, submit)


def _show_secret(secret: str) -> None:
    with dialog("Copy the secret now"):
        text("The endpoint verifies signatures with it. It cannot be shown again.", "", "p")
        text(secret, "code", "code")
        button("Copy", partial(ui.clipboard.write, secret), icon="content_copy")


def _webhook_row(webhook: dict[str, Any]) -> tuple[object, ...]:
    address = partial(link, webhook["url"], path("webhooks", webhook["id"]))
    state = partial(_state, webhook)
    return address, webhook["description"], _filters(webhook), webhook["pending"], state


def _state(webhook: dict[str, Any]) -> None:
    if not webhook["is_enabled"]:
        badge("disabled", "bad")
    elif webhook["failing_since"]:
        badge(f"failing since {format_time(webhook['failing_since'])}", "warn")
    else:
        badge("enabled", "good")


def _filters(webhook: dict[str, Any]) -> str:
    stated = [", ".join(webhook["types"]) or "all types"]
    for name, (caption, _) in _ID_FILTERS.items():
        if webhook[name]:
            stated.append(f"{caption.lower()} {', '.join(webhook[name])}")
    return "; ".join(stated)


def _last_answer(delivery: dict[str, Any]) -> str:
    if delivery["waits_for"]:
        return f"Waits for delivery {delivery['waits_for']}"
    return _answer(delivery["attempts"][0]) if delivery["attempts"] else ""


def _answer(attempt: dict[str, Any]) -> str:
    return attempt["error"] or f"HTTP {attempt['status_code']}"
