"""A suggestion as YAML, with each rule's confidence and reason in a comment above it."""

import textwrap
from collections.abc import Iterator
from typing import Any

import yaml

from matchwire.definitions import dump_yaml
from matchwire.suggest.results import Candidate, Suggestion


def as_yaml(suggestion: Suggestion) -> str:
    written = suggestion.rule_set.as_written()
    layouts, lookups = written.pop("layouts"), written.pop("lookups", None)
    lines = [*_comment("Suggested rules. Check those that are not marked as sure.")]
    lines += [line for note in suggestion.notes for line in _comment(note)]
    lines += [*_settings(written), "layouts:"]
    for layout in layouts:
        lines += _as_item(_block(layout, "", layout["name"], suggestion))
    text = "\n".join(lines) + "\n"
    return text + (dump_yaml({"lookups": lookups}) if lookups else "")


def _comment(text: str) -> list[str]:
    """A sample's own text must not end the comment."""
    plain = "".join(character if character.isprintable() else " " for character in text)
    return ["# " + line for line in textwrap.wrap(plain, 86, break_on_hyphens=False)]


def _settings(settings: dict[str, Any]) -> Iterator[str]:
    for name, value in settings.items():
        value = value[0] if name == "each" and len(value) == 1 else value
        style = None if isinstance(value, dict | list) else False
        text = yaml.safe_dump(
            {name: value}, sort_keys=False, allow_unicode=True, default_flow_style=style, width=200
        )
        yield from text.removesuffix("\n").split("\n")


def _indented(lines: list[str]) -> list[str]:
    return ["  " + line for line in lines]


def _as_item(lines: list[str]) -> list[str]:
    return _indented(["- " + lines[0], *_indented(lines[1:])])


def _others(label: str, candidates: list[Candidate]) -> str:
    named = [f"{one.source} ({one.confidence:.0%})" for one in candidates if one.source]
    return f" {label}: {', '.join(named)}." if named else ""


def _block(block: dict[str, Any], prefix: str, layout: str, suggestion: Suggestion) -> list[str]:
    own = {name: value for name, value in block.items() if name not in ("fields", "collections")}
    order = ("name", "format", "read", "when")
    own = {name: own[name] for name in (*order, *own) if name in own}
    lines = [*_settings(own), "fields:" if block["fields"] else "fields: {}"]
    rules = {
        rule.target: rule
        for rule in suggestion.rules
        if (rule.layout, rule.each) == (layout, block["each"])
    }
    for name, written in block["fields"].items():
        if rule := rules.get(prefix + name):
            verdict = f"{'Sure' if rule.sure else 'Not sure'}, {rule.confidence:.0%}."
            lines += _indented(_comment(f"{verdict} {rule.reason}{_others('Or', rule.runners_up)}"))
        lines += _indented([*_settings({name: written})])
    lacking = {
        name: field.candidates
        for field in suggestion.unmapped
        if field.layout == layout
        and "." not in (name := field.target.removeprefix(prefix))
        and field.target.startswith(prefix)
    }
    for name, candidates in lacking.items():
        if candidates:
            lines += _indented(_comment(f"Not mapped: {name}.{_others('Candidates', candidates)}"))
    if empty := [name for name, candidates in lacking.items() if not candidates]:
        lines += _indented(_comment(f"Nothing found for: {', '.join(empty)}."))
    for number, (name, inner) in enumerate(block.get("collections", {}).items()):
        lines += ["collections:"] * (number == 0) + [f"  {name}:"]
        for one in inner:
            lines += _indented(_as_item(_block(one, f"{prefix}{name}.", layout, suggestion)))
    return lines
