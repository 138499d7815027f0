"""Turns drafts into the blocks of a rule set, and into results that a person can read."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from matchwire.suggest.drafts import SURE, Draft, ScoredRule, long_rule
from matchwire.suggest.results import Candidate, SuggestedRule, Unmapped

_RUNNERS_UP = 3


class Lookups:
    """Gathers lookups. Two that want one name are merged, or else the second is renamed."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.tables: dict[str, dict[str, Any]] = {}
        self._taken = set(taken)

    def add(self, name: str, table: dict[str, Any]) -> str:
        free, number = name, 1
        while free in self._taken or not _agree(self.tables.get(free, table), table):
            number += 1
            free = f"{name[:45]}_{number}"
        known = self.tables.get(free, table)
        self.tables[free] = table | {"values": known["values"] | table["values"]}
        return free


def _agree(one: dict[str, Any], other: dict[str, Any]) -> bool:
    same = all(one["values"].get(code, new) == new for code, new in other["values"].items())
    return same and one.get("on_miss") == other.get("on_miss")


def _renamed(rule: Any, names: dict[str, str]) -> Any:
    if isinstance(rule, list):
        return [_renamed(part, names) for part in rule]
    if not isinstance(rule, dict):
        return rule
    return {
        key: names.get(part, part) if key == "lookup" else _renamed(part, names)
        for key, part in rule.items()
    }


def _settle_lookups(choice: ScoredRule, lookups: Lookups) -> dict[str, str]:
    reading = choice.reading
    names = {name: lookups.add(name, table) for name, table in reading.lookups.items()}
    reading.rule = _renamed(reading.rule, names)
    reading.lookups = {names[name]: table for name, table in reading.lookups.items()}
    return names


def write_block(draft: Draft, lookups: Lookups) -> dict[str, Any]:
    chosen = {name: draft.choices[name] for name in draft.roles if name in draft.choices}
    names: dict[str, str] = {}
    for choice in chosen.values():
        names |= _settle_lookups(choice, lookups)
    block: dict[str, Any] = {"each": draft.each[0] if len(draft.each) == 1 else draft.each}
    block |= _renamed(draft.settings, names)
    block["fields"] = {name: choice.reading.rule for name, choice in chosen.items()}
    for name, inner in draft.children.items():
        blocks = [write_block(child, lookups) for child in inner]
        block.setdefault("collections", {})[name] = blocks[0] if len(blocks) == 1 else blocks
    return block


def within(draft: Draft) -> Iterator[Draft]:
    yield draft
    for inner in draft.children.values():
        for child in inner:
            yield from within(child)


def candidate(choice: ScoredRule) -> Candidate:
    evidence = "; ".join(choice.reasons)
    evidence = evidence[:1].upper() + evidence[1:] + "."
    reading = choice.reading
    is_key = "key" in long_rule(reading.rule)
    shown = dict.fromkeys(_shown(v) for v in reading.values[:200] if v is not None and not is_key)
    source = choice.column.path if choice.column else ""
    return Candidate(
        source=source,
        rule=reading.rule,
        lookups=reading.lookups,
        confidence=choice.confidence,
        reason=f"{evidence} Check: {choice.doubt}." if choice.doubt else evidence,
        examples=[*shown][:3],
        evidence=evidence,
        doubt=choice.doubt,
    )


def _shown(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else str(value)[:80]


def _runners_up(draft: Draft, name: str, lookups: Lookups) -> list[Candidate]:
    alternatives = draft.alternatives.get(name, [])[:_RUNNERS_UP]
    for alternative in alternatives:
        _settle_lookups(alternative, Lookups(lookups.tables))
    return [candidate(alternative) for alternative in alternatives]


def suggested_rule(draft: Draft, name: str, layout: str, lookups: Lookups) -> SuggestedRule:
    choice = draft.choices[name]
    return SuggestedRule(
        **vars(candidate(choice)),
        target=draft.table.field_path(name),
        sure=choice.score >= SURE and not choice.doubt,
        runners_up=_runners_up(draft, name, lookups),
        layout=layout,
        each=draft.each,
    )


def outcome(
    top: Draft, layout: str, lookups: Lookups
) -> tuple[list[SuggestedRule], list[Unmapped]]:
    drafts = list(within(top))
    rules = [
        suggested_rule(draft, name, layout, lookups)
        for draft in drafts
        for name in draft.table.definition.fields
        if name in draft.choices
    ]
    mapped = {rule.target for rule in rules}
    unmapped: dict[str, Unmapped] = {}
    for draft in drafts:
        for name in draft.table.definition.fields:
            if (target := draft.table.field_path(name)) not in mapped and target not in unmapped:
                unmapped[target] = Unmapped(target, _runners_up(draft, name, lookups), layout)
    return rules, list(unmapped.values())
