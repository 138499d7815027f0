"""Editing and deleting one rule or one list, and the settings of all the rules."""

import asyncio
from collections.abc import Callable
from copy import deepcopy

from nicegui import ui

from matchwire.definitions import DefinitionError, dump_yaml, load_yaml, parse
from matchwire.rules import RuleSet
from matchwire_api.studio.dialogs import actions, confirm, dialog
from matchwire_api.studio.mapper.condition_form import ConditionForm
from matchwire_api.studio.mapper.desk import Desk
from matchwire_api.studio.mapper.steps_form import StepsForm, zone_choice
from matchwire_api.studio.mapper.trial import show_trial
from matchwire_api.studio.mapping import conditions, edits, steps
from matchwire_api.studio.mapping.source import as_text
from matchwire_api.studio.mapping.view import CannotEdit, Target, View, long_form, short_form
from matchwire_api.studio.mapping.wording import list_words, rule_words, source_words
from matchwire_api.studio.session import Refusal
from matchwire_api.studio.widgets import box, choice, counted, field, notice, text

_MODES = {
    "snapshot": "Everything: what a document leaves out is emptied or deleted",
    "patch": "Only what changed: what a document leaves out stays",
}


class _Trial:
    """Keeps showing what a form, as it stands, would give for the example."""

    def __init__(self, desk: Desk, target: Target) -> None:
        self._desk, self._target, self._view = desk, target, desk.view
        self._is_stale = True

    def changed(self) -> None:
        self._is_stale = True

    def end_form(self, window: ui.dialog, write: Callable[[View], None]) -> None:
        def rules() -> View:
            write(view := self._view.copy())
            return view

        async def look() -> None:
            if not self._is_stale:
                return
            self._is_stale = False
            try:
                _, result = await asyncio.to_thread(self._desk.bench.try_out, rules().rules)
            except Refusal as refusal:
                with area.clear():
                    notice(str(refusal), "warn")
            else:
                with area.clear():
                    if self._view.source:
                        show_trial(result, self._target)

        async def save() -> None:
            label = f"Edit {self._view.label(self._target)}"
            await self._desk.replace(label, rules().rules, self._view)

        area = box("stack tight")
        ui.timer(0.3, look)
        actions(window, "Save the rule", save)


def edit(desk: Desk, target: Target) -> None:
    view = desk.view
    if (block := view.block(target.pointer)) is None:
        raise CannotEdit(f"pair {view.label(Target(target.pointer))} itself first")
    with dialog(view.label(target), wide=desk.can_edit) as window:
        if not desk.can_edit:
            rule = view.rule(target)
            text(list_words(block) if rule is None else rule_words(rule), "code plain")
        elif target.field:
            _field_form(desk, target, window)
        else:
            _list_form(desk, target, window)


def _field_form(desk: Desk, target: Target, window: ui.dialog) -> None:
    view, trial = desk.view, _Trial(desk, target)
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
        fixed.on_value_change(trial.changed)
    if rule.get("note"):
        notice(rule["note"])
    if desk.shows_paths:
        text(dump_yaml(written), "code mono")
    text("Steps", "", "h3")
    step_form = StepsForm(view, target, rule.get("steps", []), trial.changed)
    text("Only when", "", "h3")
    when = ConditionForm(rule.get("when"), conditions.subjects(view, target), trial.changed)

    def write(changed: View) -> None:
        made = dict(rule)
        if fixed and fixed.value != first:
            made["value"] = fixed.value if definition.type == "text" else steps.typed(fixed.value)
        elif written is None:
            raise CannotEdit("give it a value")
        edits.put_setting(made, "steps", step_form.read())
        edits.put_setting(made, "when", when.read())
        if lookups := step_form.lookups():
            changed.rules.setdefault("lookups", {}).update(lookups)
        if made != rule:
            edits.put_rule(changed, target, short_form(made))

    trial.end_form(window, write)


def _list_form(desk: Desk, target: Target, window: ui.dialog) -> None:
    view, trial = desk.view, _Trial(desk, target)
    block = view.block(target.pointer) or {}
    text("Comes from", "", "h3")
    text(list_words(block | {"where": None}), "code plain")
    if desk.shows_paths:
        own = {name: part for name, part in block.items() if name not in ("fields", "collections")}
        text(dump_yaml(own), "code mono")
    text("Take only the items where", "", "h3")
    where = ConditionForm(block.get("where"), conditions.subjects(view, target), trial.changed)

    def write(changed: View) -> None:
        edits.put_setting(changed.block(target.pointer) or {}, "where", where.read())

    trial.end_form(window, write)


async def delete(desk: Desk, target: Target) -> None:
    view, label = desk.view, desk.view.label(target)
    others = edits.falling_with(view, target)
    names = ", ".join(map(view.label, others[:6])) + "…" * (len(others) > 6)
    effect = f"{counted(len(others), 'other rule')} cannot stand without it: {names}. " * bool(
        others
    )
    question = f"Delete the rule for {label}?"
    if await confirm(question, f"{effect}You can undo this.", "Delete the rule", danger=True):
        # Otherwise the same rule would be suggested at once.
        desk.bench.ignored |= {one.path for one in [target, *others] if target.field}
        await desk.edit(f"Delete the rule for {label}", lambda copy: edits.delete(copy, target))


def settings(desk: Desk) -> None:
    if (layout := desk.view.block(())) is None:
        raise CannotEdit("make a first rule, and the settings will apply to it")

    def write(view: View) -> None:
        edits.put_setting(view.rules, "zone", zone.value)
        if mode.value != layout.get("mode", "snapshot"):
            own = view.block(()) or {}
            own.pop("unchanged_if", None)
            own["mode"] = mode.value

    with dialog("Settings of this feed") as window:
        unstated = "None: such times go to review"
        zone = zone_choice("Zone of times that name none", desk.view.rules.get("zone"), unstated)
        mode = choice("Each document holds", _MODES, layout.get("mode", "snapshot"))
        actions(window, "Save", lambda: desk.edit("Change the settings", write))


def as_yaml(desk: Desk) -> None:
    view = desk.view

    async def save() -> None:
        try:
            rules = parse(RuleSet, load_yaml(editor.value or "")).as_written()
        except DefinitionError as error:
            raise CannotEdit(str(error)) from None
        await desk.replace("Edit the YAML", rules, view)

    with dialog("The rules as YAML", wide=True) as window:
        editor = ui.textarea("Rule set", value=dump_yaml(view.rules) if view.rules else "")
        editor.props("outlined rows=22 spellcheck=false input-class=mono")
        if desk.can_edit:
            actions(window, "Save", save)
