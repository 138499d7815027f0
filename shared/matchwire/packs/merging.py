"""Carries a user's changes to a pack over to its next version: a three-way merge."""

from dataclasses import dataclass
from typing import Any

from matchwire.definitions import parse
from matchwire.rules import RuleSet

_ABSENT: Any = object()
# Half of one rule and half of another would mean something that neither author wrote.
_HOLD_WHOLE_RULES = ("fields", "let", "values")
_WHOLE_RULES = ("each", "order_by", "action", "updated_at")


@dataclass(frozen=True)
class MergedRules:
    rule_set: RuleSet
    conflicts: list[str]
    """The places that both have changed. The user's version stands there."""


def merge_edits(old_pack: RuleSet, edited: RuleSet, new_pack: RuleSet) -> MergedRules:
    """The result may not compile. Raises DefinitionError if it is no rule set at all."""
    versions = [_with_layouts_by_name(one) for one in (old_pack, edited, new_pack)]
    conflicts: list[str] = []
    merged = _merged(versions[0], versions[1], versions[2], (), conflicts)
    merged["layouts"] = list(merged["layouts"].values())
    return MergedRules(parse(RuleSet, merged), conflicts)


def _with_layouts_by_name(rule_set: RuleSet) -> dict[str, Any]:
    written = rule_set.as_written()
    return written | {"layouts": {layout["name"]: layout for layout in written["layouts"]}}


def _merged(old: Any, own: Any, new: Any, place: tuple[str, ...], conflicts: list[str]) -> Any:
    if own in (old, new):
        return new
    if old == new:
        return own
    holder, setting = ("", "", *place)[-2:]
    is_whole = setting in _WHOLE_RULES or holder in _HOLD_WHOLE_RULES
    if not is_whole and isinstance(own, dict) and isinstance(new, dict):
        old = old if isinstance(old, dict) else {}
        parts = {}
        for name in _in_order(own, new):
            was, ours, theirs = (one.get(name, _ABSENT) for one in (old, own, new))
            parts[name] = _merged(was, ours, theirs, (*place, name), conflicts)
        return {name: part for name, part in parts.items() if part is not _ABSENT}
    are_lists = all(isinstance(one, list) for one in (old, own, new))
    if holder == "collections" and are_lists and len(old) == len(own) == len(new):
        return [
            _merged(old[at], own[at], new[at], (*place, str(at)), conflicts)
            for at in range(len(new))
        ]
    conflicts.append(".".join(place))
    return own


def _in_order(own: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """Order matters for layouts and `let`, so each of the user's own follows what it followed."""
    names, at = list(new), 0
    for name in own:
        if name not in names:
            names.insert(at, name)
        at = names.index(name) + 1
    return names
