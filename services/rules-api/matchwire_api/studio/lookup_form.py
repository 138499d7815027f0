"""A lookup as a form: each of the provider's values, and what it becomes."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from nicegui import ui

from matchwire_api.studio.session import UserError
from matchwire_api.studio.widgets import box, button, choice, counted, field, shown, text

_SHOWN = 30
_UNDECIDED, _NOTHING = "\0undecided", "\0nothing"
_ON_MISS = {
    "review": "Hold it for review",
    "keep": "Keep it as it is",
    "default": "Use a fixed value",
    "drop": "Leave the record out",
}


@dataclass(eq=False)
class _LookupEntry:
    code: str
    value: Any
    is_typed: bool = False
    """Its code was typed in this form, and so is neither stored nor from an example."""


def hiding_words(name: str, lookup: dict[str, Any], global_names: Container[str]) -> str:
    """Empty unless a provider's lookup takes the place of a global one."""
    if name not in global_names or lookup.get("extends_global"):
        return ""
    return f"For this provider, it takes the place of the global lookup “{name}”."


class LookupForm:
    """What is not touched is written back as it was."""

    def __init__(
        self,
        lookup: dict[str, Any],
        allowed: list[str] | None = None,
        seen: Iterable[str] = (),
        changed: Callable[[], None] = lambda: None,
    ) -> None:
        """`seen` are values from an example, which get a row if they have none."""
        self._settings, self._allowed, self._changed = dict(lookup), allowed, changed
        values = lookup.get("values", {})
        self._entries = [_LookupEntry(code, _UNDECIDED) for code in seen if code not in values]
        self._entries += [_LookupEntry(code, value) for code, value in values.items()]
        self._sought = ""
        with box("stack tight lookup"):
            if len(self._entries) > _SHOWN:
                field("Find a value").on_value_change(lambda event: self._find(event.value or ""))
            if any(entry.value == _UNDECIDED for entry in self._entries):
                text(
                    "A value from the example is kept once you say what it becomes.", "muted small"
                )
            self._rows = box("stack tight")
            self._draw()
            with box("line"):
                button("Add a value", self._add, icon="add", kind="quiet small")
            with box("line even"):
                on_miss = choice("Any other value", _ON_MISS, lookup.get("on_miss", "review"))
                on_miss.on_value_change(lambda event: self._set("on_miss", event.value))
                default = self._value(
                    "Fixed value", lookup.get("default"), partial(self._set, "default")
                )
                default.bind_visibility_from(on_miss, "value", value="default")

    def read(self) -> dict[str, Any]:
        """Raises UserError for a row that is half filled in, or that repeats another."""
        values = {}
        for entry in self._entries:
            code = entry.code.strip() if entry.is_typed else entry.code
            if entry.value == _UNDECIDED:
                if entry.is_typed and code:
                    raise UserError(f"say what “{code}” becomes, or remove its row")
            elif entry.is_typed and not code:
                raise UserError("a row has no provider's value; fill it in, or remove the row")
            elif code in values:
                raise UserError(f"“{code}” stands twice in the lookup")
            else:
                values[code] = entry.value
        return self._settings | {"values": values}

    def _set(self, name: str, value: Any) -> None:
        self._settings[name] = None if value == _UNDECIDED else value
        self._changed()

    def _find(self, sought: str) -> None:
        self._sought = sought.casefold()
        self._draw()

    def _add(self) -> None:
        self._entries.append(entry := _LookupEntry("", _UNDECIDED, is_typed=True))
        with self._rows:
            self._row(entry).props("autofocus")

    def _draw(self) -> None:
        found = [e for e in self._entries if self._sought in f"{e.code} {e.value}".casefold()]
        with self._rows.clear():
            for entry in found[:_SHOWN]:
                self._row(entry)
            if found[_SHOWN:]:
                text(f"And {counted(len(found) - _SHOWN, 'other')}, which you can find.", "muted")

    def _row(self, entry: _LookupEntry) -> ui.input:
        def put(name: str, value: Any) -> None:
            setattr(entry, name, value)
            entry.is_typed |= name == "code"
            self._changed()

        def remove() -> None:
            self._entries.remove(entry)
            row.delete()
            self._changed()

        with box("line even") as row:
            code = field("Provider's value", entry.code)
            code.on_value_change(lambda event: put("code", event.value or ""))
            self._value("Becomes", entry.value, partial(put, "value"))
            button("Remove this value", remove, icon="close", kind="bare")
        return code

    def _value(self, label: str, value: Any, put: Callable[[Any], None]) -> ui.element:
        if isinstance(value, dict):
            parts = ", ".join(f"{name}: {shown(part)}" for name, part in value.items())
            return field(label, parts).props("readonly")
        if self._allowed and (value is None or isinstance(value, str)):
            current = _NOTHING if value is None else value
            options = {name: name for name in (*self._allowed, current)}
            options |= {_NOTHING: "(no value)", _UNDECIDED: "(not decided)"}
            chooser = choice(label, options, current)
            return chooser.on_value_change(lambda e: put(None if e.value == _NOTHING else e.value))
        written = str(value).lower() if isinstance(value, bool) else shown(value)
        typed = field(label, "" if value == _UNDECIDED else written)
        return typed.on_value_change(lambda event: put((event.value or "").strip() or None))
