"""The mapper's screen: the bar on top, the two trees, and the panel."""

from functools import partial
from typing import Any

import msgspec
from nicegui import events, ui

from matchwire import exact_json
from matchwire_api.studio import publishing
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import confirm, dialog
from matchwire_api.studio.displays import file_drop, menu
from matchwire_api.studio.mapper import rule_dialogs
from matchwire_api.studio.mapper.desk import Desk
from matchwire_api.studio.mapper.pair_dialog import confirm_pair
from matchwire_api.studio.mapper.panel import Panel
from matchwire_api.studio.mapping import edits, rows
from matchwire_api.studio.mapping.view import CannotEdit, Target
from matchwire_api.studio.mapping.workbench import Example, normalised
from matchwire_api.studio.widgets import (
    ago,
    badge,
    box,
    button,
    choice,
    counted,
    link,
    notice,
    table,
    tell,
    text,
)

_FORMATS = "A document from this provider: JSON, XML, CSV or a workbook."
_SHORTCUTS = """(event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    if (event.target.matches("input[type=search], input[type=text]")) return;
    event.preventDefault();
    emit(event.shiftKey);
}"""


class Board(ui.element, component="board.js"):
    pass


class Screen:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._client = desk, ui.context.client
        self._is_loading = True
        with box("mapper") as whole:
            self._bar()
            self._banner = notice("", "accent")
            with box("workspace"):
                self._board = board = Board()
                self._panel = Panel(desk)
        board.props["readonly"] = not desk.can_edit
        board.on("pair", self._pair).on("act", self._act)
        with board.add_slot("source"):
            self._example_name = text("", "muted small clip grow")
            self._change = button("Change example", self._change_example, kind="quiet small")
        with board.add_slot("standard"):
            self._meter = box("line grow end")
        with board.add_slot("vacant"):
            self._vacancy = box("stack")
        if desk.can_edit:
            whole.on("keydown", self._shortcut, js_handler=_SHORTCUTS)
        self._shown_vacancy: object = None
        desk.changed = self._draw
        self._draw()
        ui.timer(0, self._start, once=True)

    async def _start(self) -> None:
        try:
            await self._desk.take_any_example()
        finally:
            self._is_loading = False
        await self._suggest()

    async def _suggest(self) -> None:
        if self._desk.view.source and self._desk.view.block(()) is None:
            self._panel.tab = "offers"
        self._draw()
        await self._desk.suggest()

    def _bar(self) -> None:
        desk = self._desk
        with box("line bar"):
            link("Mapping", "/mapping", "muted")
            text("/", "muted").props("aria-hidden=true")
            text(f"{desk.feed['provider']} · {desk.feed['feed_type']}", "clip", "h1")
            self._state = box("line grow").props("role=status")
            self._layouts = box("line")
            if desk.can_edit:
                self._undo = button("Undo", desk.undo, icon="undo", kind="bare")
                self._redo = button("Redo", desk.redo, icon="redo", kind="bare")
            button("Versions", self._versions, icon="history")
            button("Export", self._export, icon="download")
            if desk.can_edit:
                button("Publish", self._publish, kind="primary")
            with menu("More") as entry:
                entry("Show or hide paths", self._switch_paths)
                entry("The rules as YAML", partial(rule_dialogs.as_yaml, desk))
                if desk.can_edit:
                    entry("Time zone and updates", partial(rule_dialogs.settings, desk))
                    entry("Discard the draft", self._discard)

    def _draw(self) -> None:
        if self._board.is_deleted:
            return
        bench, view = self._desk.bench, self._desk.view
        offers = bench.offers()
        standard = rows.standard_rows(view, bench.result, offers)
        self._board.props.update(standard=standard, source=rows.source_rows(view, standard))
        self._example_name.text = bench.example.name if bench.example else ""
        self._change.set_visibility(bool(bench.example))
        is_new_shape = bool(view.layouts and view.source and view.block(()) is None)
        self._banner.text = is_new_shape * (
            "None of this feed's rules fit this document. What you pair here is added for "
            "documents of its shape, and the other rules stay as they are."
        )
        with self._client:
            self._panel.draw(offers)
            self._draw_state()
            self._draw_meter()
            self._draw_vacancy()

    def _draw_state(self) -> None:
        desk, view = self._desk, self._desk.view
        with self._state.clear():
            if version := desk.feed["version"]:
                badge(f"Version {version} is live", "good")
            if desk.feed["draft"]:
                badge("Draft saved", "accent")
            if not desk.can_edit:
                badge("Read only")
        names = list(dict.fromkeys([*(one["name"] for one in view.layouts), view.layout_name]))
        with self._layouts.clear():
            if names[1:]:
                choice("Layout", names, view.layout_name, on_change=self._go_to).classes("layouts")
        if desk.can_edit:
            for element, name, steps in (
                (self._undo, "Undo", desk.bench.past),
                (self._redo, "Redo", desk.bench.future),
            ):
                title = f"{name}: {steps[-1][0]}" if steps else f"Nothing to {name.lower()}"
                element.props.update(disabled=not steps, title=title)

    def _draw_meter(self) -> None:
        progress = rows.progress(self._desk.view)
        with self._meter.clear():
            if lacking := progress.lacking:
                reveal = partial(self._board.run_method, "reveal", f"t{lacking[0].id}")
                button(f"{len(lacking)} mandatory left", reveal, kind="small left")
            with box("meter").props('role=progressbar aria-label="Fields paired"') as meter:
                box().style(f"width: {100 * progress.paired // max(progress.total, 1)}%")
            meter.props.update({"aria-valuenow": progress.paired, "aria-valuemax": progress.total})
            text(f"{progress.paired} of {progress.total} paired", "muted small clip")

    def _draw_vacancy(self) -> None:
        if self._shown_vacancy == self._is_loading:
            return
        self._shown_vacancy = self._is_loading
        with self._vacancy.clear():
            if self._is_loading:
                text("Looking for an example…", "muted more")
            else:
                file_drop(_FORMATS, self._take_file)
                button("Take a recent live document", self._change_example, kind="quiet")

    async def _take_file(self, name: str, content: bytes) -> None:
        await self._desk.take(Example(name, content))
        await self._suggest()

    async def _change_example(self) -> None:
        async def take(name: str, content: bytes) -> None:
            await self._desk.take(Example(name, content))
            window.close()
            await self._suggest()

        async def take_live(entry: dict[str, Any]) -> None:
            example = await self._desk.live(entry)
            await take(example.name, example.content)

        def row(entry: dict[str, Any]) -> tuple[object, ...]:
            use = partial(button, "Use this one", partial(take_live, entry), kind="small")
            return ago(entry["sent_at"]), entry["status"], counted(entry["read"], "record"), use

        recent = await self._desk.recent()
        with dialog("Choose an example") as window:
            file_drop(_FORMATS, take)
            text("Recent live documents", "", "h3")
            if recent:
                table(("Arrived", "Outcome", "Holds", ""), map(row, recent[:8]))
            else:
                text("None has arrived for this feed yet.", "muted", "p")

    async def _go_to(self, event: events.ValueChangeEventArguments[str]) -> None:
        await self._desk.go_to(event.value)
        await self._suggest()

    async def _pair(self, event: events.GenericEventArguments) -> None:
        source_id, target_id = event.args
        if tree := self._desk.view.source:
            made = await confirm_pair(self._desk, tree.fields[source_id], Target.of(target_id[1:]))
            if made and self._panel.tab == "offers":
                self._panel.tab = "preview"
                self._draw()

    async def _act(self, event: events.GenericEventArguments) -> None:
        desk, what, target = self._desk, event.args[0], Target.of(event.args[1][1:])
        if what == "edit":
            rule_dialogs.edit(desk, target)
        elif what == "delete":
            await rule_dialogs.delete(desk, target)
        elif what == "switch":
            on = desk.view.is_off(target)
            label = f"Switch {'on' if on else 'off'} {desk.view.label(target)}"
            await desk.edit(label, lambda view: edits.switch(view, target, on=on))
        elif offer := next((one for one in desk.bench.offers() if one.target == target), None):
            await (desk.accept([offer]) if what == "accept" else desk.ignore(offer))

    async def _shortcut(self, event: events.GenericEventArguments) -> None:
        await (self._desk.redo() if event.args else self._desk.undo())

    def _switch_paths(self) -> None:
        self._desk.shows_paths = not self._desk.shows_paths
        self._panel.tab = "rules"
        self._draw()

    async def _discard(self) -> None:
        desk = self._desk
        effect = "The rules go back to what is published. You can undo this while you stay here."
        if await confirm("Discard the draft?", effect, "Discard", danger=True):
            await desk.replace(
                "Discard the draft", normalised(desk.feed["rule_set"] or {}), desk.view
            )

    async def _export(self) -> None:
        desk = self._desk
        await desk.session.identify()
        if not (documents := desk.bench.result.documents):
            raise CannotEdit("there is nothing to export until an example gives a result")
        content = exact_json.dumps(documents[0] if len(documents) == 1 else documents)
        name = f"{desk.feed['provider']}-{desk.feed['feed_type']}.json"
        ui.download.content(msgspec.json.format(content), name, "application/json")

    async def _versions(self) -> None:
        desk = self._desk
        await desk.reload()
        await publishing.versions(desk.session, desk.feed, self._published, desk.shows_paths)

    async def _publish(self) -> None:
        desk, view = self._desk, self._desk.view
        if lacking := view.lacking() if view.block(()) is not None or not view.layouts else []:
            self._board.run_method("reveal", f"t{lacking[0].id}")
            names = ", ".join(map(view.label, lacking[:6]))
            raise CannotEdit(f"these mandatory fields need a rule before you can publish: {names}")
        await publishing.publish(desk.session, desk.feed, self._published)

    async def _published(self, made: dict[str, Any]) -> None:
        desk = self._desk
        await desk.reload()
        provider, feed_type = made["provider"], made["feed_type"]
        if made["version"] > 1:
            tell(f"Version {made['version']} is live.")
            return

        async def send() -> None:
            if example := desk.bench.example:
                await desk.keep(example)
            await desk.session.send("POST", f"{desk.url}/example/send")
            ui.navigate.to(path("live", feed_type=feed_type, provider=provider))

        with dialog("Version 1 is live"):
            if not desk.feed["partitions"]:
                text(
                    f"Files can be transformed with it now. To stream, {feed_type} needs keys.",
                    "",
                    "p",
                )
                link("Choose its keys", path("feed-types", feed_type))
                return
            text(f"Whatever {provider} sends now goes through these rules.", "", "p")
            link("See where to send documents", path("feeds", provider, feed_type))
            if desk.bench.example:
                text(
                    "You can send the example as its first document. It is stored like any other.",
                    "muted",
                    "p",
                )
                button("Send the example and watch it in Live", send, icon="send", kind="primary")
