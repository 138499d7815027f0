"""How two rule sets differ, in plain words."""

from collections.abc import Iterator
from typing import Any

from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.mapping.view import RuleData
from matchwire_api.studio.mapping.wording import (
    condition_words,
    list_words,
    rule_words,
    value_words,
)

_Described = tuple[Any, str]
"""What is written, and its words."""

_DESCRIBED_APART = (
    "name",
    "each",
    "where",
    "fields",
    "collections",
    "layouts",
    "lookups",
    "switched_off",
)
_SETTINGS = {
    "zone": "Time zone",
    "format": "File format",
    "read": "How files are read",
    "when": "Applies to documents where",
    "mode": "Each document is a",
    "nulls": "Texts that mean empty",
    "let": "Shared values",
    "updated_at": "The provider's time of change",
    "checks": "Checks",
    "messages": "Heartbeats and patches",
    "heartbeat_seconds": "Seconds of silence before suspending",
}


def differences(old: RuleData, new: RuleData) -> list[tuple[str, str, str]]:
    """What differs, with how it was and how it is."""
    names = {layout["name"] for rules in (old, new) for layout in rules.get("layouts", ())}
    before, after = (dict(_entries(rules, len(names) > 1)) for rules in (old, new))
    found = []
    for place in after | before:
        (was, was_words), (now, now_words) = (e.get(place, ((), "")) for e in (before, after))
        if was != now:
            found.append((place, was_words, now_words + " (changed)" * (was_words == now_words)))
    return found


def _entries(rules: RuleData, name_layouts: bool) -> Iterator[tuple[str, _Described]]:
    yield from _settings(rules, "")
    for layout in rules.get("layouts", ()):
        yield from _block(layout, f"{layout['name']}: " * name_layouts)
    for path in rules.get("switched_off", ()):
        yield f"Output of {path.replace('.', INSIDE)}", (True, "switched off")
    for name, lookup in rules.get("lookups", {}).items():
        yield from _settings({n: v for n, v in lookup.items() if n != "values"}, f"Lookup {name}: ")
        for code, value in lookup.get("values", {}).items():
            yield f"Lookup {name}: “{code}”", (value, value_words(value))


def _settings(settings: RuleData, start: str) -> Iterator[tuple[str, _Described]]:
    for name, value in settings.items():
        if name not in _DESCRIBED_APART:
            words = "set" if isinstance(value, dict | list) else value_words(value)
            label = _SETTINGS.get(name) or name.replace("_", " ").capitalize()
            yield f"{start}{label}", (value, condition_words(value) if name == "when" else words)


def _block(block: RuleData, start: str) -> Iterator[tuple[str, _Described]]:
    own = block.get("each"), block.get("where")
    yield start.removesuffix(INSIDE).removesuffix(": ") or "Records", (own, list_words(block))
    yield from _settings(block, start)
    for name, rule in block.get("fields", {}).items():
        yield start + name, (rule, rule_words(rule))
    for name, lists in block.get("collections", {}).items():
        for number, inner in enumerate(lists, 1):
            yield from _block(inner, f"{start}{name}{f' ({number})' * (number > 1)}{INSIDE}")
