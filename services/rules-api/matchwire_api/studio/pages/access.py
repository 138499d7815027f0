"""Keys for programs, users for people, and the log of who did what."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nicegui import ui

from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, confirm, dialog
from matchwire_api.studio.frame import page
from matchwire_api.studio.paged_list import PagedList
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import (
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
    table,
    text,
)

_ROLES = {
    "viewer": "Viewer: sees everything, changes nothing",
    "editor": "Editor: maps, publishes and reviews",
    "admin": "Admin: also manages keys and users",
}
_KEY_ROLES = _ROLES | {"provider": "Provider: only sends one provider's documents"}
_MIN_PASSWORD = 10


@page("/access", "Keys and users", icon="key", order=90, role="admin")
async def keys_and_users(session: Session) -> None:
    await _Access(session).build()


class _Access:
    _refresh: Callable[[], Awaitable[None]]

    def __init__(self, session: Session) -> None:
        self._session = session
        self._keys, self._log = PagedList(session, 100), PagedList(session, 30)

    async def build(self) -> None:
        with heading("Keys and users", "People log in with a password. Programs send a key."):
            button("Add a key", self._add_key, icon="key")
            button("Add a user", self._add_user, icon="person_add", kind="primary")
        self._refresh = await auto_refresh(self._load, self._draw, 10)

    async def _load(self) -> list[Any]:
        users = await self._session.get("/api/users")
        return [users, await self._keys.load("/api/keys"), await self._log.load("/api/audit")]

    def _draw(self, found: list[Any]) -> None:
        users, keys, log = found
        with card("Users"):
            if users:
                table(("Name", "Role", "Added", ""), map(self._user_row, users))
            else:
                empty("group", "No users yet", "Add one for each person, so the log has names.")
        with card("Keys"):
            table(("Name", "Role", "Provider", "Added", ""), map(self._key_row, keys))
            self._keys.more_button(lambda: self._refresh())
        with card("Latest changes"):
            rows = [(format_time(e["at"]), e["actor"], e["action"], e["subject"]) for e in log]
            table(("When", "Who", "Did", "To"), rows)
            self._log.more_button(lambda: self._refresh(), "Show earlier changes")

    def _user_row(self, user: dict[str, Any]) -> tuple[object, ...]:
        def buttons() -> None:
            with box("line end"):
                button("Change", partial(self._change_user, user), kind="small")
                button("Remove", partial(self._remove_user, user["name"]), kind="small")

        return user["name"], partial(badge, user["role"]), format_time(user["created_at"]), buttons

    def _key_row(self, key: dict[str, Any]) -> tuple[object, ...]:
        def buttons() -> None:
            with box("line end"):
                if key["from_settings"]:
                    text("From the settings", "muted")
                else:
                    button("Revoke", partial(self._revoke, key), kind="small")

        role = partial(badge, key["role"])
        return key["name"], role, key["provider"], format_time(key["created_at"]), buttons

    def _add_user(self) -> None:
        async def add() -> None:
            body = {"name": name.value.strip(), "role": role.value}
            await self._session.send("POST", "/api/users", **body, password=_checked(password))
            await self._refresh()

        with dialog("Add a user") as window:
            name = field("Name", hint="A name without spaces, or an email address")
            name.props("autofocus")
            role = choice("Role", _ROLES, "editor")
            password = field("Password", hint=f"At least {_MIN_PASSWORD} characters", password=True)
            actions(window, "Add user", add)

    def _change_user(self, user: dict[str, Any]) -> None:
        async def change() -> None:
            body = {"role": role.value, "password": _checked(password) if password.value else None}
            await self._session.send("PATCH", path("api", "users", user["name"]), **body)
            await self._refresh()

        with dialog(f"Change {user['name']}") as window:
            role = choice("Role", _ROLES, user["role"])
            password = field("New password", hint="Leave it empty to keep the old", password=True)
            actions(window, "Save", change)

    async def _remove_user(self, name: str) -> None:
        effect = "They are logged out at once."
        if name == self._session.caller.name:
            effect = (
                "This is your own account. You are logged out at once, and cannot log in again."
            )
        if await confirm(f"Remove {name}?", effect, "Remove", danger=True):
            await self._session.send("DELETE", path("api", "users", name))
            await self._refresh()

    async def _add_key(self) -> None:
        async def add() -> None:
            if not name.value.strip():
                raise UserError("give the key a name, so that you will know what it is for")
            own = provider.value if role.value == "provider" else None
            body = {"name": name.value.strip(), "role": role.value, "provider": own}
            made = await self._session.send("POST", "/api/keys", **body)
            await self._refresh()
            with dialog("Copy the key now"):
                text("It is not stored, so it cannot be shown again.", "", "p")
                text(made["key"], "code", "code")
                button("Copy", partial(ui.clipboard.write, made["key"]), icon="content_copy")

        providers = [each["name"] for each in await self._session.get("/api/providers")]
        with dialog("Add a key") as window:
            name = field("Name", hint="What will use it").props("autofocus")
            role = choice("Role", _KEY_ROLES, "viewer")
            provider = choice("Provider", providers, next(iter(providers), None))
            provider.bind_visibility_from(role, "value", value="provider")
            actions(window, "Add key", add)

    async def _revoke(self, key: dict[str, Any]) -> None:
        effect = "Whatever uses it stops working at once."
        if await confirm(f"Revoke {key['name']}?", effect, "Revoke", danger=True):
            await self._session.send("DELETE", path("api", "keys", key["id"]))
            await self._refresh()


def _checked(password: ui.input) -> str:
    if len(typed := password.value or "") < _MIN_PASSWORD:
        raise UserError(f"a password needs at least {_MIN_PASSWORD} characters")
    return typed
