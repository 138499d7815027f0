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
from matchwire_api.studio.mapper.controller import EditorController
from matchwire_api.studio.mapper.pair_dialog import confirm_pair
from matchwire_api.studio.mapper.panel import Panel
from matchwire_api.studio.mapper.preview import held_words
from matchwire_api.studio.mapping import edits, rows
from matchwire_api.studio.mapping.editor import Example, normalised
from matchwire_api.studio.mapping.view import EditError, Target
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
    text,
    toast,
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
    def __init__(self, controller: EditorController) -> None:
        self._controller, self._client = controller, ui.context.client
        self._is_loading = True
        with box("mapper") as whole:
            self._bar()
            self._banner = notice("", "accent")
            with box("workspace"):
                self._board = board = Board()
                self._panel = Panel(controller)
        board.props["readonly"] = not controller.can_edit
        board.on("pair", self._pair).on("act", self._act)
        with board.add_slot("source"):
            self._example_name = text("", "muted small clip grow")
            self._change = button("Change example", self._change_example, kind="quiet small")
        with board.add_slot("standard"):
            self._meter = box("line grow end")
        with board.add_slot("placeholder"):
            self._empty_state = box("stack")
        if controller.can_edit:
            whole.on("keydown", self._shortcut, js_handler=_SHORTCUTS)
        self._shown_loading: object = None
        controller.changed = self._draw
        self._draw()
        ui.timer(0, self._start, once=True)

    async def _start(self) -> None:
        try:
            await self._controller.take_any_example()
        finally:
            self._is_loading = False
        await self._suggest()

    async def _suggest(self) -> None:
        if self._controller.view.source and self._controller.view.block(()) is None:
            self._panel.tab = "suggestions"
        self._draw()
        await self._controller.suggest()

    def _bar(self) -> None:
        controller = self._controller
        with box("line bar"):
            link("Mapping", "/mapping", "muted")
            text("/", "muted").props("aria-hidden=true")
            text(f"{controller.feed['provider']} · {controller.feed['feed_type']}", "clip", "h1")
            self._state = box("line grow").props("role=status")
            self._layouts = box("line")
            if controller.can_edit:
                self._undo = button("Undo", controller.undo, icon="undo", kind="bare")
                self._redo = button("Redo", controller.redo, icon="redo", kind="bare")
            button("Versions", self._versions, icon="history")
            button("Export", self._export, icon="download")
            if controller.can_edit:
                button("Publish", self._publish, kind="primary")
            with menu("More") as entry:
                entry("Show or hide paths", self._switch_paths)
                entry("The rules as YAML", partial(rule_dialogs.as_yaml, controller))
                if controller.can_edit:
                    entry("Time zone and updates", partial(rule_dialogs.settings, controller))
                    entry("Discard the draft", self._discard)

    def _draw(self) -> None:
        if self._board.is_deleted:
            return
        editor, view = self._controller.editor, self._controller.view
        pending = editor.pending()
        standard = rows.standard_rows(view, editor.result, pending)
        self._board.props.update(standard=standard, source=rows.source_rows(view, standard))
        self._example_name.text = editor.example.name if editor.example else ""
        self._change.set_visibility(bool(editor.example))
        is_new_shape = bool(view.layouts and view.source and view.block(()) is None)
        self._banner.text = is_new_shape * (
            "None of this feed's rules fit this document. What you pair here is added for "
            "documents of its shape, and the other rules stay as they are."
        )
        with self._client:
            self._panel.draw(pending)
            self._draw_state()
            self._draw_meter()
            self._draw_empty_state()

    def _draw_state(self) -> None:
        controller, view = self._controller, self._controller.view
        with self._state.clear():
            if version := controller.feed["version"]:
                badge(f"Version {version} is live", "good")
            if controller.feed["draft"]:
                badge("Draft saved", "accent")
            if not controller.can_edit:
                badge("Read only")
        names = list(dict.fromkeys([*(one["name"] for one in view.layouts), view.layout_name]))
        with self._layouts.clear():
            if names[1:]:
                choice("Layout", names, view.layout_name, on_change=self._go_to).classes("layouts")
        if controller.can_edit:
            for element, name, steps in (
                (self._undo, "Undo", controller.editor.past),
                (self._redo, "Redo", controller.editor.future),
            ):
                title = f"{name}: {steps[-1][0]}" if steps else f"Nothing to {name.lower()}"
                element.props.update(disabled=not steps, title=title)

    def _draw_meter(self) -> None:
        progress = rows.progress(self._controller.view)
        with self._meter.clear():
            if missing := progress.missing:
                reveal = partial(self._board.run_method, "reveal", f"t{missing[0].id}")
                button(f"{len(missing)} mandatory left", reveal, kind="small left")
            with box("meter").props('role=progressbar aria-label="Fields paired"') as meter:
                box().style(f"width: {100 * progress.paired // max(progress.total, 1)}%")
            meter.props.update({"aria-valuenow": progress.paired, "aria-valuemax": progress.total})
            text(f"{progress.paired} of {progress.total} paired", "muted small clip")

    def _draw_empty_state(self) -> None:
        if self._shown_loading == self._is_loading:
            return
        self._shown_loading = self._is_loading
        with self._empty_state.clear():
            if self._is_loading:
                text("Looking for an example…", "muted more")
            else:
                file_drop(_FORMATS, self._take_file)
                button("Take a recent live document", self._change_example, kind="quiet")

    async def _take_file(self, name: str, content: bytes) -> None:
        await self._controller.take(Example(name, content))
        await self._suggest()

    async def _change_example(self) -> None:
        async def take(name: str, content: bytes) -> None:
            await self._controller.take(Example(name, content))
            window.close()
            await self._suggest()

        async def take_live(entry: dict[str, Any]) -> None:
            example = await self._controller.live(entry)
            await take(example.name, example.content)

        def row(entry: dict[str, Any]) -> tuple[object, ...]:
            use = partial(button, "Use this one", partial(take_live, entry), kind="small")
            return ago(entry["sent_at"]), entry["status"], counted(entry["read"], "record"), use

        recent = await self._controller.recent()
        with dialog("Choose an example") as window:
            file_drop(_FORMATS, take)
            text("Recent live documents", "", "h3")
            if recent:
                table(("Arrived", "Outcome", "Holds", ""), map(row, recent[:8]))
            else:
                text("None has arrived for this feed yet.", "muted", "p")

    async def _go_to(self, event: events.ValueChangeEventArguments[str]) -> None:
        await self._controller.go_to(event.value)
        await self._suggest()

    async def _pair(self, event: events.GenericEventArguments) -> None:
        source_id, target_id = event.args
        if tree := self._controller.view.source:
            made = await confirm_pair(
                self._controller, tree.fields[source_id], Target.of(target_id[1:])
            )
            if made and self._panel.tab == "suggestions":
                self._panel.tab = "preview"
                self._draw()

    async def _act(self, event: events.GenericEventArguments) -> None:
        controller, what, target = self._controller, event.args[0], Target.of(event.args[1][1:])
        if what == "edit":
            rule_dialogs.edit(controller, target)
        elif what == "delete":
            await rule_dialogs.delete(controller, target)
        elif what == "switch":
            on = controller.view.is_off(target)
            label = f"Switch {'on' if on else 'off'} {controller.view.label(target)}"
            await controller.edit(label, lambda view: edits.switch(view, target, on=on))
        elif suggestion := next(
            (one for one in controller.editor.pending() if one.target == target), None
        ):
            await (
                rule_dialogs.accept(controller, [suggestion])
                if what == "accept"
                else controller.ignore(suggestion)
            )

    async def _shortcut(self, event: events.GenericEventArguments) -> None:
        await (self._controller.redo() if event.args else self._controller.undo())

    def _switch_paths(self) -> None:
        self._controller.shows_paths = not self._controller.shows_paths
        self._panel.tab = "rules"
        self._draw()

    async def _discard(self) -> None:
        controller = self._controller
        effect = "The rules go back to what is published. You can undo this while you stay here."
        if await confirm("Discard the draft?", effect, "Discard", danger=True):
            await controller.replace(
                "Discard the draft", normalised(controller.feed["rule_set"] or {}), controller.view
            )

    async def _export(self) -> None:
        controller = self._controller
        await controller.session.identify()
        if not (documents := controller.editor.result.documents):
            raise EditError("there is nothing to export until an example gives a result")
        content = exact_json.dumps(documents[0] if len(documents) == 1 else documents)
        name = f"{controller.feed['provider']}-{controller.feed['feed_type']}.json"
        ui.download.content(msgspec.json.format(content), name, "application/json")
        if held := held_words(controller.editor.result):
            toast(f"The export is incomplete. {held}", bad=True)

    async def _versions(self) -> None:
        controller = self._controller
        await controller.reload()
        await publishing.versions(
            controller.session, controller.feed, self._published, controller.shows_paths
        )

    async def _publish(self) -> None:
        controller, view = self._controller, self._controller.view
        if missing := view.missing() if view.block(()) is not None or not view.layouts else []:
            self._board.run_method("reveal", f"t{missing[0].id}")
            names = ", ".join(map(view.label, missing[:6]))
            raise EditError(f"these mandatory fields need a rule before you can publish: {names}")
        held = held_words(controller.editor.result)
        await publishing.publish(controller.session, controller.feed, self._published, warning=held)

    async def _published(self, made: dict[str, Any]) -> None:
        controller = self._controller
        await controller.reload()
        provider, feed_type = made["provider"], made["feed_type"]
        if made["version"] > 1:
            toast(f"Version {made['version']} is live.")
            return

        async def send() -> None:
            if example := controller.editor.example:
                await controller.keep(example)
            await controller.session.send("POST", f"{controller.url}/example/send")
            ui.navigate.to(path("live", feed_type, provider=provider))

        with dialog("Version 1 is live"):
            if not controller.feed["partitions"]:
                text(
                    f"Files can be transformed with it now. To stream, {feed_type} needs keys.",
                    "",
                    "p",
                )
                link("Choose its keys", path("feed-types", feed_type))
                return
            text(f"Whatever {provider} sends now goes through these rules.", "", "p")
            link("See where to send documents", path("feeds", provider, feed_type))
            if controller.editor.example:
                text(
                    "You can send the example as its first document. It is stored like any other.",
                    "muted",
                    "p",
                )
                button("Send the example and watch it in Live", send, icon="send", kind="primary")
