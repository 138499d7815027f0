"""The change to a rule set that settles a problem: what Accept proposes and applies."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any, Literal

from pydantic import BaseModel

from matchwire.definitions import DefinitionError, load_yaml, parse
from matchwire.feedtypes import FieldDefinition, root_table
from matchwire.rules.casts import field_cast, to_text
from matchwire.rules.dates import stated_zone
from matchwire.rules.mapper import Mapper
from matchwire.rules.model import Bundle, RuleSet
from matchwire.rules.problems import InvalidValueError, Problem, shown
from matchwire.rules.renames import parse_member_path, path_text
from matchwire.rules.step_model import Lookup

_REALLY_CLOSE = 0.88
_NULL = "null"


class Fix(BaseModel):
    kind: Literal["lookup", "rename", "correction", "gone"]
    description: str
    source: str
    """The provider's value, or the path that the rules read."""
    value: str | None = None
    """What is proposed; a person may put another in its place. `gone` needs none."""
    choices: list[str] = []
    """The values allowed, where the target is an enumeration."""
    field: str | None = None
    lookup: str | None = None

    @property
    def needs_value(self) -> bool:
        return self.kind != "gone"


def propose(problem: Problem, bundle: Bundle) -> Fix | None:
    if problem.cause == "drift":
        return _for_drift(problem)
    if problem.value is None or "\0" in problem.value:
        return None
    if problem.cause == "unknown_lookup_value":
        return _lookup_entry(problem, problem.value, bundle)
    if problem.cause in ("bad_value", "failed_check"):
        return _correction(problem, problem.value, bundle)
    return None


def apply_fix(rule_set: RuleSet, fix: Fix, bundle: Bundle) -> RuleSet:
    """The rule set with the fix in it, sure to compile. `bundle` gives all but the rule set."""
    bundle, value = bundle.model_copy(update={"rule_set": rule_set}), (fix.value or "").strip()
    if fix.needs_value and not value:
        wanted = f"one of {', '.join(fix.choices)}" if fix.choices else "one"
        raise DefinitionError(f"this fix needs a value; give {wanted}")
    written = rule_set.as_written()
    match fix.kind:
        case "lookup":
            _add_entry(written, fix, value, bundle)
        case "correction":
            corrections = written.setdefault("corrections", {}).setdefault(fix.field, {})
            corrections[fix.source] = _corrected(fix, value, bundle)
        case "rename":
            if not value.startswith("$"):
                value = path_text((*parse_member_path(fix.source)[:-1], value))
            _add(written.setdefault("renamed", {}).setdefault(fix.source, []), value)
        case "gone":
            _add(written.setdefault("unwatched", []), fix.source)
    fixed = parse(RuleSet, written)
    Mapper(bundle.model_copy(update={"rule_set": fixed}))
    return fixed


def _add(texts: list[str], text: str) -> None:
    if text not in texts:
        texts.append(text)


def _for_drift(problem: Problem) -> Fix | None:
    path, field = problem.source_path, problem.field
    if path is None or problem.kind == "new_field":
        return None
    if problem.kind == "renamed":
        text = f"Where {path} is missing, read it from its new path"
        return Fix(
            kind="rename", description=text, source=path, value=problem.renamed_to, field=field
        )
    if problem.kind == "vanished":
        text = f"Confirm that {path} is gone, so that {field} becomes empty"
    else:
        text = f"Take {path} in its new type, and map it with the rules as they are"
    return Fix(kind="gone", description=text, source=path, field=field)


def _fields(bundle: Bundle) -> dict[str, tuple[FieldDefinition, bool]]:
    """Each field's definition, and whether it is part of a key."""
    return {
        table.field_path(name): (definition, name in table.definition.key)
        for table in root_table(bundle.feed_type).walk()
        for name, definition in table.definition.fields.items()
    }


def _lookup_entry(problem: Problem, unknown: str, bundle: Bundle) -> Fix | None:
    if (lookup := bundle.lookups().get(problem.lookup or "")) is None:
        return None
    entries = _entries(lookup, problem.field, bundle)
    known = {
        old: choice
        for choice, entry in entries.items()
        for old, new in lookup.values.items()
        if new == entry
    }
    return Fix(
        kind="lookup",
        description=f'Add {shown(unknown)} to the lookup "{problem.lookup}"',
        source=unknown,
        value=_closest(unknown, known | {c: c for c in entries}) or _other(list(entries)),
        choices=list(entries),
        field=problem.field,
        lookup=problem.lookup,
    )


def _entries(lookup: Lookup, field: str | None, bundle: Bundle) -> dict[str, Any]:
    """What a person can choose, and the entry that each choice makes. Empty if any will do."""
    enumerations = {name: d.values for name, (d, _) in _fields(bundle).items() if d.values}
    given = [new for new in lookup.values.values() if new is not None]
    groups = [new for new in given if isinstance(new, dict)]
    # Through `let`, a lookup also fails fields other than the one that it fills.
    for name in sorted(enumerations, key=lambda name: name != field):
        allowed = enumerations[name]
        if (given or name == field) and all(new in allowed for new in given):
            return {choice: choice for choice in allowed}
        for member in dict.fromkeys(member for group in groups for member in group):
            if all(group.get(member) in allowed for group in groups):
                return {choice: _shared(groups, member, choice) for choice in allowed}
    if groups:
        return dict(lookup.values)  # The new value then means the same as the chosen one.
    return {str(new): new for new in given} if field in enumerations else {}


def _shared(groups: list[dict[str, Any]], member: str, choice: str) -> dict[str, Any]:
    """What all entries with this choice have in common."""
    alike = [group for group in groups if group[member] == choice] or [{member: choice}]
    return {k: v for k, v in alike[0].items() if all(group.get(k) == v for group in alike)}


def _other(choices: list[str]) -> str | None:
    return "other" if "other" in choices else None


def _closest(value: str, meanings: Mapping[str, str]) -> str | None:
    """The one meaning whose spelling differs from the value by no more than a slip."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text[:200].casefold())

    def likeness(text: str) -> float:
        # "unfinished" is not nearly "finished", nor code 1014 nearly 1015.
        if text[:3] != wanted[:3] or re.findall(r"\d", text) != re.findall(r"\d", wanted):
            return 0
        return SequenceMatcher(None, wanted, text).ratio()

    wanted = letters(value)
    scores = [(likeness(letters(text)), meaning) for text, meaning in meanings.items()]
    best = max((score for score, _ in scores), default=0)
    found = {meaning for score, meaning in scores if score == best}
    return found.pop() if wanted and best >= _REALLY_CLOSE and len(found) == 1 else None


def _add_entry(written: dict[str, Any], fix: Fix, value: str, bundle: Bundle) -> None:
    if (lookup := bundle.lookups().get(fix.lookup or "")) is None:
        raise DefinitionError(f'the rules no longer have the lookup "{fix.lookup}"')
    entry: Any = value
    if entries := _entries(lookup, fix.field, bundle):
        if value not in entries:
            raise DefinitionError(
                f"{shown(value)} is not allowed; give one of {', '.join(entries)}"
            )
        entry = entries[value]
    elif value == _NULL:
        entry = None
    elif kinds := {type(new) for new in lookup.values.values() if new is not None}:
        entry = value if str in kinds else load_yaml(value)
        if str not in kinds and type(entry) not in ({bool} if kinds == {bool} else {int, float}):
            wanted = "true or false" if kinds == {bool} else "a number"
            raise DefinitionError(f"{shown(value)} is not allowed; give {wanted}")
    own = written.setdefault("lookups", {})
    if fix.lookup not in own:
        own[fix.lookup] = {"extends_global": True}
    own[fix.lookup].setdefault("values", {})[fix.source] = entry


def _correction(problem: Problem, bad: str, bundle: Bundle) -> Fix | None:
    definition, is_key = _fields(bundle).get(problem.field or "", (None, False))
    # Checks come after a record has its key.
    if definition is None or (is_key and problem.cause == "failed_check"):
        return None
    choices = definition.values or []
    return Fix(
        kind="correction",
        description=f"From now on, store another value where {problem.field} is {shown(bad)}",
        source=bad,
        value=_closest(bad, {choice: choice for choice in choices}) or _other(choices),
        choices=choices,
        field=problem.field,
    )


def _corrected(fix: Fix, value: str, bundle: Bundle) -> Any:
    mapper = Mapper(bundle)
    table, name = mapper.plan.field(fix.field or "")
    definition, is_key = _fields(bundle)[table.field_path(name)]
    if value == _NULL and not (is_key or definition.mandatory):
        return None
    try:
        corrected = field_cast(definition, stated_zone(bundle.rule_set.zone), is_key=is_key)(value)
    except InvalidValueError as refusal:
        raise DefinitionError(f"{fix.field}: {refusal.reason}") from None
    if failure := mapper.checks.value_failure(table, name, corrected):
        raise DefinitionError(f"{fix.field}: {failure.reason}")
    return to_text(corrected) if definition.type == "decimal" else corrected
