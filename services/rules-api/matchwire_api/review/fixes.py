"""What Accept changes in a rule set, which a person may have edited since the item opened."""

from dataclasses import dataclass
from typing import Any, Literal

from matchwire.definitions import DefinitionError, load_yaml, parse
from matchwire.rules import Bundle, Mapper, Meta, Problem, RuleSet
from matchwire.rules.fixes import Fix, apply_fix, propose
from matchwire.rules.records import Key, records_in


class RuleFix(Fix):
    """Its value is a path, or a whole rule as JSON. The value `null` adds no rule."""

    kind: Literal["rule"]  # type: ignore[assignment]
    pointer: str
    """The list whose rule it is, as in `fixtures/lineups/1`."""


@dataclass(frozen=True)
class ItemDocument:
    """The first document that had an item's cause."""

    content: bytes
    meta: Meta


def fix_for(problem: Problem, bundle: Bundle) -> Fix | None:
    """None too where the rules have their own answer by now, which a proposal must not replace."""
    fix = propose(problem, bundle)
    return None if not fix or _is_answered(fix, bundle) else fix


def _is_answered(fix: Fix, bundle: Bundle) -> bool:
    if fix.kind == "lookup":
        lookup = bundle.lookups().get(fix.lookup or "")
        return bool(lookup and fix.source in lookup.values)
    corrected = bundle.rule_set.corrections.get(fix.field or "", {})
    return fix.kind == "correction" and fix.source in corrected


def fixed(bundle: Bundle, fix: Fix, sample: ItemDocument | None = None) -> Bundle:
    """Raises DefinitionError. Give the sample if the rules are not those that raised the item."""
    if _is_answered(fix, bundle):
        return bundle
    if isinstance(fix, RuleFix):
        rule_set = _with_rule(bundle, fix)
    else:
        rule_set = apply_fix(bundle.rule_set, fix, bundle)
    changed = bundle.model_copy(update={"rule_set": rule_set})
    if sample:
        # A rename hides the new name from rules that a person has pointed at it meanwhile.
        before, after = (_values(each, sample) for each in (bundle, changed))
        if not before.items() <= after.items():
            return bundle
    return changed


def check_rename(bundle: Bundle, fix: Fix, sample: ItemDocument) -> None:
    """Raises DefinitionError for a new path from which the item's document gives no value."""
    if _values(fixed(bundle, fix), sample).items() <= _values(bundle, sample).items():
        raise DefinitionError(f"the item's document has no value for the rules at {fix.value}")


def _with_rule(bundle: Bundle, fix: RuleFix) -> RuleSet:
    text, written = (fix.value or "").strip(), bundle.rule_set.as_written()
    if not text:
        raise DefinitionError("this fix needs a value; give a path, or null")
    fields, name = _block(written, fix.pointer).setdefault("fields", {}), _last(fix.field)
    if name in fields:
        written["unwatched"] = list(dict.fromkeys([*bundle.rule_set.unwatched, fix.source]))
    if text != "null":
        rule = load_yaml(text) if text.startswith("{") else text
        # The old rule stays, for a re-run of the documents from before.
        fields[name] = {"first": [rule, fields[name]]} if name in fields else rule
    rule_set = parse(RuleSet, written)
    Mapper(bundle.model_copy(update={"rule_set": rule_set}))
    return rule_set


def _block(written: dict[str, Any], pointer: str) -> dict[str, Any]:
    layout, *steps = pointer.split("/")
    try:
        block: dict[str, Any] = {each["name"]: each for each in written["layouts"]}[layout]
        for collection, number in zip(steps[::2], steps[1::2], strict=True):
            block = block["collections"][collection][int(number)]
    except LookupError:
        raise DefinitionError(f"the rules no longer have the list {pointer}") from None
    return block


def _last(field: str | None) -> str:
    return (field or "").rpartition(".")[2]


def _values(bundle: Bundle, sample: ItemDocument) -> dict[tuple[str, Key], object]:
    return {
        (record.origin.table.field_path(name), key): value
        for key, record in records_in(Mapper(bundle).map(sample.content, sample.meta).roots)
        for name, value in record.values.items()
        if value is not None
    }
