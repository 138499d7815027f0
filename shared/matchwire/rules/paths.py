"""Parses paths and conditions: RFC 9535 JSONPath, with `$name`, `^`, `~` and `lookup` added."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, DecimalException
from functools import lru_cache

import jsonpath_rfc9535 as jsonpath
from jsonpath_rfc9535 import filter_expressions as expressions
from jsonpath_rfc9535 import segments, selectors
from jsonpath_rfc9535.function_extensions import ExpressionType, FilterFunction

from matchwire.definitions import DefinitionError
from matchwire.rules.problems import shown

MAX_PATH_LENGTH = 2000
DOCUMENT, CURRENT = "$", "@"


@dataclass(frozen=True)
class Wildcard:
    dotted: bool
    """`.*` rather than `[*]`, which differ in XML."""


@dataclass(frozen=True)
class Slice:
    start: int | None
    stop: int | None
    step: int | None


@dataclass(frozen=True)
class Filter:
    condition: "Expression"


Selector = str | int | Wildcard | Slice | Filter


@dataclass(frozen=True)
class Segment:
    selectors: tuple[Selector, ...]
    descends: bool = False


@dataclass(frozen=True)
class Parent:
    """`^`"""


@dataclass(frozen=True)
class OwnKey:
    """`~`"""


@dataclass(frozen=True)
class Path:
    start: str
    """DOCUMENT, CURRENT or a variable's name."""
    segments: tuple[Segment | Parent | OwnKey, ...]

    def names(self) -> tuple[str, ...] | None:
        """The path's names, if it consists of nothing else."""
        names = [only_name(segment) for segment in self.segments]
        return None if None in names else tuple(name for name in names if name is not None)


@dataclass(frozen=True)
class Constant:
    value: object


@dataclass(frozen=True)
class Operation:
    """An operator or a function: `==`, `&&`, `!`, `length`, `match`..."""

    name: str
    operands: "tuple[Expression, ...]"


Expression = Path | Constant | Operation


def only_name(segment: Segment | Parent | OwnKey) -> str | None:
    match segment:
        case Segment((str(name),), descends=False):
            return name
    return None


# The library parses only the standard, so each addition goes through it as a marked name.
_MARK = "\U0010fffd"
_ADDITIONS = re.compile(
    r"""(?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
    r"|\$(?P<variable>[a-z][a-z0-9_]*)|(?P<bare>[\w\]@$*\x80-\U0010ffff]?)(?P<signs>[\^~]+)",
    re.DOTALL,
)


class _LookupSignature(FilterFunction):
    """Lets the library parse `lookup(value, name)`."""

    arg_types = [ExpressionType.VALUE, ExpressionType.VALUE]  # noqa: RUF012
    return_type = ExpressionType.VALUE

    def __call__(self, *operands: object) -> object:
        raise NotImplementedError


_PARSER = jsonpath.JSONPathEnvironment()
_PARSER.function_extensions["lookup"] = _LookupSignature()


def lookups_called(text: str) -> list[str]:
    """The lookups that a path or a condition names. It need not be valid, as in a draft."""
    return re.findall(r"""\blookup\([^,]{1,200},\s*['"](\w+)['"]\s*\)""", text)


def _mark_addition(found: re.Match[str]) -> str:
    if found["text"]:
        return found["text"]
    if found["variable"]:
        return f"$['{_MARK}{found['variable']}']"
    return (found["bare"] or "@") + "".join(f"['{_MARK}{sign}']" for sign in found["signs"])


def _standard(text: str) -> str:
    # Variables first, so that a sign after one finds the bracket that closes it.
    variables = _ADDITIONS.sub(lambda at: at[0] if at["signs"] else _mark_addition(at), text)
    return _ADDITIONS.sub(_mark_addition, variables)


def _check_text(text: str, what: str) -> None:
    if len(text) > MAX_PATH_LENGTH:
        raise DefinitionError(f"a {what} can have at most {MAX_PATH_LENGTH} characters")
    if _MARK in text:
        raise DefinitionError(f"a {what} cannot hold the private-use character U+10FFFD")


def _compile(text: str, standard: str, what: str) -> jsonpath.JSONPathQuery:
    try:
        return _PARSER.compile(standard)
    except (jsonpath.JSONPathError, RecursionError, OverflowError, ValueError) as error:
        hint = (
            "write a name with spaces or signs as ['Home team']"
            if what == "path"
            else "a condition reads like @.status == 'FT' && @.minute > 45"
        )
        if re.search(r"@[^\W\d]", text):
            hint = "write @.id, which finds an XML attribute too, or ['@id'] for only the attribute"
        reason = str(error.args[0]).replace(_MARK, "")
        raise DefinitionError(f"{shown(text)} is not a {what}: {reason}\n  hint: {hint}") from None


@lru_cache(maxsize=4096)
def parse_path(text: str) -> Path:
    _check_text(text, "path")
    if not text:
        raise DefinitionError("a path cannot be empty; the current item is @")
    if text[0] in "$@":
        whole = text
    else:
        whole = ("@" if text[0] in "[^~" or text.startswith("..") else "@.") + text
    return _path(whole[0], _compile(text, "$" + _standard(whole)[1:], "path"))


@lru_cache(maxsize=4096)
def parse_condition(text: str) -> Expression:
    _check_text(text, "condition")
    query = _compile(text, f"$[?{_standard(text)}]", "condition")
    match _path(DOCUMENT, query).segments:
        case (Segment((Filter(condition),)),):
            return condition
    raise DefinitionError(f"{shown(text)} is not one condition")


def _path(start: str, query: jsonpath.JSONPathQuery) -> Path:
    parts: list[Segment | Parent | OwnKey] = []
    for parsed in query.segments:
        segment = Segment(
            tuple(map(_selector, parsed.selectors)),
            isinstance(parsed, segments.JSONPathRecursiveDescentSegment),
        )
        name = only_name(segment)
        if name is None or not name.startswith(_MARK):
            parts.append(segment)
        elif name[1:] in ("^", "~"):
            parts.append(Parent() if name[1:] == "^" else OwnKey())
        else:
            start = name[1:]
    return Path(start, tuple(parts))


def _selector(selector: selectors.JSONPathSelector) -> Selector:
    match selector:
        case selectors.NameSelector():
            return selector.name
        case selectors.IndexSelector():
            return selector.index
        case selectors.SliceSelector():
            return Slice(selector.slice.start, selector.slice.stop, selector.slice.step)
        case selectors.FilterSelector():
            return Filter(_expression(selector.expression))
    return Wildcard(dotted=selector.token.query[selector.token.index - 1] == ".")


def _expression(parsed: expressions.Expression) -> Expression:
    match parsed:
        case expressions.FilterExpression():
            return _expression(parsed.expression)
        case expressions.IntegerLiteral() | expressions.FloatLiteral():
            # The library's own value has been through a float.
            try:
                return Constant(Decimal(parsed.token.value))
            except DecimalException:
                raise DefinitionError(f"{parsed.token.value} is too large a number") from None
        case expressions.FilterExpressionLiteral():
            return Constant(parsed.value)
        case expressions.RelativeFilterQuery():
            return _path(CURRENT, parsed.query)
        case expressions.RootFilterQuery():
            return _path(DOCUMENT, parsed.query)
        case expressions.PrefixExpression():
            return Operation("!", (_expression(parsed.right),))
        case expressions.LogicalExpression() | expressions.ComparisonExpression():
            return Operation(parsed.operator, (_expression(parsed.left), _expression(parsed.right)))
        case expressions.FunctionExtension():
            return Operation(parsed.name, tuple(map(_expression, parsed.args)))
    raise DefinitionError(f"{parsed} cannot stand in a condition")


def paths_within(expression: Expression) -> Iterator[Path]:
    """A path or condition's own paths, and those in their filters."""
    if isinstance(expression, Operation):
        for operand in expression.operands:
            yield from paths_within(operand)
    elif isinstance(expression, Path):
        yield expression
        for segment in expression.segments:
            for selector in segment.selectors if isinstance(segment, Segment) else ():
                if isinstance(selector, Filter):
                    yield from paths_within(selector.condition)
