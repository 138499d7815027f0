"""Writes the statements that work out a rule or a `let`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from lxml.etree import _Element as Element

from matchwire.rules import compile_values
from matchwire.rules.casts import exact
from matchwire.rules.collector import FailedLet
from matchwire.rules.compile_paths import Scope
from matchwire.rules.compile_values import ValueCompiler, paths_used
from matchwire.rules.fast.code import Code, Unsupported, Value
from matchwire.rules.fast.places import FastScope, Place, Variable
from matchwire.rules.fast.reading import Reader
from matchwire.rules.model import Rule, long_form
from matchwire.rules.paths import parse_condition, parse_path
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.step_model import Step
from matchwire.rules.steps import build_step

Work = Callable[[Any], Any]


def _chained(steps: list[Work]) -> Work:
    def work(value: Any) -> Any:
        for step in steps:
            value = step(value)
        return value

    return steps[0] if len(steps) == 1 else work


class SharedCounters(ValueCompiler):
    """A record's code is written once for each way to its item, and all must count together."""

    def counter(self, rule: Rule) -> str:
        self.counters.append(seen := f"seen_in_{self.source.constant(rule)}")
        return seen


class FastValues:
    def __init__(self, code: Code, careful: ValueCompiler, *, is_typed: bool) -> None:
        self.code, self.careful = code, careful
        self.reader = Reader(code, careful.paths, is_typed=is_typed)
        self.walker = self.reader.walker
        self._unmark = [careful.unmark] if careful.unmark else []

    def value(self, written: str | Rule, scope: FastScope) -> Value:
        with suppress(Unsupported), self.code.attempt():
            return self._guarded(long_form(written), scope)
        careful = self.careful_scope([written], scope)
        return Value(self.code.assign(self.careful.value(written, careful)))

    def holds(self, condition: str, scope: FastScope) -> str:
        with suppress(Unsupported), self.code.attempt():
            return self._holds(condition, scope)
        careful = self.careful_scope([Rule(value=None, when=condition)], scope)
        return self.code.assign(self.careful.condition(condition, careful), "holds")

    def careful_scope(self, rules: list[str | Rule], scope: FastScope) -> Scope:
        """Writes what these rules need in order to be compiled carefully."""
        code, used = self.code, {path.start for rule in rules for path in paths_used(rule)}
        code.need(code.level)
        variables = {name: one.nodes() for name, one in scope.variables.items() if name in used}
        records = {}
        for name, (_, fields) in scope.records.items():
            pairs = ", ".join(f"{code.constant(n)}: {value.code}" for n, value in fields.items())
            records[name] = (f"{{{pairs}}}", frozenset(fields))
        return Scope(self.walker.node(scope.current), variables, records)

    def _holds(self, condition: str, scope: FastScope) -> str:
        return self.reader.holds(parse_condition(condition), scope)

    def _guarded(self, rule: Rule, scope: FastScope) -> Value:
        if rule.when is None:
            return self._stepped(rule, scope)
        result = self.code.assign(self.code.missing)
        with self.code.block(f"if {self._holds(rule.when, scope)}"):
            self.code.line(f"{result} = {self._stepped(rule, scope).code}")
        return Value(result)

    def _stepped(self, rule: Rule, scope: FastScope) -> Value:
        if any(isinstance(s, Step) and s.date and s.date.zone_from is not None for s in rule.steps):
            raise Unsupported
        steps: list[Work] = [build_step(step, self.careful.steps) for step in rule.steps]
        if rule.from_ is not None:
            value = self.reader.value(parse_path(rule.from_), scope)
            return self._through(value, self._unmark + steps)
        if rule.count is not None:
            return self._through(self.reader.count(parse_path(rule.count), scope), steps)
        if rule.first:
            return self._through(self._first(rule.first, scope), steps)
        if rule.join:
            joined = partial(compile_values.joined, rule.with_)
            return self._combined(rule.join, [joined, *steps], scope)
        if rule.sum:
            return self._combined(rule.sum, [compile_values.total, *steps], scope)
        if rule.key:
            parts = [self._guarded(long_form(part), scope) for part in rule.key]
            key = self._of_parts(parts, [compile_values.built_key])
            if rule.numbered:
                self.code.need(self.code.level)
                seen = self.careful.counter(rule)
                key = Value(self.code.assign(f"collector.number({key.code}, {seen})"))
            return self._through(key, steps)
        if rule.last is not None:
            raise Unsupported
        return self._through(self.code.known(exact(rule.value)), steps)

    def _through(self, value: Value, steps: list[Work]) -> Value:
        return self.code.remembered(_chained(steps), value) if steps else value

    def _of_parts(self, parts: list[Value], steps: list[Work]) -> Value:
        steps = [lambda one: [one], *steps] if len(parts) == 1 else steps
        return self.code.remembered(_chained(steps), *parts)

    def _combined(self, parts: list[str | Rule], steps: list[Work], scope: FastScope) -> Value:
        """A bare path gives every value that it finds."""
        code = self.code
        paths = [parse_path(part) for part in parts if isinstance(part, str)]
        if all(self.walker.is_single(path, scope) for path in paths):
            return self._of_parts([self._guarded(long_form(p), scope) for p in parts], steps)
        found = code.assign("[]", "parts")
        for part in parts:
            if not isinstance(part, str) or parse_path(part).start in scope.records:
                code.line(f"{found}.append({self._guarded(long_form(part), scope).code})")
                continue
            before = code.assign(f"len({found})")
            for place in self.walker.places(parse_path(part), scope):
                value = Value(code.assign(self.reader.content(place)))
                code.line(f"{found}.append({self._through(value, self._unmark).code})")
            code.line(f"if len({found}) == {before}: {found}.append({code.missing})")
        return Value(code.assign(code.call(_chained(steps), found)))

    def _first(self, options: list[str | Rule], scope: FastScope) -> Value:
        code, result = self.code, self.code.variable("value")

        def write(option: Rule, *rest: Rule) -> None:
            if option.when is not None:
                with code.block(f"if {self._holds(option.when, scope)}"):
                    code.line(f"{result} = {self._stepped(option, scope).code}")
                otherwise = "else"
            else:
                code.line(f"{result} = {self._stepped(option, scope).code}")
                otherwise = f"if {result} is None or {result} is {code.missing}"
            if rest:
                with code.block(otherwise):
                    write(*rest)
            elif option.when is not None:
                code.line(f"else: {result} = {code.missing}")

        write(*map(long_form, options))
        return Value(result)

    def let(self, written: str | Rule, scope: FastScope) -> Variable:
        code, rule, nodes = self.code, long_form(written), self.code.assign("None", "nodes")

        def as_nodes() -> str:
            with code.block(f"if {nodes} is None"):
                careful = self.careful_scope([rule], scope)
                code.line(f"try: {nodes} = {self.careful.nodes(rule, careful)}")
                failed = code.call(FailedLet, "refusal")
                code.line(
                    f"except {code.constant(InvalidValueError)} as refusal: {nodes} = {failed}"
                )
            return nodes

        with suppress(Unsupported), code.attempt():
            if self._is_single(rule, scope):
                return Variable(self._one_of(rule, scope), as_nodes)
            return Variable(self._all_of(rule, scope), as_nodes, is_single=False)
        # Now, because a lookup in it may drop the record.
        as_nodes()
        return Variable(None, lambda: nodes)

    def _is_single(self, rule: Rule, scope: FastScope) -> bool:
        if rule.steps:
            return True
        if rule.from_ is not None:
            return self.walker.is_single(parse_path(rule.from_), scope)
        return all(self._is_single(long_form(option), scope) for option in rule.first or ())

    def _one_of(self, rule: Rule, scope: FastScope) -> Callable[[], Iterator[Place]]:
        """A number in a variable says which of the possible places the `let` has."""
        code, possible = self.code, list[Place]()
        choice, found = code.assign("0", "choice"), code.variable("value")

        def keep(place: Place) -> None:
            possible.append(place)
            code.line(f"{choice} = {len(possible)}; {found} = {place.value}")

        def places() -> Iterator[Place]:
            code.need(choice)
            for number, place in enumerate(possible, 1):
                with code.block(f"if {choice} == {number}"):
                    yield place

        self._find(rule, scope, keep, f"not {choice} or {found} is None", f"{choice} = 0")
        return places

    def _all_of(self, rule: Rule, scope: FastScope) -> Callable[[], Iterator[Place]]:
        code, level, found = self.code, self.code.level, self.code.assign("[]", "found")
        kinds = set()

        def keep(place: Place) -> None:
            kinds.add(place.kind)
            code.line(f"{found}.append({place.value})")

        def places() -> Iterator[Place]:
            code.need(level)
            with code.loop(f"for {(item := code.variable('item'))} in {found}"):
                yield Place(item, code.level, kind=next(iter(kinds)) if len(kinds) == 1 else "xml")

        self._find(rule, scope, keep, f"{found}.count(None) == len({found})", f"{found} = []")
        return places

    def _find(
        self, rule: Rule, scope: FastScope, keep: Callable[[Place], None], is_empty: str, clear: str
    ) -> None:
        """Keeps each place that a `let` names."""
        code = self.code

        def unguarded(rule: Rule) -> None:
            if rule.from_ is not None and not rule.steps:
                for place in self.walker.places(parse_path(rule.from_), scope):
                    keep(place)
            elif rule.first and not rule.steps:
                first(*map(long_form, rule.first))
            else:
                value = self._stepped(rule, scope)
                if scope.document.kind != "plain":
                    code.surprised_if(f"type({value.code}) is {code.constant(Element)}")
                place = Place(value.code, code.level, above=scope.current, known=value)
                with code.block(f"if {value.code} is not {code.missing}"):
                    keep(place)

        def first(option: Rule, *rest: Rule) -> None:
            if option.when is None:
                unguarded(option)
            else:
                with code.block(f"if {self._holds(option.when, scope)}"):
                    unguarded(option)
            if rest:
                with code.block(f"if {is_empty}" if option.when is None else "else"):
                    code.line(clear)
                    first(*rest)

        first(rule)
