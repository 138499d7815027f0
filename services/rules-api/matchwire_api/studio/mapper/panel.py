"""The panel beside the trees: the preview, the suggestions, and the list of rules."""

from functools import partial
from itertools import islice

from nicegui import ui

from matchwire.feedtypes import Table
from matchwire_api.studio.displays import Cell, Grid, Listing, tabs
from matchwire_api.studio.mapper import rule_dialogs
from matchwire_api.studio.mapper.controller import EditorController
from matchwire_api.studio.mapper.preview import held_words
from matchwire_api.studio.mapping.previewing import PreviewResult, is_changed
from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.mapping.suggestions import PendingSuggestion
from matchwire_api.studio.mapping.view import Target
from matchwire_api.studio.mapping.wording import list_words, rule_words
from matchwire_api.studio.outline import json_lines
from matchwire_api.studio.widgets import badge, box, button, counted, empty, notice, text

_ROWS, _LINES, _SUGGESTIONS, _RULES = 30, 1500, 60, 150
_SCROLL_TO_CHANGE = """requestAnimationFrame(() => requestAnimationFrame(() =>
    document.querySelector(".panel mark")?.scrollIntoView({block: "nearest"})))"""


class Panel:
    def __init__(self, controller: EditorController) -> None:
        self._controller = controller
        self.tab, self._form = "preview", "tables"
        self._pending: list[PendingSuggestion] = []
        with box("pane panel", "section").props('aria-label="Preview, suggestions and rules"'):
            self._bar = box("line head")
            self._body = box("stack body").props("tabindex=0")

    def draw(self, pending: list[PendingSuggestion]) -> None:
        self._pending = pending
        count = f" ({len(pending)})" if pending else ""
        labels = {"preview": "Preview", "suggestions": f"Suggestions{count}", "rules": "Rules"}
        with self._bar.clear():
            tabs(labels, self.tab, self._show).classes("grow")
        self._show(self.tab)

    def _show(self, tab: str) -> None:
        self.tab = tab
        with self._body.clear():
            {"preview": self._preview, "suggestions": self._suggestions, "rules": self._rules}[
                tab
            ]()

    def _preview(self) -> None:
        controller, result = self._controller, self._controller.editor.result
        if result.fault:
            notice(f"The rules cannot run: {result.fault}", "bad")
            return
        notice(held_words(result, controller.shows_paths), "warn")
        if not result.documents:
            advice = "Pair a field, or accept a suggestion, and the result shows here at once."
            if not controller.view.source:
                advice = "Give an example document, and you see here what the rules make of it."
            empty("table_view", "Nothing to show yet", advice)
            return

        def show(form: str) -> None:
            self._form = form
            with area.clear():
                if form == "json":
                    _as_json(controller.editor.before, result)
                else:
                    for table in controller.view.root.walk():
                        self._table(table)
                    ui.run_javascript(_SCROLL_TO_CHANGE)

        with box("line"):
            tabs({"tables": "Tables", "json": "JSON"}, self._form, show).classes("small")
            if controller.editor.past and controller.editor.before is not result:
                text("Marked: what your last edit changed", "muted small grow right")
        area = box("stack")
        show(self._form)

    def _table(self, table: Table) -> None:
        view, before, after = (
            self._controller.view,
            self._controller.editor.before,
            self._controller.editor.result,
        )
        path, title = ".".join(table.path), INSIDE.join(table.path) or view.label(Target())
        if not (rows := after.rows.get(path)):
            return
        numbers = range(min(len(rows), _ROWS))
        marks = {
            name: [is_changed(before, after, path, number, name) for number in numbers]
            for name in table.definition.fields
        }
        ruled = {target.path for target in view.paired() if not view.is_off(target)}
        names = [
            name
            for name, marked in marks.items()
            if table.field_path(name) in ruled
            or any(marked)
            or any(row[name] is not None for row in rows[:_ROWS])
        ]
        with box("stack tight"):
            with box("line"):
                text(title, "", "h3")
                first = f"first {_ROWS} of " * (len(rows) > _ROWS)
                text(first + counted(len(rows), "record"), "muted small")
            if len(rows) == 1:
                cells = ([name, Cell(rows[0][name], marks[name][0])] for name in names)
                Grid(title, ("Field", "Value"), cells)
            elif names:
                Grid(
                    title, names, ([Cell(rows[n][f], marks[f][n]) for f in names] for n in numbers)
                )

    def _suggestions(self) -> None:
        controller, pending = self._controller, self._pending
        if not pending:
            if controller.is_suggesting:
                empty("auto_awesome", "Looking for pairs…", "You can start by hand meanwhile.")
            else:
                advice = (
                    "Pair the remaining fields by hand."
                    if controller.view.source
                    else "They need an example."
                )
                empty("auto_awesome", "No suggestions", controller.no_suggestions or advice)
            return
        if controller.can_edit and (
            sure := [suggestion for suggestion in pending if suggestion.is_sure]
        ):
            label = f"Accept the {len(sure)} sure ones" if sure[1:] else "Accept the sure one"
            button(label, partial(self._accept_all, sure), icon="done_all", kind="primary")
        missing = {target.path for target in controller.view.missing()}
        for suggestion in sorted(pending, key=lambda one: one.target.path not in missing)[
            :_SUGGESTIONS
        ]:
            self._suggestion(suggestion, suggestion.target.path in missing)
        if pending[_SUGGESTIONS:]:
            text(f"{len(pending) - _SUGGESTIONS} more follow once these are decided.", "muted", "p")

    async def _accept_all(self, sure: list[PendingSuggestion]) -> None:
        await rule_dialogs.accept(self._controller, sure)
        if not self._controller.view.missing():
            self.tab = "preview"
            self.draw(self._pending)

    def _suggestion(self, suggestion: PendingSuggestion, is_needed: bool) -> None:
        controller, label = self._controller, self._controller.view.label(suggestion.target)
        with box("stack tight entry-card").props("role=group") as card:
            with box("line"):
                text(label, "clip", "h3")
                badge(*(("sure", "good") if suggestion.is_sure else ("check it", "warn")))
                if is_needed:
                    badge("mandatory", "bad")
            text(f"From {suggestion.words}", "from")
            if suggestion.examples:
                text(f"Gives {', '.join(suggestion.examples)}", "small clip")
            text(suggestion.evidence, "muted small")
            for doubt in suggestion.doubts:
                text(f"Check: {doubt}.", "doubt small")
            if controller.can_edit:
                with box("line"):
                    button(
                        "Accept",
                        partial(rule_dialogs.accept, controller, [suggestion]),
                        kind="small",
                    )
                    button("Ignore", partial(controller.ignore, suggestion), kind="small quiet")
        card.props["aria-label"] = f"Suggestion for {label}"

    def _rules(self) -> None:
        controller, view = self._controller, self._controller.view
        paired = list(view.paired())
        targets = [
            target
            for pointer in view.pointers()
            for target in (Target(pointer), *(one for one in paired if one.pointer == pointer))
        ]
        if not targets:
            empty("rule", "No rules yet", "Each pair that you make is listed here.")
        with box("rule-list"):
            for target in targets[:_RULES]:
                block, rule = view.block(target.pointer) or {}, view.rule(target)
                with box("line" if target.field else "line whole"):
                    with box("grow"):
                        text(label := view.label(target), "strong")
                        text(list_words(block) if rule is None else rule_words(rule), "muted small")
                        if controller.shows_paths:
                            text(rule or block.get("each", ["@"]), "mono")
                    if controller.can_edit:
                        button(
                            f"Edit {label}",
                            partial(rule_dialogs.edit, controller, target),
                            icon="edit",
                            kind="bare",
                        )
                        button(
                            f"Delete {label}",
                            partial(rule_dialogs.delete, controller, target),
                            icon="delete",
                            kind="bare",
                        )
        if targets[_RULES:]:
            text(f"The standard's tree has {len(targets) - _RULES} more.", "muted", "p")


def _as_json(before: PreviewResult, after: PreviewResult) -> None:
    def lines(result: PreviewResult) -> list[tuple[object, str]]:
        documents = result.documents[0] if len(result.documents) == 1 else result.documents
        return list(islice(json_lines(documents), _LINES))

    known = {(place, line.removesuffix(",")) for place, line in lines(before)}
    shown = [
        (line, "" if (place, line.removesuffix(",")) in known else "new")
        for place, line in lines(after)
    ]
    Listing("The result as JSON", shown).classes("tall")
    if len(shown) == _LINES:
        text("Export it to see the rest.", "muted", "p")
