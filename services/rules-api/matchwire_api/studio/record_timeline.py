"""The changes to one provider's record, and for one field where each value came from."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, tzinfo
from typing import Any

from nicegui import events, ui

from matchwire.exact_json import JsonObject
from matchwire.feedtypes import FeedType, Table, root_table
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import dialog
from matchwire_api.studio.displays import Cell, Grid
from matchwire_api.studio.mapping.source import INSIDE, as_text
from matchwire_api.studio.mapping.wording import rule_words
from matchwire_api.studio.match_tables import NamesById, names_in, summary_of
from matchwire_api.studio.paged_list import PagedList
from matchwire_api.studio.records import records_in
from matchwire_api.studio.session import Session
from matchwire_api.studio.widgets import badge, box, button, field, format_time, shown, text

_MOMENTS, _VALUES, _LISTED_ADDITIONS = 40, 30, 4

_TimelineRow = tuple[object, object, object]
"""What has changed, from what and to what."""


async def root_of(session: Session, feed_type: str) -> Table:
    found = await session.get(path("api", "feed-types", feed_type))
    return root_table(FeedType.model_validate(found["definition"]))


def field_cell(table: Table, key: list[Any], name: str, label: object) -> Cell:
    """A grid that has it emits the `pick` that `RecordTimeline.show_lineage` takes."""
    pick = None if label in (None, "") else [table.field_path(name), *map(as_text, key)]
    return Cell(label, pick=pick)


class RecordTimeline:
    def __init__(
        self, session: Session, root: Table, provider: str, key: list[str], zone: tzinfo = UTC
    ) -> None:
        self._session, self._root, self._key, self._zone = session, root, key, zone
        self._url = path("api", "data", root.name, provider)
        self._tables = {table.name: table for table in root.walk()}
        self._pages, self._moments = PagedList(session, _MOMENTS), list[JsonObject]()
        self._names: NamesById = {}
        self._changed_at: str | None = None
        self._filter = field("Filter the changes").props("debounce=200 clearable")
        self._filter.on_value_change(self._draw)
        self._grid = Grid("Timeline", ("When", "What", "Was", "Now"))
        self._grid.classes("wrapping").on("pick", self.show_lineage)
        self._pages.more_button(self._load, "Show earlier changes")

    async def refresh(self) -> list[tuple[Table, list[Any], JsonObject]] | None:
        """The document's records if it has changed since the last call, and otherwise None."""
        stored = await self._session.get(f"{self._url}/document", key=self._key)
        if stored["changed_at"] == self._changed_at:
            return None
        records = list(records_in(self._root, [stored["document"]]))
        self._names = names_in(row for _, _, row in records)
        await self._load()
        self._changed_at = stored["changed_at"]
        return records

    async def _load(self) -> None:
        self._moments = await self._pages.load(f"{self._url}/timeline", key=self._key)
        self._draw()

    def _draw(self) -> None:
        words, rows = (self._filter.value or "").casefold().split(), []
        for moment in self._moments:
            found = self._rows(moment["changes"], summarize=not words)
            at = format_time(moment["at"], self._zone)[5:]
            fitting = (row for row in found if all(word in _text_of(row) for word in words))
            rows += [(at * (number == 0), *row) for number, row in enumerate(fitting)]
        self._grid.show(rows)

    def _rows(self, changes: list[JsonObject], *, summarize: bool) -> Iterator[_TimelineRow]:
        changes = [change for change in changes if change["table"] in self._tables]
        added = Counter(change["table"] for change in changes if change["op"] == "c")
        counted = {name for name in added if summarize and added[name] > _LISTED_ADDITIONS}
        for name in sorted(counted):
            yield self._tables[name].path[-1], "", f"{added[name]} added"
        for change in changes:
            table, row = self._tables[change["table"]], change["after"] or change["before"]
            what, own_key = INSIDE.join(table.path), change["key"][len(table.parent_key) :]
            summary = summary_of(row, self._names) or " ".join(own_key)
            if change["op"] == "u":
                start = f"{what} ({summary}){INSIDE}" if what else ""
                for name in change["changed"]:
                    cell = field_cell(table, change["key"], name, start + name)
                    yield cell, change["before"][name], row[name]
            elif change["op"] == "d":
                yield what or table.name, summary, Cell("removed", tone="bad")
            elif table.name not in counted:
                yield what or table.name, "", Cell(summary if what else "first seen", tone="good")

    async def show_lineage(self, event: events.GenericEventArguments) -> None:
        name, *key = event.args["picked"]
        pages, url = PagedList(self._session, _VALUES), f"{self._url}/lineage"

        def draw(values: list[JsonObject]) -> None:
            with area.clear():
                for value in values:
                    self._origin(value)

        async def reload() -> None:
            draw(await pages.load(url, key=key, field=name))

        first = await pages.load(url, key=key, field=name)
        with dialog(f"History of {name.replace('.', INSIDE)}", wide=True):
            area = box("stack")
            pages.more_button(reload, "Show earlier values")
        draw(first)

    def _origin(self, one: JsonObject) -> None:
        async def download() -> None:
            url = path("api", "documents", one["document_id"], "content")
            answer = await self._session.request("GET", url)
            ui.download.content(answer.content, one["document_id"])

        with box("stack tight entry-card"):
            with box("line"):
                text("empty" if one["value"] is None else one["value"], "", "h2")
                if not one["valid_to"]:
                    badge("now", "good")
                text(f"from {format_time(one['valid_from'], self._zone)}", "muted small grow right")
            rule = rule_words(one["rule"]) if one["rule"] else "no rule"
            text(f"{'Global rule' if one['is_global'] else 'Rule'}: {rule}", "from")
            with box("line"):
                text(
                    f"Rules version {one['rules_version']}, layout {one['layout']}",
                    "muted small grow",
                )
                button("Download its document", download, icon="download", kind="quiet small")
            with box("", "details"):
                text("Place in the document", "small", "summary")
                text("\n".join(one["source_paths"] or [one["record_path"]]), "code mono")


def _text_of(row: _TimelineRow) -> str:
    cells = (cell.value if isinstance(cell, Cell) else cell for cell in row)
    return " ".join(map(shown, cells)).casefold()
