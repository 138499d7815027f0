"""Compiles one rule to a Python expression."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from matchwire.definitions import DefinitionError
from matchwire.rules import tree
from matchwire.rules.casts import EXACT, exact, is_blank, to_decimal, to_text
from matchwire.rules.collector import greatest
from matchwire.rules.compile_paths import PathCompiler, Scope
from matchwire.rules.inputs import settings_of
from matchwire.rules.model import Layout
from matchwire.rules.paths import parse_condition, parse_path
from matchwire.rules.rule_model import Rule, long_form
from matchwire.rules.steps import StepContext, build_step
from matchwire.rules.tree import MISSING, Node


def _nothing(parts: Sequence[Any]) -> Any:
    """Parts that the document does not mention must not make a patch erase the field."""
    return None if any(part is not MISSING for part in parts) else MISSING


def joined(separator: str, parts: Sequence[Any]) -> Any:
    texts = [to_text(part) for part in parts if part not in (None, MISSING, "")]
    return separator.join(texts) or _nothing(parts)


def built_key(parts: Sequence[Any]) -> Any:
    texts = ["" if part is None or part is MISSING else to_text(part) for part in parts]
    if not any(texts):
        return _nothing(parts)
    return ":".join(text.replace("\\", "\\\\").replace(":", "\\:") for text in texts)


def total(parts: Sequence[Any]) -> Any:
    if any(part is None or is_blank(part) for part in parts):
        return None
    if MISSING in parts:
        return MISSING
    return reduce(EXACT.add, map(to_decimal, parts))


def _contents(nodes: list[Node]) -> list[Any]:
    return [tree.content(node[0]) for node in nodes] or [MISSING]


def _as_nodes(value: Any, item: Node) -> list[Node]:
    return [] if value is MISSING else [(value, None, item)]


def _unmarker(layout: Layout) -> Callable[[Any], Any] | None:
    """Applies `nulls` and `unchanged_if` to a value as it is read, before any step sees it."""
    markers, unchanged = frozenset(layout.nulls), layout.unchanged_values()

    def unmark(value: Any) -> Any:
        if value in unchanged:
            return MISSING
        if isinstance(value, str) and value in markers:
            return MISSING if None in unchanged else None
        return value

    return unmark if markers or unchanged else None


def _check_is_part(rule: Rule) -> None:
    if rule.stays_unless is not None:
        raise DefinitionError("stays_unless goes on the whole rule of a field that is not a key")


class ValueCompiler:
    def __init__(self, paths: PathCompiler, steps: StepContext, layout: Layout) -> None:
        self.paths = paths
        self.source = paths.source
        self.steps = steps
        self.counters: list[str] = []
        """What numbered keys count in. The caller makes them anew for each list."""
        self.unmark = _unmarker(layout)

    def value(self, written: str | Rule, scope: Scope) -> str:
        rule = long_form(written)
        return self._guarded(rule, self._stepped(rule, scope), MISSING, scope)

    def nodes(self, written: str | Rule, scope: Scope) -> str:
        """For `let`: a bare path names places in the document, not just their values."""
        rule = long_form(written)
        return self._guarded(rule, self._places(rule, scope), (), scope)

    def condition(self, text: str, scope: Scope) -> str:
        return self.paths.condition(parse_condition(text), scope)

    def after_path(self, rule: Rule, found: str, scope: Scope) -> str:
        """The rest of a `from` rule, given the value that its path found."""
        return self._with_steps(rule, self._unmarked(found), scope)

    def _guarded(self, rule: Rule, code: str, otherwise: object, scope: Scope) -> str:
        if rule.when is None:
            return code
        holds = self.condition(rule.when, scope)
        return f"({code} if {holds} else {self.source.constant(otherwise)})"

    def _places(self, rule: Rule, scope: Scope) -> str:
        _check_is_part(rule)
        if not rule.keeps_places:
            return self.source.call(_as_nodes, self._stepped(rule, scope), scope.current)
        if rule.first:
            return self._first(rule.first, scope, places=True)
        if rule.last is not None:
            return self._last(rule.last, rule.order_by, scope)
        return self.paths.nodes(parse_path(str(rule.from_)), scope)

    def _stepped(self, rule: Rule, scope: Scope) -> str:
        _check_is_part(rule)
        return self._with_steps(rule, self._origin(rule, scope), scope)

    def _with_steps(self, rule: Rule, code: str, scope: Scope) -> str:
        for step in rule.steps:
            apply = build_step(step, self.steps)
            paths = [] if isinstance(step, str) else [path for *_, path in settings_of(step)]
            if paths:
                code = self.source.call(apply, code, *(self.value(path, scope) for path in paths))
            else:
                code = self.source.memoized_call(apply, code)
        return code

    def _origin(self, rule: Rule, scope: Scope) -> str:
        source = self.source
        if rule.from_ is not None:
            return self._unmarked(self.paths.value(parse_path(rule.from_), scope))
        if rule.count is not None:
            return f"len({self.paths.nodes(parse_path(rule.count), scope)})"
        if rule.last is not None:
            last = self._last(rule.last, rule.order_by, scope)
            return self._unmarked(source.call(tree.single, last))
        if rule.first:
            return self._first(rule.first, scope, places=False)
        if rule.join:
            return source.call(joined, source.constant(rule.with_), self._parts(rule.join, scope))
        if rule.sum:
            return source.call(total, self._parts(rule.sum, scope))
        if rule.key:
            parts = ", ".join(self.value(part, scope) for part in rule.key)
            key = source.call(built_key, f"[{parts}]")
            if not rule.numbered:
                return key
            self.counters.append(seen := source.variable("seen"))
            return f"collector.number({key}, {seen})"
        return source.constant(exact(rule.value))

    def _last(self, path: str, order_by: list[str | Rule], scope: Scope) -> str:
        item = self.source.variable("node")
        ranks = ", ".join(self.value(rule, replace(scope, current=item)) for rule in order_by)
        nodes = self.paths.nodes(parse_path(path), scope)
        return self.source.call(greatest, nodes, f"lambda {item}: [{ranks}]")

    def _unmarked(self, code: str) -> str:
        code = self.paths.trimmed(code)
        return self.source.call(self.unmark, code) if self.unmark else code

    def _parts(self, parts: list[str | Rule], scope: Scope) -> str:
        """A bare path gives every value that it finds."""
        codes = []
        for part in parts:
            if isinstance(part, str) and not self.paths.is_single(parse_path(part)):
                found = self.source.call(_contents, self.paths.nodes(parse_path(part), scope))
                codes.append(f"*[{self._unmarked('part')} for part in {found}]")
            else:
                codes.append(self.value(part, scope))
        return f"[{', '.join(codes)}]"

    def _first(self, options: list[str | Rule], scope: Scope, *, places: bool) -> str:
        missing = self.source.constant(MISSING)
        code = "()" if places else missing
        for position, option in enumerate(map(long_form, reversed(options))):
            given = self._places(option, scope) if places else self._stepped(option, scope)
            kept = self.source.variable("option")
            if option.when is not None:
                code = f"{given} if {self.condition(option.when, scope)} else {code}"
            elif position == 0:
                code = given
            elif places:
                has_value = f"any(node[0] is not None for node in {kept})"
                code = f"{kept} if ({kept} := {given}) and {has_value} else {code}"
            else:
                has_value = f"({kept} := {given}) is not None and {kept} is not {missing}"
                code = f"{kept} if {has_value} else {code}"
        return f"({code})"
