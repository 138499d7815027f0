"""Proposes how a feed's rules should change when its documents have."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from matchwire.definitions import parse
from matchwire.rules import Bundle, Mapper, RuleSet
from matchwire.rules.inputs import source_paths
from matchwire.rules.records import Items
from matchwire.rules.rule_model import Rule
from matchwire.suggest.drafts import long_rule
from matchwire.suggest.results import SuggestedRule, Suggestion
from matchwire.suggest.suggester import NO_EVIDENCE, Evidence, suggest


@dataclass(frozen=True)
class Repair:
    rule_set: RuleSet
    """The old rules with the changes. Old layouts and old sources stay."""
    rules: list[SuggestedRule]
    """The rules that are new, each with its reason."""
    notes: list[str]


@dataclass
class _Result:
    layout: str | None
    filled: set[str]
    refused: set[str]


def repair(bundle: Bundle, document: bytes, evidence: Evidence = NO_EVIDENCE) -> Repair | None:
    """Rules under which the document maps again, or None if there is nothing to propose.

    A field that has lost its source gets a second one. A document that no layout fits gets a
    layout of its own. Raises CannotSuggest.
    """
    old = bundle.rule_set
    fresh = suggest([document], bundle.feed_type, replace(evidence, previous=old))
    before = _run(bundle, old, document)
    written, new = old.as_written(), fresh.rule_set.as_written()
    if before.layout is None:
        rules = fresh.rules
        written["layouts"].append(new["layouts"][0] | {"name": _free_name(old)})
    else:
        layout = next(one for one in written["layouts"] if one["name"] == before.layout)
        rules = _repair_layout(layout, fresh, before, _run(bundle, fresh.rule_set, document))
    if not rules:
        return None
    used = {name for rule in rules for name in rule.lookups}
    if used:
        written["lookups"] = written.get("lookups", {}) | {n: new["lookups"][n] for n in used}
    if "zone" in new:
        written.setdefault("zone", new["zone"])
    repaired = parse(RuleSet, written)
    after = _run(bundle, repaired, document)
    return Repair(repaired, rules, fresh.notes) if after.filled > before.filled else None


def _free_name(rule_set: RuleSet) -> str:
    taken = {layout.name for layout in rule_set.layouts}
    return next(name for n in range(2, 99) if (name := f"version_{n}") not in taken)


def _run(bundle: Bundle, rule_set: RuleSet, document: bytes) -> _Result:
    mapped = Mapper(bundle.model_copy(update={"rule_set": rule_set})).map(document)
    refused = {problem.field for problem in mapped.problems if problem.field}
    result = _Result(mapped.layout, set(), refused)

    def note(items: Items, prefix: str) -> None:
        for record in items.records:
            result.filled.update(prefix + n for n, v in record.values.items() if v is not None)
            for name, inner in record.collections.items():
                note(inner, f"{prefix}{name}.")

    note(mapped.roots, "")
    return result


def _repair_layout(
    layout: dict[str, Any], fresh: Suggestion, before: _Result, now: _Result
) -> list[SuggestedRule]:
    """Edits the layout, and gives the rules that it took."""
    new = fresh.rule_set.as_written()["layouts"][0]
    if not _same_list(layout.get("each", ["@"]), new["each"]):
        return []
    lost = [rule for rule in fresh.rules if rule.target in now.filled - before.filled]
    taken = _repair_fields(layout, "", lost, before)
    for name, blocks in layout.get("collections", {}).items():
        prefix = f"{name}."
        own = [rule for rule in lost if rule.target.startswith(prefix)]
        same = [
            (block, [r for r in own if _same_list(block.get("each", ["@"]), r.each)])
            for block in blocks
        ]
        for block, rules in same:
            taken += _repair_fields(block, prefix, rules, before)
        is_gone = not any(target.startswith(prefix) for target in before.filled)
        if own and is_gone and not any(rules for _, rules in same):
            blocks += new["collections"][name]
            taken += [rule for rule in fresh.rules if rule.target.startswith(prefix)]
    return taken


def _same_list(ours: Sequence[Any], theirs: Sequence[Any]) -> bool:
    def plain(path: Any) -> str:
        return str(path).removeprefix("$").replace("[*]", "").replace(".*", "").strip(".@")

    return bool(set(map(plain, ours)) & set(map(plain, theirs)))


def _repair_fields(
    block: dict[str, Any], prefix: str, rules: list[SuggestedRule], before: _Result
) -> list[SuggestedRule]:
    fields, taken = block.get("fields", {}), []
    for rule in rules:
        name = rule.target.removeprefix(prefix)
        needs = set(re.findall(r"\$record\.(\w+)", str(rule.rule)))
        if name not in fields or not rule.source or not needs <= fields.keys():
            continue
        old = fields[name]
        if rule.source not in source_paths(Rule.model_validate(long_rule(old))):
            # Wrapped, so that a `when` of the old rule cannot end the search.
            kept = {"first": [old]} if "when" in long_rule(old) else old
            fields[name] = {"first": [kept, rule.rule]}
        elif rule.target in before.refused:
            fields[name] = rule.rule
        else:
            # A rule that still finds its source and gives nothing means to give nothing.
            continue
        taken.append(rule)
    return taken
