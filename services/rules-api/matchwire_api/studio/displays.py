"""Larger widgets: a listing, a grid, tabs, a menu and a place to drop a file."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from nicegui import events, ui

from matchwire.formats import MAX_DOCUMENT_BYTES
from matchwire_api.studio.addresses import BASE
from matchwire_api.studio.widgets import Action, Tone, box, button, handler, shown, toast

_MAX_CELL = 300
_DROP = """
<div class="empty">
  <span class="icon" aria-hidden="true">upload_file</span>
  <h2>{{ props.isUploading ? "Reading…" : "Drop a file here" }}</h2>
  <p class="muted">%s</p>
  <button type="button" class="button primary" @click="props.pickFiles">Choose a file</button>
  <span hidden><q-uploader-add-trigger /></span>
</div>"""


class Listing(ui.element, component="listing.js"):
    def __init__(self, label: str, lines: Iterable[tuple[str, str]], follow: bool = True) -> None:
        """Each line has a mark: empty, `new`, `gone` or `fault`."""
        super().__init__()
        self.props.update(label=label, follow=follow, lines=[[shown(t), m] for t, m in lines])


@dataclass(frozen=True)
class Cell:
    value: object
    marked: bool = False
    tone: Tone | None = None
    """Makes it a badge."""
    to: str | None = None
    """Makes it a link to this page."""
    pick: object = None
    """Makes it a button, for which the grid emits `pick` with this."""


class Grid(ui.element, component="grid.js"):
    """A table that is quick with many cells, and that keeps the focus when its rows change."""

    def __init__(
        self, label: str, header: Sequence[str], rows: Iterable[Iterable[object]] = ()
    ) -> None:
        super().__init__()
        self.props.update(label=label, header=list(header))
        self.show(rows)

    def show(self, rows: Iterable[Iterable[object]]) -> None:
        """Each cell is a value or a `Cell`."""
        cells = [[_written(cell) for cell in row] for row in rows]
        if cells != self.props.get("rows"):
            self.props["rows"] = cells


def _written(value: object) -> dict[str, object]:
    cell = value if isinstance(value, Cell) else Cell(value)
    text = shown(cell.value)
    text = text[:_MAX_CELL] + "…" * (len(text) > _MAX_CELL)
    written = {"text": text or "empty" * cell.marked, "marked": cell.marked or None}
    more = {"tone": cell.tone, "href": cell.to and BASE + cell.to, "pick": cell.pick}
    return {name: part for name, part in (written | more).items() if part is not None}


def tabs(labels: dict[str, str], current: str, choose: Callable[[str], object]) -> ui.element:
    """Buttons of which one is pressed."""

    def press(name: str) -> object:
        for other, element in buttons.items():
            element.props["aria-pressed"] = str(other == name).lower()
        return choose(name)

    with box("tabs") as bar:
        buttons = {
            name: button(text, partial(press, name), kind="tab") for name, text in labels.items()
        }
    for name, element in buttons.items():
        element.props["aria-pressed"] = str(name == current).lower()
    return bar


@contextmanager
def menu(label: str) -> Iterator[Callable[[str, Action], ui.menu_item]]:
    """Gives the function that adds an entry."""

    def entry(title: str, action: Action) -> ui.menu_item:
        run = handler(action)
        return ui.menu_item(title, lambda: run()).props("role=menuitem dense")

    with button(label, icon="more_vert", kind="bare"), ui.menu().props("transition-duration=0"):
        yield entry


def file_drop(advice: str, take: Callable[[str, bytes], Awaitable[None]]) -> ui.upload:
    """`advice` is part of a template, so it must be a text of the studio's own."""

    async def receive(upload: events.UploadEventArguments) -> None:
        element.reset()
        await take(upload.file.name, await upload.file.read())

    run = handler(receive)
    too_large = f"Give one file, of at most {MAX_DOCUMENT_BYTES // 2**20} MiB."
    element = ui.upload(
        auto_upload=True,
        max_file_size=MAX_DOCUMENT_BYTES,
        on_upload=lambda upload: run(upload),
        on_rejected=lambda: toast(too_large, bad=True),
    )
    element.on("failed", lambda: toast("The file did not arrive. Try again.", bad=True), [])
    element.add_slot("header", _DROP % advice)
    element.add_slot("list", "<span />")
    return element.classes("drop").props("flat color=transparent")
