"""The dialogs and buttons that plans and sources have in common."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from matchwire.definitions import DefinitionError, load_yaml
from matchwire.exact_json import JsonObject
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, confirm, dialog
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import badge, button, text

_STARTS = {
    "plan": """name: my-plan
tasks:
  list:
    call: live_matches
""",
    "source": """name: my-source
url: https://provider.example/v1
key: {secret: MY_SOURCE, header: X-Api-Key}
offers:
  live_matches:
    path: /matches
    query: {status: live}
""",
}


def switch_badge(stored: JsonObject) -> None:
    badge("on" if stored["is_on"] else "off", "good" if stored["is_on"] else "")


def switch_button(
    session: Session, kind: str, stored: JsonObject, then: Callable[[], Any], style: str = ""
) -> None:
    async def switch() -> None:
        url = path("api", f"{kind}s", stored["name"], "switch")
        await session.send("PUT", url, on=not stored["is_on"])
        then()

    button("Switch off" if stored["is_on"] else "Switch on", switch, kind=style)


def edit(session: Session, kind: str, stored: JsonObject | None = None) -> None:
    """A new one, without `stored`. Those who may not change it can read it."""

    async def save() -> None:
        try:
            written = load_yaml(editor.value or "")
        except DefinitionError as error:
            raise UserError(str(error)) from None
        name = stored["name"] if stored else isinstance(written, dict) and written.get("name")
        if not name:
            raise UserError(f"begin with the {kind}'s name, as in name: my-{kind}")
        version = stored["version"] if stored else 0
        url = path("api", f"{kind}s", name)
        await session.send("PUT", url, definition=editor.value, version=version)
        ui.navigate.reload()

    title = f"{stored['name']}, version {stored['version']}" if stored else f"New {kind}"
    with dialog(title, wide=True) as window:
        if stored and not session.may("admin" if kind == "source" else "editor"):
            text(stored["text"], "code", "pre")
            return
        editor = ui.textarea("Definition", value=stored["text"] if stored else _STARTS[kind])
        editor.props("outlined stack-label rows=22 spellcheck=false input-class=mono")
        actions(window, "Save", save)


def edit_button(session: Session, kind: str, stored: JsonObject, style: str = "") -> None:
    label = "Edit" if session.may("admin" if kind == "source" else "editor") else "Show"
    button(label, partial(edit, session, kind, stored), kind=style)


def delete_button(session: Session, kind: str, stored: JsonObject, style: str = "") -> None:
    async def delete() -> None:
        if stored["is_on"]:
            raise UserError(f"switch the {kind} {stored['name']} off first")
        effect = "Its versions and its history go with it. This cannot be undone."
        if await confirm(f"Delete {stored['name']}?", effect, "Delete it", danger=True):
            await session.send("DELETE", path("api", f"{kind}s", stored["name"]))
            ui.navigate.to("/plans")

    if session.may("admin" if kind == "source" else "editor"):
        button("Delete", delete, kind=style)
