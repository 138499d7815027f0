"""Compiles paths and conditions to Python expressions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from typing import Any

from matchwire.definitions import DefinitionError
from matchwire.rules import conditions, joins, tree
from matchwire.rules.paths import (
    CURRENT,
    DOCUMENT,
    Constant,
    Expression,
    Filter,
    Operation,
    OwnKey,
    Parent,
    Path,
    Segment,
    Selector,
    Slice,
    Wildcard,
    parse_condition,
)
from matchwire.rules.patterns import standard_pattern
from matchwire.rules.problems import HeldDependencyError, shown
from matchwire.rules.source import Source
from matchwire.rules.step_model import Step
from matchwire.rules.steps import StepContext, build_step
from matchwire.rules.tree import HELD, MISSING, Node


@dataclass(frozen=True)
class Scope:
    """What a path can start from. The values are names in the generated code."""

    current: str
    variables: Mapping[str, str] = field(default_factory=dict)
    """Each holds a list of nodes."""
    records: Mapping[str, tuple[str, frozenset[str]]] = field(default_factory=dict)
    """`$record` and `$parent`: a dictionary of mapped values, and the fields that it has."""
    indexes: str | None = None
    """A dictionary that lasts for one document, in which joins keep their indexes."""

    def with_variables(self, **variables: str) -> "Scope":
        return replace(self, variables={**self.variables, **variables})


def _mapped_value(values: dict[str, Any], name: str) -> Any:
    if (value := values.get(name, MISSING)) is HELD:
        raise HeldDependencyError
    return value


def _mapped(values: dict[str, Any], name: str) -> list[Node]:
    value = _mapped_value(values, name)
    return [] if value is MISSING else [(value, None, None)]


def _name_or_missing(name: Any) -> Any:
    return MISSING if name is None else name


class PathCompiler:
    def __init__(
        self,
        source: Source,
        *,
        xml: bool = False,
        untyped: bool = False,
        trims: bool = False,
        steps: StepContext | None = None,
    ) -> None:
        """Conditions can call `lookup` only with `steps`."""
        self.source, self.xml, self.trims, self.steps = source, xml, trims, steps
        self.names: set[str] = set()
        """Every member name that the compiled paths mention."""
        self.comparisons = (
            (conditions.untyped_equal, conditions.untyped_less, conditions.untyped_at_most)
            if untyped
            else (conditions.equal, conditions.less, conditions.at_most)
        )

    def nodes(self, path: Path, scope: Scope) -> str:
        """An expression for the list of nodes that a path finds."""
        source = self.source
        if path.start in scope.records:
            return self._record_field(_mapped, path, scope)
        loops = []
        if path.start in (CURRENT, DOCUMENT):
            node = scope.current if path.start == CURRENT else "document"
        elif path.start in scope.variables:
            node = source.variable("node")
            loops.append(f"for {node} in {scope.variables[path.start]}")
        else:
            known = ", ".join(f"${name}" for name in (*scope.variables, *scope.records))
            raise DefinitionError(f"${path.start} is not known here; there is {known or 'only $'}")
        levels, rest = _split_after_parents(path)
        if levels:
            found, node = source.call(tree.parent, node, str(levels)), source.variable("node")
            if not (loops or rest.segments or self.xml):
                return found
            loops.append(f"for {node} in {found}")
        segments = rest.segments
        is_shared = levels or path.start not in (CURRENT, "item", "previous")
        if scope.indexes and is_shared and (join := _join_in(segments)):
            found, node = self._joined(segments, *join, node, scope), source.variable("node")
            loops.append(f"for {node} in {found}")
            segments = segments[join[0] + 1 :]
        return self._followed(segments, node, loops, scope, ends=True)

    def _joined(
        self,
        segments: Sequence[Segment | Parent | OwnKey],
        place: int,
        condition: Expression,
        equality: tuple[Expression, Expression],
        start: str,
        scope: Scope,
    ) -> str:
        """What the segments find up to the filter at `place`."""
        source, item = self.source, self.source.variable("node")
        inner = replace(scope, current=item)
        items = self._followed([*segments[:place], Segment((Wildcard(False),))], start, [], scope)
        key, wanted = (self._operand(each, inner) for each in equality)
        found = source.call(
            joins.candidates,
            *(str(scope.indexes), source.constant(item), start),
            *(f"lambda: {items}", f"lambda {item}: {key}", f"lambda: {wanted}"),
        )
        return f"[{item} for {item} in {found} if {self.condition(condition, inner)}]"

    def _followed(
        self,
        segments: Sequence[Segment | Parent | OwnKey],
        node: str,
        loops: list[str],
        scope: Scope,
        *,
        ends: bool = False,
    ) -> str:
        source = self.source
        for segment in segments:
            if isinstance(segment, Segment) and segment.descends:
                below = source.variable("node")
                loops.append(f"for {below} in {source.call(tree.descendants, node)}")
                node = below
            found, node = self._segment(segment, node, scope), source.variable("node")
            loops.append(f"for {node} in {found}")
        code = f"[{' '.join([node, *loops])}]"
        return source.call(tree.elements, code) if self.xml and ends else code

    def value(self, path: Path, scope: Scope) -> str:
        """An expression for the one value that a path finds, or MISSING."""
        source = self.source
        if path.start in scope.records:
            return self._record_field(_mapped_value, path, scope)
        levels, rest = _split_after_parents(path)
        above = replace(path, segments=path.segments[:levels])
        if rest == Path(CURRENT, (OwnKey(),)):
            if levels:
                return source.call(tree.name_of, self.nodes(above, scope))
            if self.xml:
                return source.call(tree.own_name, scope.current)
            return source.pure_call(_name_or_missing, f"{scope.current}[1]")
        names = self.plain_names(rest)
        if names is None or path.start not in (CURRENT, DOCUMENT, *scope.variables):
            return source.call(tree.single, self.nodes(path, scope))
        if levels:
            return source.call(tree.value_under, self.nodes(above, scope), source.constant(names))
        if path.start in scope.variables:
            return source.call(
                tree.value_under, scope.variables[path.start], source.constant(names)
            )
        start = scope.current if path.start == CURRENT else "document"
        if not names and not self.xml:
            return f"{start}[0]"
        return source.call(tree.value_at, start, source.constant(names))

    def is_single(self, path: Path) -> bool:
        """Whether it finds one node at most, whatever the document."""
        rest = _split_after_parents(path)[1]
        is_plain = rest.segments == (OwnKey(),) or (rest.names() is not None and not self.xml)
        return is_plain and path.start in (CURRENT, DOCUMENT)

    def plain_names(self, path: Path) -> tuple[str, ...] | None:
        """The names of a path that can be followed without making nodes."""
        names = path.names()
        if names is None:
            return None
        if self.xml and not all(map(tree.is_xml_name, names)):
            return None
        self.names.update(names)
        return names

    def condition(self, expression: Expression, scope: Scope) -> str:
        match expression:
            case Path():
                return f"bool({self.nodes(expression, scope)})"
            case Operation("!", (operand,)):
                return f"(not {self.condition(operand, scope)})"
            case Operation("&&" | "||" as operator, operands):
                word = " and " if operator == "&&" else " or "
                return f"({word.join(self.condition(operand, scope) for operand in operands)})"
            case Operation("match" | "search" as function, (text, pattern)):
                _check_pattern(pattern)
                if isinstance(pattern, Constant):
                    test = partial(
                        conditions.matches, pattern=pattern.value, whole=function == "match"
                    )
                    return self.source.memoized_call(test, self._operand(text, scope))
                both = self._operand(text, scope), self._operand(pattern, scope)
                return self.source.call(conditions.matches, *both, str(function == "match"))
            case Operation("==" | "!=" | "<" | "<=" | ">" | ">=" as operator, (left, right)):
                return self._comparison(operator, left, right, scope)
        raise DefinitionError("a condition must compare two values, or name a path that must exist")

    def _comparison(self, operator: str, left: Expression, right: Expression, scope: Scope) -> str:
        if operator.startswith(">"):
            left, right, operator = right, left, operator.replace(">", "<")
        equal, less, at_most = self.comparisons
        function = {"==": equal, "!=": equal, "<": less, "<=": at_most}[operator]
        if isinstance(right, Constant):
            value = self._operand(left, scope)
            code = self.source.memoized_call(lambda one: function(one, right.value), value)
        elif isinstance(left, Constant):
            code = self.source.memoized_call(
                partial(function, left.value), self._operand(right, scope)
            )
        else:
            code = self.source.call(
                function, self._operand(left, scope), self._operand(right, scope)
            )
        return f"(not {code})" if operator == "!=" else code

    def _operand(self, expression: Expression, scope: Scope) -> str:
        match expression:
            case Constant(value):
                return self.source.constant(value)
            case Path():
                return self.trimmed(self.value(expression, scope))
            case Operation("lookup", (operand, name)):
                return self.source.memoized_call(self._lookup(name), self._operand(operand, scope))
            case Operation("length", (operand,)):
                return self.source.call(conditions.length, self._operand(operand, scope))
            case Operation("count", (Path() as path,)):
                return f"len({self.nodes(path, scope)})"
            case Operation("value", (Path() as path,)):
                return self.source.call(tree.only, self.nodes(path, scope))
        raise DefinitionError("a condition cannot be compared with a value")

    def trimmed(self, code: str) -> str:
        return self.source.pure_call(tree.trimmed, code) if self.trims else code

    def _lookup(self, name: Expression) -> Callable[[Any], Any]:
        if self.steps is None:
            raise DefinitionError("only a condition on the provider's document can call lookup")
        if not (isinstance(name, Constant) and isinstance(name.value, str)):
            raise DefinitionError("name the lookup in quotes, as in lookup(@.code, 'side')")
        look_up = build_step(Step.model_construct(lookup=name.value), self.steps)
        if self.steps.lookups[name.value].on_miss == "drop":
            raise DefinitionError(f'the lookup "{name.value}" drops records, which only a step can')
        return look_up

    def _record_field(self, read: Callable[..., Any], path: Path, scope: Scope) -> str:
        values, fields = scope.records[path.start]
        match path.names():
            case (name,) if name in fields:
                return self.source.call(read, values, self.source.constant(name))
        mapped = ", ".join(sorted(fields))
        raise DefinitionError(f"${path.start} must be followed by a mapped field: {mapped}")

    def _segment(self, segment: Segment | Parent | OwnKey, node: str, scope: Scope) -> str:
        if not isinstance(segment, Segment):
            return self.source.call(tree.parent if segment == Parent() else tree.own_key, node)
        found = [self._selector(selector, node, scope) for selector in segment.selectors]
        return found[0] if len(found) == 1 else f"[{', '.join('*' + part for part in found)}]"

    def _selector(self, selector: Selector, node: str, scope: Scope) -> str:
        source = self.source
        match selector:
            case str():
                self.names.add(selector)
                return source.call(tree.member, node, source.constant(selector))
            case int():
                return source.call(tree.at, node, source.constant(selector))
            case Slice(start, stop, step):
                return source.call(tree.sliced, node, source.constant(slice(start, stop, step)))
            case Wildcard(dotted):
                return source.call(tree.members if dotted else tree.items, node)
            case Filter(condition):
                item = source.variable("node")
                holds = self.condition(condition, replace(scope, current=item))
                return f"[{item} for {item} in {source.call(tree.items, node)} if {holds}]"


def _split_after_parents(path: Path) -> tuple[int, Path]:
    """How many `^` a path begins with, and the path without them."""
    levels = len(list(takewhile(lambda segment: segment == Parent(), path.segments)))
    return levels, replace(path, segments=path.segments[levels:])


def _join_in(
    segments: Sequence[Segment | Parent | OwnKey],
) -> tuple[int, Expression, tuple[Expression, Expression]] | None:
    """The first filter, if it compares a member of its items with a variable.

    With its place and its condition come those two.
    """
    for place, segment in enumerate(segments):
        match segment:
            case Segment((Filter(condition),), False):
                is_chain = isinstance(condition, Operation) and condition.name == "&&"
                for part in condition.operands if is_chain else (condition,):  # type: ignore[union-attr]
                    match part:
                        case Operation("==", (Path() as left, Path() as right)):
                            own, other = (left, right) if left.start == CURRENT else (right, left)
                            if own.start == CURRENT != other.start and own.names() is not None:
                                return place, condition, (own, other)
                return None
            case Segment(selectors) if any(isinstance(each, Filter) for each in selectors):
                return None
    return None


def _check_pattern(pattern: Expression) -> None:
    """The standard makes a faulty pattern match nothing; in a rule that is always a mistake."""
    match pattern:
        case Constant(str(text)) if not standard_pattern(text):
            raise DefinitionError(
                f"{shown(text)} is not an I-Regexp pattern\n"
                "  hint: in conditions write [0-9] for \\d, and use no (?...) groups"
            )


def compile_record_condition(text: str) -> Callable[[Mapping[str, Any]], bool]:
    """A condition on a standard record, which is both `@` and `$`."""
    source = Source()
    holds = PathCompiler(source).condition(parse_condition(text), Scope("document"))
    with source.block("def holds(record)"):
        source.line("document = (record, None, None)")
        source.line(f"return {holds}")
    function: Callable[[Mapping[str, Any]], bool] = source.function("holds")
    return function
