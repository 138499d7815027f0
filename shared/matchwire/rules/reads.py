"""Works out, from the rules alone, which parts of a JSON document they can read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cache
from typing import ClassVar, NamedTuple

from matchwire.feedtypes import Table
from matchwire.rules.model import Block, Layout, Rule, long_form
from matchwire.rules.paths import (
    CURRENT,
    DOCUMENT,
    Expression,
    Filter,
    Operation,
    OwnKey,
    Parent,
    Path,
    Segment,
    Wildcard,
    parse_condition,
    parse_path,
)
from matchwire.rules.plan import Plan
from matchwire.rules.step_model import Step

_MAX_ROUTES = 200


class Mark(Enum):
    OWN = "of what is surely a list, the item on the way to the record at hand"
    ANY = "any item or member"
    MADE = "a value that a rule has made, which hangs on its item"

    __hash__ = object.__hash__  # Enum's own is written in Python.


Route = tuple[str | Mark, ...]
"""Places in a document, by the way from its top."""


class Read(NamedTuple):
    route: Route
    is_deep: bool
    """Otherwise only whether it is there, or how many items it has."""


class Unforeseeable(Exception):
    """The rules may read anything."""


@dataclass
class Reads:
    places: set[Read] = field(default_factory=set)
    meta: bool = False
    neighbours: bool = False
    """A record depends on the items before it."""

    def add(self, other: "Reads") -> None:
        self.places |= other.places
        self.meta |= other.meta
        self.neighbours |= other.neighbours


Found = tuple[set[Route], Reads]
"""Where a variable may stand, and what was read to find that."""


@dataclass(frozen=True)
class Scope:
    current: set[Route]
    variables: Mapping[str, Found] = field(default_factory=dict)
    records: Mapping[str, Callable[[str], Reads]] = field(default_factory=dict)
    """For `$record` and `$parent`, what each field reads."""


@dataclass
class Tracer(Reads):
    """Gathers more than is really read, and never less."""

    in_lists: bool = False
    """The `way_of` each path in `each` is known to lead through lists, not objects."""
    shallow: ClassVar[tuple[str, ...]] = ("!", "&&", "||", "length", "count")
    """The operations that do not look at their operands' values."""

    def blocks(
        self,
        layout: Layout,
        plan: Plan,
        table: Table,
        blocks: Sequence[Block],
        outer: Scope,
        inherited: set[str],
    ) -> Scope:
        """Follows a table's lists and all below them. Gives the scope of the last one's items."""
        inner = outer
        for block in () if plan.is_off(table) else blocks:
            own = plan.block(layout, table, block, inherited).rules
            inner = self.item(block, own, outer)
            for name, below in block.collections.items():
                self.blocks(layout, plan, table.children[name], below, inner, set(own))
        return inner

    def item(self, block: Block, rules: Mapping[str, str | Rule], outer: Scope) -> Scope:
        """Follows the rules of a list's items. Gives the scope of its collections."""
        items = set[Route]()
        for each in block.each:
            if not isinstance(each, str):
                raise Unforeseeable
            path = parse_path(each)
            items |= self.path(path, outer, len(way_of(path)) if self.in_lists else 0)
        self.note(items, is_deep=False)
        if block.container is not None:
            self.condition(parse_path(block.container), outer)
        # `where` and `order_by` would see the outer variable.
        if block.let.keys() & outer.variables.keys():
            raise Unforeseeable
        variables = {**outer.variables, "item": (items, Reads())}
        scope = Scope(items, variables, outer.records)
        for name, rule in block.let.items():
            own = type(self)()
            variables[name] = own.places_of(rule, scope), own
            self.add(own)

        @cache
        def of_field(name: str) -> Reads:
            (own := type(self)()).rule(rules[name], with_record)
            return own

        with_record = replace(scope, records={**outer.records, "record": of_field})
        for name in rules:
            self.add(of_field(name))
        for rule in (*block.order_by, Rule(value=None, when=block.where)):
            self.rule(rule, scope)
        return replace(scope, records={"parent": of_field})

    def rule(self, written: str | Rule, scope: Scope) -> None:
        self.note(self.places_of(written, scope), is_deep=True)

    def note(self, routes: Iterable[Route], *, is_deep: bool) -> None:
        self.places |= {Read(route, is_deep) for route in routes if Mark.MADE not in route}

    def places_of(self, written: str | Rule, scope: Scope) -> set[Route]:
        rule, found = long_form(written), set[Route]()
        self.neighbours |= rule.numbered
        if rule.when is not None:
            self.condition(parse_condition(rule.when), scope)
        for step in rule.steps:
            if isinstance(step, Step) and step.date and step.date.zone_from is not None:
                self.rule(step.date.zone_from, scope)
        for part in rule.first or rule.join or rule.key or rule.sum or ():
            found |= self.places_of(part, scope)
        for path in filter(None, (rule.from_, rule.count, rule.last)):
            found |= self.path(parse_path(path), scope)
        for rank in rule.order_by:
            self.rule(rank, replace(scope, current=found))
        names_places = not rule.steps and (rule.first or rule.from_ or rule.last)
        self.note(found, is_deep=not names_places)
        return found if names_places else {(*route, Mark.MADE) for route in scope.current}

    def condition(self, expression: Expression, scope: Scope, *, is_deep: bool = False) -> None:
        if isinstance(expression, Path):
            self.note(self.path(expression, scope), is_deep=is_deep)
        elif isinstance(expression, Operation):
            for operand in expression.operands:
                self.condition(operand, scope, is_deep=expression.name not in self.shallow)

    def path(self, path: Path, scope: Scope, own_steps: int = 0) -> set[Route]:
        if path.start in scope.records:
            self.add(scope.records[path.start]((path.names() or ())[0]))
            return set()
        routes = self._start(path, scope)
        for number, segment in enumerate(path.segments):
            if isinstance(segment, Parent):
                self.note(routes, is_deep=False)
                routes = {above for route in routes for above in _parents(route)}
            elif isinstance(segment, OwnKey):
                self.note(routes, is_deep=False)
                routes = {(*route, Mark.MADE) for route in routes}
            elif segment.descends:
                raise Unforeseeable
            else:
                holders, routes = routes, set()
                fan = Mark.OWN if number < own_steps else Mark.ANY
                for selector in segment.selectors:
                    step = selector if isinstance(selector, str) else fan
                    routes |= (chosen := {(*route, step) for route in holders})
                    if isinstance(selector, Filter):
                        self.condition(selector.condition, replace(scope, current=chosen))
            if len(routes) > _MAX_ROUTES:
                raise Unforeseeable
        return routes

    def _start(self, path: Path, scope: Scope) -> set[Route]:
        if path.start in (CURRENT, DOCUMENT):
            return scope.current if path.start == CURRENT else {()}
        if path.start == "meta":
            self.meta = True
            return set()
        if path.start == "previous":
            raise Unforeseeable
        routes, reads = scope.variables[path.start]
        self.add(reads)
        return routes


def way_of(path: Path) -> Route:
    """Its start, for as long as that has only names, `[*]` and filters."""
    way: list[str | Mark] = []
    for segment in path.segments:
        match segment:
            case Segment((str(name),), descends=False):
                way.append(name)
            case Segment((Wildcard(dotted=False) | Filter(),), descends=False):
                way.append(Mark.OWN)
            case _:
                break
    return tuple(way)


def _parents(route: Route) -> Iterable[Route]:
    """`^` passes over lists, and only a name shows that its holder is none."""
    for end in reversed(range(len(route))):
        if route[end] is not Mark.OWN or not end:
            yield route[:end]
        if isinstance(route[end], str):
            return


def overlap(one: Route, other: Route) -> bool:
    """Whether one may lie on the way to the other."""
    pairs = zip(one, other, strict=False)
    return all(a == b or isinstance(a, Mark) or isinstance(b, Mark) for a, b in pairs)
