"""Editing and deleting one rule or one list, and the settings of all the rules."""

import asyncio
from collections.abc import Callable
from copy import deepcopy

from nicegui import ui

from matchwire.definitions import DefinitionError, dump_yaml, load_yaml, parse
from matchwire.rules import RuleSet
from matchwire_api.studio.dialogs import actions, confirm, dialog
from matchwire_api.studio.mapper.condition_form import ConditionForm
from matchwire_api.studio.mapper.controller import EditorController
from matchwire_api.studio.mapper.preview import show_preview
from matchwire_api.studio.mapper.steps_form import StepsForm, zone_choice
from matchwire_api.studio.mapping import conditions, edits, steps, suggestions
from matchwire_api.studio.mapping.source import as_text
from matchwire_api.studio.mapping.suggestions import PendingSuggestion
from matchwire_api.studio.mapping.view import EditError, Target, View, long_form, short_form
from matchwire_api.studio.mapping.wording import list_words, rule_words, source_words
from matchwire_api.studio.session import UserError
from matchwire_api.studio.widgets import box, choice, counted, field, notice, text

_MODES = {
    "snapshot": "Everything: what a document leaves out is emptied or deleted",
    "patch": "Only what changed: what a document leaves out stays",
}


class _LivePreview:
    """Keeps showing what a form, as it stands, would give for the example."""

    def __init__(self, controller: EditorController, target: Target) -> None:
        self._controller, self._target, self._view = controller, target, controller.view
        self._is_stale = True

    def changed(self) -> None:
        self._is_stale = True

    def end_form(self, window: ui.dialog, write: Callable[[View], None]) -> None:
        def rules() -> View:
            write(view := self._view.copy())
            return view

        async def refresh() -> None:
            if not self._is_stale:
                return
            self._is_stale = False
            try:
                _, result = await asyncio.to_thread(
                    self._controller.editor.preview_rules, rules().rules
                )
            except UserError as error:
                with area.clear():
                    notice(str(error), "warn")
            else:
                with area.clear():
                    if self._view.source:
                        show_preview(result, self._target)

        async def save() -> None:
            label = f"Edit {self._view.label(self._target)}"
            await self._controller.replace(label, rules().rules, self._view)

        area = box("stack tight")
        ui.timer(0.3, refresh)
        actions(window, "Save the rule", save)


def edit(controller: EditorController, target: Target) -> None:
    view = controller.view
    if (block := view.block(target.pointer)) is None:
        raise EditError(f"pair {view.label(Target(target.pointer))} itself first")
    with dialog(view.label(target), wide=controller.can_edit) as window:
        if not controller.can_edit:
            rule = view.rule(target)
            text(list_words(block) if rule is None else rule_words(rule), "code plain")
        elif target.field:
            _field_form(controller, target, window)
        else:
            _list_form(controller, target, window)


def _field_form(controller: EditorController, target: Target, window: ui.dialog) -> None:
    view, preview = controller.view, _LivePreview(controller, target)
    definition, written = view.definition(target), view.rule(target)
    rule = deepcopy(long_form(written or {"value": None}))
    if definition.description:
        text(definition.description, "muted", "p")
    fixed: ui.input | ui.select | None = None
    first = "" if rule.get("value") is None else as_text(rule["value"])
    if "value" not in rule:
        text("Comes from", "", "h3")
        text(source_words(rule), "code plain")
    elif allowed := definition.values or ["true", "false"] * (definition.type == "boolean"):
        fixed = choice("Always this value", list(dict.fromkeys([first, *allowed])), first)
    else:
        fixed = field("Always this value", first).props("autofocus")
    if fixed:
        fixed.on_value_change(preview.changed)
    if rule.get("note"):
        notice(rule["note"])
    if controller.shows_paths:
        text(dump_yaml(written), "code mono")
    text("Steps", "", "h3")
    step_form = StepsForm(view, target, rule.get("steps", []), preview.changed)
    text("Only when", "", "h3")
    when = ConditionForm(rule.get("when"), conditions.subjects(view, target), preview.changed)

    def write(changed: View) -> None:
        made = dict(rule)
        if fixed and fixed.value != first:
            made["value"] = fixed.value if definition.type == "text" else steps.typed(fixed.value)
        elif written is None:
            raise EditError("give it a value")
        edits.put_setting(made, "steps", step_form.read())
        edits.put_setting(made, "when", when.read())
        if lookups := step_form.lookups():
            changed.rules.setdefault("lookups", {}).update(lookups)
        if made != rule:
            edits.put_rule(changed, target, short_form(made))

    preview.end_form(window, write)


def _list_form(controller: EditorController, target: Target, window: ui.dialog) -> None:
    view, preview = controller.view, _LivePreview(controller, target)
    block = view.block(target.pointer) or {}
    text("Comes from", "", "h3")
    text(list_words(block | {"where": None}), "code plain")
    if controller.shows_paths:
        own = {name: part for name, part in block.items() if name not in ("fields", "collections")}
        text(dump_yaml(own), "code mono")
    text("Take only the items where", "", "h3")
    where = ConditionForm(block.get("where"), conditions.subjects(view, target), preview.changed)

    def write(changed: View) -> None:
        edits.put_setting(changed.block(target.pointer) or {}, "where", where.read())

    preview.end_form(window, write)


async def accept(controller: EditorController, accepted: list[PendingSuggestion]) -> None:
    """Asks first where they would set the feed's time zone."""
    if not (suggested := suggestions.new_zone(controller.view, accepted)):
        await controller.accept(accepted)
        return
    with dialog("In which zone are these times?") as window:
        text("The provider's times name no zone. A wrong one moves every kick-off.", "", "p")
        zone = zone_choice("Time zone", suggested)
        actions(window, "Accept in this zone", lambda: controller.accept(accepted, zone.value))
    await window


async def delete(controller: EditorController, target: Target) -> None:
    view, label = controller.view, controller.view.label(target)
    others = edits.dependents(view, target)
    names = ", ".join(map(view.label, others[:6])) + "…" * (len(others) > 6)
    effect = f"{counted(len(others), 'other rule')} cannot stand without it: {names}. " * bool(
        others
    )
    question = f"Delete the rule for {label}?"
    if await confirm(question, f"{effect}You can undo this.", "Delete the rule", danger=True):
        # Otherwise the same rule would be suggested at once.
        controller.editor.ignored |= {one.path for one in [target, *others] if target.field}
        await controller.edit(
            f"Delete the rule for {label}", lambda copy: edits.delete(copy, target)
        )


def settings(controller: EditorController) -> None:
    if (layout := controller.view.block(())) is None:
        raise EditError("make a first rule, and the settings will apply to it")

    def write(view: View) -> None:
        edits.put_setting(view.rules, "zone", zone.value)
        if mode.value != layout.get("mode", "snapshot"):
            own = view.block(()) or {}
            own.pop("unchanged_if", None)
            own["mode"] = mode.value

    with dialog("Settings of this feed") as window:
        unstated = "None: such times go to review"
        zone = zone_choice(
            "Zone of times that name none", controller.view.rules.get("zone"), unstated
        )
        mode = choice("Each document holds", _MODES, layout.get("mode", "snapshot"))
        actions(window, "Save", lambda: controller.edit("Change the settings", write))


def as_yaml(controller: EditorController) -> None:
    view = controller.view

    async def save() -> None:
        try:
            rules = parse(RuleSet, load_yaml(textarea.value or "")).as_written()
        except DefinitionError as error:
            raise EditError(str(error)) from None
        await controller.replace("Edit the YAML", rules, view)

    with dialog("The rules as YAML", wide=True) as window:
        textarea = ui.textarea("Rule set", value=dump_yaml(view.rules) if view.rules else "")
        textarea.props("outlined rows=22 spellcheck=false input-class=mono")
        if controller.can_edit:
            actions(window, "Save", save)
