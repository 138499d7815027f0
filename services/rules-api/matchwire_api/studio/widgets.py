"""The pieces that pages are made of. All of them show what they are given as text."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from typing import Any, Literal

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from matchwire import exact_json
from matchwire_api.studio.addresses import BASE
from matchwire_api.studio.session import UserError

Tone = Literal["", "good", "warn", "bad", "accent"]
Action = Callable[[], Any]

_UNITS = ((86400, "d"), (3600, "h"), (60, "min"), (1, "s"))


def box(classes: str = "", tag: str = "div") -> ui.element:
    """For layout, there are the classes `stack`, `line`, `columns` and `grow`."""
    return ui.element(tag).classes(classes)


def text(content: object, classes: str = "", tag: str = "div") -> TextElement:
    """Classes: `muted`, `small`, `strong`, `mono`, `clip`."""
    return TextElement(tag=tag, text=shown(content)).classes(classes)


def shown(value: object) -> str:
    """Made here, since a browser would round a long number."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict | list):
        value = exact_json.dumps(value).decode()
    written = "" if value is None else format(value, "f" if isinstance(value, Decimal) else "")
    return written.encode(errors="replace").decode()


def icon(name: str, classes: str = "") -> ui.element:
    return text(name, f"icon {classes}", "span").props("aria-hidden=true")


def badge(content: object, tone: Tone = "") -> TextElement:
    return text(content, f"badge {tone}", "span")


def notice(content: str, tone: Tone = "") -> TextElement:
    """Takes no room while it is empty."""
    return text(content, f"notice {tone}").props(f"role={'alert' if tone == 'bad' else 'status'}")


def link(label: object, to: str, classes: str = "") -> TextElement:
    """`to` is a page's path; build it with `addresses.path`."""
    element = text(label, classes, "a")
    element.props["href"] = BASE + to
    return element


async def call(action: Callable[..., Any], *arguments: Any) -> None:
    """Waits for a coroutine only. Elements are awaitable too, and awaiting a dialog opens it."""
    if inspect.iscoroutine(result := action(*arguments)):
        await result


def handler(action: Callable[..., Any]) -> Callable[..., Awaitable[None]]:
    """Lets `action` outlive the element that set it off, and drops a double click's second."""
    client, is_running = ui.context.client, False

    async def run(*arguments: Any) -> None:
        nonlocal is_running
        if is_running:
            return
        is_running = True
        try:
            with client:
                await call(action, *arguments)
        finally:
            is_running = False

    return run


_icon = icon


def button(
    label: str, action: Action | None = None, *, icon: str | None = None, kind: str = ""
) -> ui.element:
    """Kinds: `primary`, `danger`, `quiet`, `small`, and `bare`, which shows only the icon."""
    with box(f"button {kind}", "button").props("type=button") as element:
        if icon:
            _icon(icon)
        if "bare" in kind:
            element.props.update({"aria-label": label, "title": label})
        else:
            text(label, "label", "span")
    if action:
        run = handler(action)
        element.on("click", lambda: run(), [])
    return element


def field(label: str, value: str = "", *, hint: str = "", password: bool = False) -> ui.input:
    element = ui.input(label, value=value, password=password).props("outlined dense stack-label")
    element.props.set_optional("hint", hint or None)
    return element


def choice(
    label: str, options: Sequence[Any] | dict[Any, str], value: Any = None, **more: Any
) -> ui.select:
    listed = options if isinstance(options, dict) else list(options)
    element = ui.select(listed, label=label, value=value, **more)
    return element.props("outlined dense options-dense stack-label")


@contextmanager
def heading(title: object, about: str = "") -> Iterator[None]:
    """A page's top. What is made inside, such as buttons, goes to its right."""
    with box("heading"):
        with box("grow"):
            text(title, "", "h1")
            if about:
                text(about, "muted", "p")
        with box("line"):
            yield


@contextmanager
def card(title: object = "", classes: str = "") -> Iterator[ui.element]:
    with box(f"card stack {classes}", "section") as element:
        if title:
            text(title, "", "h2")
        yield element


def empty(picture: str, title: str, advice: str = "") -> ui.element:
    """Says why there is nothing here, and what to do. Enter it to add a button."""
    with box("empty") as element:
        icon(picture)
        text(title, "", "h2")
        text(advice, "muted", "p")
    return element


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> ui.element:
    """A cell is a value, or a function that makes its content. Keep to a few hundred rows."""
    with box("table").props("tabindex=0") as element, box("", "table"):
        with box("", "thead"), box("", "tr"):
            for name in header:
                text(name, "", "th" if name else "td")
        with box("", "tbody"):
            for row in rows:
                with box("", "tr"):
                    for cell in row:
                        if callable(cell):
                            with box("", "td"):
                                cell()
                        else:
                            text(cell, "", "td")
    return element


def toast(message: str, *, bad: bool = False) -> None:
    ui.notify(
        shown(message),
        position="bottom",
        multi_line=False,
        classes="toast bad" if bad else "toast",
        timeout=9000 if bad else 2500,
    )


async def auto_refresh(
    load: Callable[[], Awaitable[Any]], draw: Callable[[Any], Any], seconds: float = 3
) -> Callable[[], Awaitable[None]]:
    """Draws what `load` gives, and again whenever that differs. Returns the refresh function."""
    area = box("stack")
    drawn: object = area

    async def refresh() -> None:
        nonlocal drawn
        if (found := await load()) != drawn:
            drawn = found
            with area.clear():
                draw(found)

    await poll(seconds, refresh)
    return refresh


async def poll(seconds: float, refresh: Callable[[], Awaitable[None]]) -> None:
    """Refreshes now, and then periodically. While that fails, the page says so."""
    outage = notice("", "warn").classes("outage")

    async def refresh_again() -> None:
        try:
            await refresh()
            outage.text = ""
        except UserError as error:
            outage.text = f"This may be out of date. {error}"

    await refresh()
    ui.timer(seconds, refresh_again, immediate=False)


def ago(timestamp: str | None) -> str:
    if not timestamp:
        return "never"
    seconds = (datetime.now(UTC) - datetime.fromisoformat(timestamp)).total_seconds()
    return "just now" if seconds < 60 else f"{duration(seconds)} ago"


def duration(seconds: float) -> str:
    return next((f"{int(seconds // n)} {unit}" for n, unit in _UNITS if seconds >= n), "0 s")


def format_time(timestamp: str | None, zone: tzinfo = UTC) -> str:
    if not timestamp:
        return ""
    return f"{datetime.fromisoformat(timestamp).astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"


def counted(number: int, thing: str, things: str = "") -> str:
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"
