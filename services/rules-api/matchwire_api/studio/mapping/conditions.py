"""Conditions as a form: tests on fields, of which all or any must hold."""

import re
from dataclasses import dataclass, field

from matchwire.definitions import DefinitionError
from matchwire.rules.paths import (
    Constant,
    Expression,
    Operation,
    Path,
    parse_condition,
    parse_path,
)
from matchwire.suggest.trees import below, literal
from matchwire_api.studio.mapping.source import as_text, way
from matchwire_api.studio.mapping.view import EditError, Target, View
from matchwire_api.studio.mapping.wording import not_null, path_words

TESTS = {
    "==": "is",
    "!=": "is not",
    ">": "is more than",
    "<": "is less than",
    ">=": "is at least",
    "<=": "is at most",
    "filled": "has a value",
    "blank": "has no value",
}
_MAX_SUBJECTS = 400


@dataclass(frozen=True)
class ConditionSubject:
    """Something that a test can be about."""

    words: str
    kind: str
    """`number`, `boolean`, `text`, or `either` where the format has only text."""
    examples: list[str]


@dataclass
class ConditionTest:
    __test__ = False

    subject: str
    operator: str = "=="
    value: str = ""


@dataclass
class ConditionFields:
    tests: list[ConditionTest] = field(default_factory=list)
    joiner: str = "&&"


def subjects(view: View, target: Target) -> dict[str, ConditionSubject]:
    """By path: the single values of the block's item, and the record's other fields."""
    found = {}
    for anchor in view.anchors(target.pointer)[:1]:
        assert view.source
        for node in anchor.walk():
            down, path = way(anchor, node)[1], "@"
            if node.holds_values and not any(step.is_list for step in down):
                for step in down:
                    path = step.step_from(path)
                kind = "number" if node.is_numeric else "text" if view.source.is_typed else "either"
                if node.distinct and all(isinstance(value, bool) for value in node.distinct):
                    kind = "boolean"
                examples = [as_text(value) for value in node.distinct[:30]]
                found[path] = ConditionSubject(path_words(path), kind, examples)
    found = dict(list(found.items())[:_MAX_SUBJECTS])
    kinds = {"integer": "number", "decimal": "number", "boolean": "boolean", "text": "text"}
    for other in view.paired() if target.field else ():
        definition, path = view.definition(other), below("$record", other.field or "")
        if other.pointer == target.pointer and other != target and definition.type in kinds:
            found[path] = ConditionSubject(
                path_words(path), kinds[definition.type], definition.values or []
            )
    return found


def read(text: str | None, known: dict[str, ConditionSubject]) -> ConditionFields | None:
    """None for a condition that the form could not write back with the same meaning."""
    if not text:
        return ConditionFields()
    try:
        expression = parse_condition(text)
        joiner = "||" if isinstance(expression, Operation) and expression.name == "||" else "&&"
        by_path = {parse_path(path): path for path in known}
        parts = _parts(expression, joiner)
        tests = [test for part in parts if (test := _test(part, by_path))]
        written = [parse_condition(_written(test, known[test.subject])) for test in tests]
    except (DefinitionError, EditError):
        return None
    return ConditionFields(tests, joiner) if written == parts else None


def write(form: ConditionFields, known: dict[str, ConditionSubject]) -> str | None:
    tests = (_written(test, known[test.subject]) for test in form.tests)
    return f" {form.joiner} ".join(tests) or None


def _filled(expression: Expression) -> Path | None:
    match expression:
        case Operation("&&", (Path() as path, other)) if other == not_null(path):
            return path
    return None


def _parts(expression: Expression, joiner: str) -> list[Expression]:
    if isinstance(expression, Operation) and expression.name == joiner and not _filled(expression):
        return [part for operand in expression.operands for part in _parts(operand, joiner)]
    return [expression]


def _test(expression: Expression, by_path: dict[Path, str]) -> ConditionTest | None:
    match expression:
        case Operation(name, (Path() as path, Constant(value))) if name in TESTS:
            return ConditionTest(by_path[path], name, as_text(value)) if path in by_path else None
        case Operation("!", (inner,)) if (found := _filled(inner)) and found in by_path:
            return ConditionTest(by_path[found], "blank")
    found = _filled(expression)
    return ConditionTest(by_path[found], "filled") if found and found in by_path else None


def _written(test: ConditionTest, subject: ConditionSubject) -> str:
    path, value = test.subject, test.value
    if test.operator in ("filled", "blank"):
        return f"{'!' * (test.operator == 'blank')}({path} && {path} != null)"
    is_number = bool(re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", value.strip()))
    is_order = test.operator not in ("==", "!=")
    if is_order and subject.kind in ("text", "boolean"):
        raise EditError(
            f"“{subject.words}” is not sent as a number, so it cannot be more or less than one; "
            "pair it with a standard field that is a number, and test that"
        )
    if subject.kind == "boolean":
        if value not in ("true", "false"):
            raise EditError(f"“{subject.words}” is either true or false")
    elif subject.kind == "number" or is_order:
        if not is_number:
            raise EditError(f"“{subject.words}” must be compared with a number")
    else:
        value = literal(value)
    return f"{path} {test.operator} {value.strip()}"
