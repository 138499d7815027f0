"""Rules, paths and conditions in plain words."""

import re
from typing import Any

from matchwire.definitions import DefinitionError
from matchwire.rules import paths
from matchwire.rules.rule_model import Rule
from matchwire.suggest.results import WrittenRule
from matchwire_api.studio.mapping.source import INSIDE, as_text
from matchwire_api.studio.mapping.steps import step_words
from matchwire_api.studio.mapping.view import RuleData, long_form

_ORDINALS = {0: "first", 1: "second", 2: "third", -1: "last"}
_OPERATORS = {
    "==": "is",
    "!=": "is not",
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
    "match": "is",
    "search": "contains",
    "&&": "and",
    "||": "or",
}
_FUNCTIONS = {"length": "the length of ", "count": "the number of ", "value": ""}
_STARTS = {
    "record": "the standard's",
    "parent": "the outer record's",
    "previous": "the previous item's",
    "meta": "the delivery's",
    "header": "the header's",
}
_COMBINED = {
    "first": ("", "; otherwise "),
    "join": ("", " joined with "),
    "key": ("an id made of ", ", "),
    "sum": ("", " plus "),
}


def ordinal(position: int) -> str:
    return _ORDINALS.get(position) or (
        f"number {position + 1}" if position > 0 else f"number {-position} from the end"
    )


def value_words(value: object) -> str:
    if value is None:
        return "empty"
    return f"“{value}”" if isinstance(value, str) else as_text(value)


def path_words(text: str) -> str:
    try:
        return _path(paths.parse_path(text))
    except DefinitionError:
        return "a source that cannot be read"


def condition_words(text: str) -> str:
    try:
        return _test(paths.parse_condition(text))
    except DefinitionError:
        return "a condition that cannot be read"


def source_words(rule: WrittenRule) -> str:
    """Where the value comes from, without the rule's own steps and condition."""
    rule = long_form(rule)
    for kind, (start, between) in _COMBINED.items():
        if kind in rule:
            return start + between.join(map(rule_words, rule[kind]))
    if "value" in rule:
        return value_words(rule["value"])
    if "count" in rule:
        return f"the number of {path_words(rule['count'])}"
    if "last" in rule:
        return f"the last {path_words(rule['last'])}"
    if "from" in rule:
        return path_words(rule["from"])
    name = Rule.model_validate(rule).source.rstrip("_")
    return generic_source_words(name, rule[name])


def generic_source_words(name: str, argument: object) -> str:
    """For a source that has no wording of its own. It takes rules, a path or a constant."""
    parts = argument if isinstance(argument, list) else [argument]
    words = (rule_words(p) if isinstance(p, str | dict) else value_words(p) for p in parts)
    return f"the {name.replace('_', ' ')} of {', '.join(words)}"


def rule_words(rule: WrittenRule) -> str:
    rule = long_form(rule)
    words = ", ".join([source_words(rule), *map(step_words, rule.get("steps", ()))])
    return f"{words}, if {condition_words(rule['when'])}" if rule.get("when") else words


def list_words(block: RuleData) -> str:
    each = block.get("each", ["@"])
    words = "the record itself" if each == ["@"] else " and ".join(map(rule_words, each))
    return f"{words}, where {condition_words(block['where'])}" if block.get("where") else words


def short_words(rule: WrittenRule) -> str:
    """For a narrow place."""
    rule = long_form(rule)
    if "from" in rule:
        try:
            path = paths.parse_path(rule["from"])
        except DefinitionError:
            return "unreadable"
        names = [name for name in map(paths.only_name, path.segments) if name is not None]
        if names and path.start in ("record", "parent"):
            return f"= {names[-1]}"
        return names[-1] if names else _path(path)
    kinds = {"first": "worked out", "key": "built id", "sum": "a sum", "join": "joined"}
    return next((words for kind, words in kinds.items() if kind in rule), source_words(rule))


def _path(path: paths.Path) -> str:
    is_named = path.start not in (paths.CURRENT, paths.DOCUMENT, "item", *_STARTS)
    parts = [path.start.replace("_", " ")] if is_named else []
    for segment in path.segments:
        if isinstance(segment, paths.OwnKey):
            parts.append("the item's label")
        elif isinstance(segment, paths.Segment):
            if names := [one for one in segment.selectors if isinstance(one, str)]:
                parts.append(" or ".join(names))
            elif which := " or ".join(filter(None, map(_which, segment.selectors))):
                parts[-1:] = [f"{parts[-1] if parts else 'item'} ({which})"]
    words = INSIDE.join(parts) or ("each item" if path.segments else "the item")
    return f"{_STARTS[path.start]} {words}" if path.start in _STARTS else words


def _which(selector: paths.Selector) -> str:
    if isinstance(selector, paths.Filter):
        return f"where {_test(selector.condition)}"
    if isinstance(selector, paths.Slice):
        return "some of them"
    return ordinal(selector) if isinstance(selector, int) else ""


def _test(expression: paths.Expression, within: str = "") -> str:
    match expression:
        case paths.Path():
            return f"{_path(expression)} is there"
        case paths.Operation("!", (paths.Path() as path,)):
            return f"{_path(path)} is missing"
        case paths.Operation("!", (inner,)):
            return f"not ({_test(inner)})"
        case paths.Operation("&&", (paths.Path() as path, other)) if other == not_null(path):
            return f"{_path(path)} has a value"
        case paths.Operation("&&" | "||" as name, operands):
            words = f" {_OPERATORS[name]} ".join(_test(one, name) for one in operands)
            return f"({words})" if within not in ("", name) else words
        case paths.Operation("match" | "search" as name, (left, paths.Constant(str(pattern)))):
            if not re.fullmatch(r"[\w |-]+", pattern):
                return f"{_operand(left)} has a certain form"
            choices = " or ".join(map(value_words, pattern.split("|")))
            return f"{_operand(left)} {_OPERATORS[name]} {choices}"
        case paths.Operation(name, (left, right)):
            return f"{_operand(left)} {_OPERATORS[name]} {_operand(right)}"
    return _operand(expression)


def not_null(path: paths.Path) -> paths.Operation:
    return paths.Operation("!=", (path, paths.Constant(None)))


def _operand(expression: Any) -> str:
    if isinstance(expression, paths.Operation):
        return _FUNCTIONS.get(expression.name, "") + _operand(expression.operands[0])
    if isinstance(expression, paths.Path):
        return _path(expression)
    return value_words(expression.value)
