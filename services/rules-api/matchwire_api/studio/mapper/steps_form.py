"""A rule's steps as a form."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from zoneinfo import available_timezones

from nicegui import ui

from matchwire_api.studio.lookup_form import LookupForm, hiding_words
from matchwire_api.studio.mapping import edits, steps
from matchwire_api.studio.mapping.source import as_text
from matchwire_api.studio.mapping.steps import DATE_FORMATS, KINDS, WrittenStep
from matchwire_api.studio.mapping.view import RuleData, Target, View
from matchwire_api.studio.widgets import box, button, choice, field, notice, text

_SEEN = 40


def zone_choice(label: str, zone: str | None, unstated: str = "") -> ui.select:
    """`unstated` is what no zone means, where that is a choice."""
    names = ["UTC", *sorted(available_timezones()), *filter(None, [zone])]
    options = ({"": unstated} if unstated else {}) | {name: name for name in names}
    return choice(label, options, zone or "", with_input=True)


@dataclass(eq=False)
class _StepRow:
    element: ui.element
    read: Callable[[], WrittenStep]
    lookup: LookupForm | None = None


class StepsForm:
    """A setting that is not touched is written back as it was."""

    def __init__(
        self, view: View, target: Target, written: list[WrittenStep], changed: Callable[[], None]
    ) -> None:
        self._view, self._target, self._changed = view, target, changed
        self._rows: list[_StepRow] = []
        self._area = box("stack tight")
        for step in written:
            self._add(step)
        adder = choice("Add a step", {name: kind.label for name, kind in KINDS.items()})

        def add() -> None:
            if name := adder.value:
                adder.value = None
                self._add(
                    {"lookup": self._new_name()} if name == "lookup" else steps.new_step(name)
                )
                changed()

        adder.on_value_change(add)

    def read(self) -> list[WrittenStep]:
        return [row.read() for row in self._rows]

    def lookups(self) -> RuleData:
        return {self._name(row): row.lookup.read() for row in self._rows if row.lookup}

    @staticmethod
    def _name(row: _StepRow) -> str:
        step = row.read()
        assert isinstance(step, dict)
        return str(step["lookup"])

    def _new_name(self) -> str:
        view, own = self._view, [self._name(row) for row in self._rows if row.lookup]
        taken = {*view.rules.get("lookups", ()), *view.shared.lookups, *own}
        return edits.free_name(
            self._target.path.replace(".", "_")[-45:].lstrip("_0123456789"), taken
        )

    def _add(self, step: WrittenStep) -> None:
        name = steps.kind_of(step)
        with self._area, box("stack tight step") as element:
            row = _StepRow(element, lambda: step)
            with box("line"):
                text(KINDS[name].label, "strong grow")
                button(
                    "Do this step earlier",
                    partial(self._raise, row),
                    icon="arrow_upward",
                    kind="bare",
                )
                button("Remove this step", partial(self._remove, row), icon="close", kind="bare")
            if isinstance(step, dict):
                if name == "lookup":
                    self._lookup(row, step[name])
                else:
                    setting = self._setting(name, step[name])
                    row.read = lambda: {name: setting()}
        self._rows.append(row)

    def _raise(self, row: _StepRow) -> None:
        position = max(0, self._rows.index(row) - 1)
        self._rows.remove(row)
        self._rows.insert(position, row)
        row.element.move(target_index=position)
        self._changed()

    def _remove(self, row: _StepRow) -> None:
        self._rows.remove(row)
        row.element.delete()
        self._changed()

    def _lookup(self, row: _StepRow, name: str) -> None:
        def show(chosen: str) -> None:
            row.read, row.lookup = lambda: {"lookup": chosen}, None
            with area.clear():
                self._lookup_values(row, chosen)

        own, shared = self._view.rules.get("lookups", {}), self._view.shared.lookups
        options = {one: f"{one} (global)" for one in shared} | {one: one for one in own}
        new = self._new_name() if name in options else name
        chooser = choice("Lookup", {new: f"A new one: {new}"} | options, name)
        self._watched(chooser.on_value_change(lambda event: show(event.value)))
        area = box("stack tight")
        show(name)

    def _lookup_values(self, row: _StepRow, name: str) -> None:
        view, target = self._view, self._target
        own = view.rules.get("lookups", {}).get(name)
        if own is None and name in view.shared.lookups:
            text(f"All providers share the lookup “{name}”. Change it under Lookups.", "muted")
            return
        notice(hiding_words(name, own or {}, view.shared.lookups), "warn")
        sources = view.sources(view.rule(target) or {"value": None}, target.pointer)
        is_first = not self._rows or self._rows[0] is row
        has_seen = len(sources) == 1 and is_first and not (own or {}).get("extends_global")
        seen = [as_text(value) for value in sources[0].distinct[:_SEEN]] if has_seen else []
        row.lookup = LookupForm(own or {}, view.definition(target).values, seen, self._changed)

    def _setting(self, name: str, setting: Any) -> Callable[[], Any]:
        kind = KINDS[name]
        if name == "date":
            return self._date(setting)
        if name == "replace":
            with box("line even"):
                pattern = self._watched(field("Regular expression", setting["pattern"]))
                by = self._watched(field("Replace with", setting.get("with", "")))
            return lambda: _with(setting | {"pattern": pattern.value}, "with", by.value)
        if kind.form == "choice":
            chosen = self._watched(
                choice(kind.asks, {setting: str(setting)} | kind.choices, setting)
            )
            return lambda: chosen.value
        typed = self._watched(field(kind.asks, first := steps.setting_text(name, setting)))
        return lambda: setting if typed.value == first else steps.setting_from(name, typed.value)

    def _date(self, setting: RuleData) -> Callable[[], Any]:
        formats = setting.get("format", [])
        options = DATE_FORMATS | {one: DATE_FORMATS.get(one, one) for one in formats}
        with box("line even"):
            chosen = choice(
                "Written like",
                options,
                formats,
                multiple=True,
                new_value_mode="add-unique",
                key_generator=str,
            )
            zone = zone_choice("Time zone", setting.get("zone"), "The feed's")
        self._watched(chosen), self._watched(zone)
        return lambda: _with(_with(setting, "format", chosen.value), "zone", zone.value)

    def _watched(self, element: Any) -> Any:
        return element.on_value_change(self._changed)


def _with(settings: RuleData, name: str, value: Any) -> RuleData:
    if (settings.get(name) or None) == (value or None):
        return settings
    edits.put_setting(changed := dict(settings), name, value)
    return changed
