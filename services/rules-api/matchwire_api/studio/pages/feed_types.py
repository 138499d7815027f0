"""Feed types: the standards that data is brought into."""

import re
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import PurePath

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire.feedtypes import FeedType, Table, root_table
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, confirm, dialog
from matchwire_api.studio.displays import Cell, Grid, file_drop
from matchwire_api.studio.frame import page
from matchwire_api.studio.mapping.edits import put_setting
from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.mapping.steps import TYPES
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import (
    badge,
    box,
    button,
    card,
    choice,
    field,
    heading,
    link,
    notice,
    table,
    text,
)


def _name(typed: str) -> str:
    if not re.fullmatch(
        r"[a-z][a-z0-9_]{0,49}", name := "_".join(typed.lower().replace("-", " ").split())
    ):
        raise UserError("a name starts with a letter, and has up to 50 letters, digits and _")
    return name


def _root(kind: JsonObject) -> Table:
    return root_table(FeedType.model_validate(kind["definition"]))


@page("/feed-types", "Feed types", icon="schema", order=80)
async def feed_types(session: Session) -> None:
    def from_example() -> None:
        example: list[bytes] = []

        async def take(filename: str, content: bytes) -> None:
            example[:] = [content]
            name.value = name.value or "_".join(
                re.findall(r"[a-z0-9]+", PurePath(filename).stem.lower())
            )[:20].strip("_")
            taken.text = f"The example is {filename}."

        async def make() -> None:
            if not example:
                raise UserError("give an example first")
            form, files = {"name": _name(name.value)}, {"example": ("example.json", example[0])}
            await session.request("POST", "/api/feed-types/from-example", data=form, files=files)
            ui.navigate.to(path("feed-types", form["name"]))

        with dialog("A feed type from an example") as window:
            name = field("Name").props("autofocus")
            file_drop("A JSON document of the shape that you want all providers' data in.", take)
            taken = notice("", "good")
            actions(window, "Make the feed type", make)

    def row(kind: JsonObject) -> tuple[object, ...]:
        root, state = _root(kind), partial(badge, "needs keys to stream", "warn")
        if kind["partitions"]:
            state = partial(badge, "streams", "good")
        elif kind["awaits_first_use"]:
            state = partial(badge, "starts with its first use")
        return (
            partial(link, kind["name"], path("feed-types", kind["name"]), "strong"),
            root.definition.description,
            sum(len(one.definition.fields) for one in root.walk()),
            state,
        )

    with heading("Feed types", "The standard shapes that every provider's data is brought into."):
        if session.may("editor"):
            button("Make one from an example", from_example, icon="add", kind="primary")
    with card():
        table(("Name", "About", "Fields", "State"), map(row, await session.get("/api/feed-types")))


@page("/feed-types/{name}", "Feed type")
async def feed_type(session: Session, name: str) -> None:
    await _FeedTypeEditor(session, name).build()


class _FeedTypeEditor:
    def __init__(self, session: Session, name: str) -> None:
        self._session, self._url = session, path("api", "feed-types", name)
        self._may_edit = session.may("editor")

    async def build(self) -> None:
        self._kind = await self._session.get(self._url)
        name = self._kind["name"]
        with heading(name, self._kind["definition"].get("description", "")):
            button("Download as YAML", self._download, icon="download")
            link("Map a provider", path("mapping", feed_type=name), "button primary")
        self._area = box("stack")
        self._draw()

    def _draw(self) -> None:
        with self._area.clear():
            if not (self._kind["partitions"] or self._kind["awaits_first_use"]):
                with box("line"):
                    words = "It can transform files. To stream, it and its lists need keys."
                    notice(words, "warn").classes("grow")
                    if self._may_edit:
                        button("Choose keys", self._choose_keys, icon="key")
                        button("Delete", self._delete)
            for one in _root(self._kind).walk():
                self._table(one)

    def _table(self, one: Table) -> None:
        definition, title = one.definition, INSIDE.join(one.path) or one.name
        with card():
            with box("line"):
                text(title, "", "h2")
                text(definition.description if one.path else "", "muted grow")
                if self._may_edit:
                    button(
                        "Add a field",
                        partial(self._edit, one, None),
                        icon="add",
                        kind="quiet small",
                    )
            rows = (
                (
                    Cell(name, pick=name if self._may_edit else None),
                    f"One of {', '.join(own.values)}" if own.values else TYPES[own.type],
                    Cell("key", tone="accent")
                    if name in definition.key
                    else Cell("mandatory", tone="bad")
                    if own.mandatory
                    else "",
                    own.description,
                )
                for name, own in definition.fields.items()
            )
            grid = Grid(title, ("Field", "Type", "Role", "Description"), rows).classes(
                "wrapping fields"
            )
            grid.on("pick", lambda event: self._edit(one, event.args["picked"]))

    async def _save(self, change: Callable[[Callable[[Table], JsonObject]], None]) -> None:
        """`change` gets the way from a table to its part of the definition."""
        written = deepcopy(self._kind["definition"])

        def part_of(one: Table) -> JsonObject:
            part: JsonObject = written
            for name in one.path:
                part = part["collections"][name]
            return part

        change(part_of)
        body = {"definition": written, "version": self._kind["version"]}
        self._kind = await self._session.send("PUT", self._url, **body)
        self._draw()

    def _edit(self, one: Table, name: str | None) -> None:
        def change(part_of: Callable[[Table], JsonObject]) -> None:
            fields = part_of(one)["fields"]
            if not name and _name(new_name.value) in fields:
                raise UserError("there is a field of this name already")
            written = fields.setdefault(name or _name(new_name.value), {})
            written["type"] = kind.value
            put_setting(written, "description", about.value)
            put_setting(written, "mandatory", mandatory.value)

        async def remove(name: str) -> None:
            window.close()
            effect = "That is possible only if no rule fills it, and it has never had a value."
            if await confirm(f"Remove {name}?", effect, "Remove it", danger=True):
                await self._save(lambda part_of: part_of(one)["fields"].pop(name))

        own = one.definition.fields.get(name or "")
        with dialog(name or "Add a field") as window:
            new_name = field("Name").props("autofocus").set_visibility(not name)
            kind = choice("Type", TYPES, own.type if own else "text")
            about = field("Description", own.description if own else "", hint="The mapper shows it")
            mandatory = ui.checkbox("Mandatory", value=bool(own and own.mandatory)).props("dense")
            if name:
                with box("line"):
                    button("Remove this field", partial(remove, name), kind="small")
            actions(window, "Save", partial(self._save, change))

    def _choose_keys(self) -> None:
        def change(part_of: Callable[[Table], JsonObject]) -> None:
            for one, chosen in keys.items():
                part_of(one)["key"] = chosen.value

        with dialog("Choose keys") as window:
            text("A key is the field, or fields, that tell one record from another.", "muted", "p")
            keys = {}
            for one in _root(self._kind).walk():
                names = list(one.definition.fields)
                likely = list(one.definition.key) or ["id"] * ("id" in names)
                keys[one] = choice(INSIDE.join(one.path) or one.name, names, likely, multiple=True)
            actions(window, "Save the keys", partial(self._save, change))

    async def _download(self) -> None:
        answer = await self._session.request("GET", f"{self._url}/definition.yaml")
        ui.download.content(answer.content, f"{self._kind['name']}.yaml")

    async def _delete(self) -> None:
        effect = "Its drafts go with it."
        if await confirm(f"Delete {self._kind['name']}?", effect, "Delete it", danger=True):
            await self._session.send("DELETE", self._url)
            ui.navigate.to("/feed-types")
