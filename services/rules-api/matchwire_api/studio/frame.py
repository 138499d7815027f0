"""What surrounds every page: navigation, theme, and a periodic check of the login."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from fastapi import Request, Response
from nicegui import Client, app, ui

from matchwire.rules.dates import read_zone
from matchwire.service.keys import Role
from matchwire_api.studio import glossary
from matchwire_api.studio.addresses import BASE, THEME_COOKIE
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import box, button, empty, icon, link, text, toast

STATIC = Path(__file__).parent / "static"

_WATCH_SECONDS, _ANSWER_SECONDS = 2, 60
_READ_ZONE = "Intl.DateTimeFormat().resolvedOptions().timeZone"
_SHEETS = "".join(
    f'<link rel="stylesheet" href="{BASE}/static/{sheet.name}">'
    for sheet in sorted(STATIC.glob("*.css"), key=lambda s: s.stem not in ("theme", "widgets"))
)
_SWITCH_THEME = f"""() => {{
    const dark = !Quasar.Dark.isActive;
    setDark(dark);
    document.cookie = `{THEME_COOKIE}=${{dark ? "dark" : "light"}};path={BASE};max-age=31536000`;
}}"""

Builder = Callable[..., Awaitable[None]]


@dataclass(frozen=True, order=True)
class _MenuEntry:
    order: int
    path: str
    title: str
    icon: str
    role: Role


_menu: list[_MenuEntry] = []


def page(
    path: str,
    title: str,
    *,
    icon: str | None = None,
    order: int = 50,
    role: Role = "viewer",
    wide: bool = False,
    section: str | None = None,
) -> Callable[[Builder], Builder]:
    """Adds a page, which gets the `Session` and then its path and query parameters.

    With a Material `icon` it is in the menu: by `order`, and from 70 on under "Set-up".
    A `wide` page fills the window, and the menu shrinks to its icons.
    `section` is the menu's entry to mark, if the path does not start with it.
    """

    def register(build: Builder) -> Builder:
        async def framed(request: Request, **parameters: Any) -> None:
            session: Session = request.state.session
            with _frame(request, session, title, wide, section):
                try:
                    if not session.may(role):
                        raise UserError(f"this page needs the role {role}", 403)
                    await build(session, **parameters)
                except UserError as error:
                    ui.context.client.status_code = error.status
                    empty("block", "This page cannot be shown", str(error))

        first, *others = inspect.signature(build).parameters.values()
        own = [first.replace(name="request", annotation=Request), *others]
        framed.__signature__ = inspect.Signature(own)  # type: ignore[attr-defined]
        ui.page(path, title=f"{title} · Matchwire", response_timeout=60)(framed)
        if icon:
            _menu.append(_MenuEntry(order, path, title, icon, role))
        return build

    return register


def with_viewers_zone(build: Callable[[ZoneInfo], Awaitable[None]]) -> None:
    """Builds the rest of a page once the browser has told its time zone."""

    async def start() -> None:
        name = await ui.run_javascript(_READ_ZONE, timeout=_ANSWER_SECONDS)
        zone = read_zone(str(name))
        with area:
            await build(zone if isinstance(zone, ZoneInfo) else ZoneInfo("UTC"))

    area = box("stack")
    ui.timer(0, start, once=True)


def add_page_for_unknown_addresses() -> None:
    @app.exception_handler(404)
    async def not_found(request: Request, _: Exception) -> Response:
        if not (session := getattr(request.state, "session", None)):
            return Response(status_code=404)
        with (
            Client(ui.page(""), request=request) as client,
            _frame(request, session, "Not found", wide=False),
        ):
            empty("explore_off", "There is no such page", "The menu has all that there is.")
        return client.build_response(request, 404)


def _frame(
    request: Request, session: Session, title: str, wide: bool, section: str | None = None
) -> ui.element:
    ui.add_head_html(_SHEETS)
    ui.dark_mode({"dark": True, "light": False}.get(request.cookies.get(THEME_COOKIE, "")))
    ui.on_exception(_explain)
    with box("shell wide" if wide else "shell") as shell:
        skip = text("Skip to the page", "skip", "a")
        _navigation(session, section or request.scope["path"].removeprefix(BASE))
        content = box("page").props("tabindex=-1")
    skip.props["href"] = f"#{content.html_id}"
    began_as = session.caller

    async def watch() -> None:
        try:
            is_same = await session.identify() == began_as
        except UserError as error:
            is_same = error.status >= 500
        if not is_same:
            # Emptied here, since a browser need not obey: its timers and handlers end with it.
            shell.clear()
            ui.navigate.reload()
            timer.cancel()

    timer = ui.timer(_WATCH_SECONDS, watch, immediate=False)
    return content


def _navigation(session: Session, here: str) -> None:
    section = "/" + here.split("/")[1]
    with box("menu", "nav").props("aria-label=Pages"):
        with link("", "/", "brand").props('aria-label="Matchwire"'):
            box("", "img").props(f'src="{BASE}/static/logo.svg" alt="" width=26 height=26')
            text("Matchwire", "label", "span")
        entries = [entry for entry in sorted(_menu) if session.may(entry.role)]
        first_of_setup = next((entry for entry in entries if entry.order >= 70), None)
        for entry in entries:
            if entry is first_of_setup:
                text("Set-up", "group")
            with link("", entry.path, "entry") as item:
                icon(entry.icon)
                text(entry.title, "label", "span")
            item.props["title"] = entry.title
            if entry.path == section:
                item.props("aria-current=page")
        box("grow")
        button("Glossary", glossary.show, icon="menu_book", kind="entry").props("title=Glossary")
        theme = button("Light or dark", icon="contrast", kind="entry")
        theme.props('title="Light or dark"').on("click", js_handler=_SWITCH_THEME)
        with box("", "form").props(f'method=post action="{BASE}/logout"'):
            button("Log out", icon="logout", kind="entry").props('type=submit title="Log out"')
        with box("who label"):
            text(session.caller.name.replace("MATCHWIRE_API_KEY", "Admin key"), "clip strong")
            text(session.caller.role, "muted")


def _explain(error: Exception) -> None:
    unexpected = "That did not work, and it is not your fault. The log of rules-api has the cause."
    toast(str(error) if isinstance(error, UserError) else unexpected, bad=True)
