"""Writes paths as nested loops, with each place on the way in a local variable."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from lxml.etree import _Element as Element

from matchwire.rules import tree
from matchwire.rules.fast import runtime
from matchwire.rules.fast.code import Code, Unsupported, Value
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
    Selector,
    Wildcard,
    only_name,
)

Segments = tuple[Segment | Parent | OwnKey, ...]


@dataclass(frozen=True)
class Place:
    value: str
    level: int
    """The loop on which it depends."""
    key: Value | None = None
    above: "Place | None" = None
    """None at the top, and where it is not known."""
    in_list: bool | None = None
    """Whether `above` is a list; None where only the document can tell."""
    kind: Literal["plain", "element", "xml"] = "plain"
    """`xml` is an element or anything else that an XML path finds."""
    node: str | None = None
    """A variable that holds its node already."""
    known: Value | None = None
    """Its value, where more than the code is known."""


@dataclass(frozen=True)
class Variable:
    places: Callable[[], Iterator[Place]] | None
    """Opens a block for each place that it may hold. None if only careful rules can read it."""
    nodes: Callable[[], str]
    """Writes what makes it a list of nodes for a careful rule, and names that list."""
    is_single: bool = True


@dataclass(frozen=True)
class FastScope:
    current: Place
    document: Place
    variables: Mapping[str, Variable] = field(default_factory=dict)
    records: Mapping[str, tuple[int, Mapping[str, Value]]] = field(default_factory=dict)
    """`$record` and `$parent`: their loop, and the fields that are worked out."""

    def with_variable(self, name: str, variable: Variable) -> "FastScope":
        return replace(self, variables={**self.variables, name: variable})


_EVERY = Segment((Wildcard(dotted=False),))


class _Join(NamedTuple):
    """A filter such as `[?@.id == $item.player_id]`."""

    at: int
    own: Path
    wanted: Path


def _join_in(path: Path) -> _Join | None:
    if any(isinstance(part, Parent | OwnKey) for part in path.segments):
        return None
    for at, part in enumerate(path.segments):
        match part:
            case Segment((Filter(Operation("==", (Path() as own, Path() as wanted))),), False):
                # From `@`, the list is another for each record, and an index would not pay.
                is_join = own.start == CURRENT and CURRENT not in (wanted.start, path.start)
                return _Join(at, own, wanted) if is_join else None
    return None


class Walker:
    """Each generator yields a place while the code stands inside the block that has found it."""

    def __init__(
        self,
        code: Code,
        holds: Callable[[Expression, FastScope], str],
        value: Callable[[Path, FastScope], Value],
        exact_types: frozenset[type],
    ) -> None:
        self.code, self._holds, self._value = code, holds, value
        self.exact_types = exact_types

    def is_single(self, path: Path, scope: FastScope) -> bool:
        """Whether the path surely finds at most one place."""
        variable = scope.variables.get(path.start)
        steps = [part for part in path.segments if isinstance(part, Segment)]
        if (steps and scope.document.kind != "plain") or (variable and not variable.is_single):
            return False
        return all(
            not step.descends and len(step.selectors) == 1 and type(step.selectors[0]) in (str, int)
            for step in steps
        )

    def places(self, path: Path, scope: FastScope, *, items: bool = False) -> Iterator[Place]:
        """With `items`, each place knows the way to it, so XML's must be elements."""
        if not items and (join := _join_in(path)):
            return self._joined(path, join, scope)
        return self._walk(path, scope, items)

    def _walk(self, path: Path, scope: FastScope, items: bool) -> Iterator[Place]:
        if path.start in (CURRENT, DOCUMENT):
            starts = iter([scope.current if path.start == CURRENT else scope.document])
        elif path.start in scope.records or not (find := scope.variables[path.start].places):
            raise Unsupported
        else:
            starts = find()
        for start in starts:
            yield from self._follow(start, path.segments, scope, items)

    def _joined(self, path: Path, join: "_Join", scope: FastScope) -> Iterator[Place]:
        """Looks items up in an index, which is built once for as long as their list stays."""
        code, kinds = self.code, set()
        every = replace(path, segments=(*path.segments[: join.at], _EVERY))

        def key_of(path: Path, scope: FastScope) -> str:
            # Other values can be equal in a condition and not in a dictionary, or the reverse.
            key = self._value(path, scope).code
            code.surprised_if(f"type({key}) not in {code.constant(self.exact_types)}")
            return key

        def build() -> Value:
            index = code.assign("{}", "index")
            for place in self._walk(every, scope, items=True):
                kinds.add(place.kind)
                key = key_of(join.own, replace(scope, current=place))
                code.line(f"{index}.setdefault({key}, []).append({place.value})")
            return Value(index)

        index, item = code.once(build).code, code.variable("item")
        with code.block(f"if {index}"):
            wanted = key_of(join.wanted, scope)
            with code.loop(f"for {item} in {index}.get({wanted}, ())"):
                place = Place(
                    item, code.level, kind=next(iter(kinds)) if len(kinds) == 1 else "xml"
                )
                yield from self._follow(place, path.segments[join.at + 1 :], scope, items=False)

    def node(self, place: Place) -> str:
        self.code.need(place.level)
        if place.node:
            return place.node
        if (above := place.above) is None:
            raise Unsupported
        outer = self.code.once(lambda: Value(self.node(above))).code
        key = place.key.code if place.key else None
        return self.code.assign(f"({place.value}, {key}, {outer})", "node")

    def _follow(
        self, place: Place, segments: Segments, scope: FastScope, items: bool
    ) -> Iterator[Place]:
        if not segments:
            self.code.need(place.level)
            yield place
            return
        first, rest = segments[0], segments[1:]
        if isinstance(first, Parent):
            yield from self._follow(self._parent(place), rest, scope, items)
            return
        self.code.need(place.level)
        if isinstance(first, OwnKey):
            key = place.above.key if place.above and place.kind == "element" else place.key
            if key is None or rest or items:
                raise Unsupported
            yield Place(key.code, place.level, known=key)
            return
        if first.descends:
            raise Unsupported
        if place.kind != "plain":
            for selector in first.selectors:
                yield from self._in_xml(place, selector, rest, scope, items)
            return
        names: list[str] = []
        while len(names) < len(segments) and (name := only_name(segments[len(names)])) is not None:
            names.append(name)
        if names:
            for found in self._members(place, names):
                yield from self._follow(found, segments[len(names) :], scope, items)
            return
        for selector in first.selectors:
            for found in self._selected(place, selector, scope):
                yield from self._follow(found, rest, scope, items)

    def _parent(self, place: Place) -> Place:
        while above := place.above:
            if above.node == "document":
                return above
            if place.in_list is None:
                self.code.need(above.level)
                # A named value hangs on its item; any other place of this kind came from `[*]`.
                is_list = f"isinstance({above.value}, list)"
                self.code.surprised_if(f"not {is_list}" if place.key else is_list)
            if place.in_list is False or not place.key:
                return above
            place = above
        raise Unsupported

    def member(self, place: Place, names: list[str]) -> str:
        """A variable with the value under these names, or MISSING."""
        code, found = self.code, self.code.variable("value")
        *way, last = map(code.constant, names)
        holder = place.value + "".join(f"[{name}]" for name in way)
        code.line(f"try: {found} = {holder}.get({last}, {code.missing})")
        code.line(f"except (KeyError, TypeError, AttributeError): {found} = {code.missing}")
        return found

    def _members(self, place: Place, names: list[str]) -> Iterator[Place]:
        found = self.member(place, names)
        for key in map(self.code.known, names):
            place = Place(f"{place.value}[{key.code}]", place.level, key, place, in_list=False)
        with self.code.block(f"if {found} is not {self.code.missing}"):
            yield replace(place, value=found)

    def _selected(self, place: Place, selector: Selector, scope: FastScope) -> Iterator[Place]:
        code, holder = self.code, place.value
        key, item = code.variable("key"), code.variable("item")
        match selector:
            case str():
                yield from self._members(place, [selector])
            case int() if selector >= 0:
                with code.block(f"if isinstance({holder}, list) and len({holder}) > {selector}"):
                    code.line(f"{item} = {holder}[{selector}]")
                    yield Place(item, place.level, code.known(selector), place, in_list=True)
            case Wildcard(dotted=True):
                others = code.call(runtime.no_members, holder)
                members = f"{holder}.items() if type({holder}) is dict else {others}"
                with code.loop(f"for {key}, {item} in {members}"):
                    yield Place(item, code.level, Value(key, is_text=True), place, in_list=False)
            case Wildcard() | Filter():
                others = code.call(runtime.pairs, holder)
                pairs = f"enumerate({holder}) if type({holder}) is list else {others}"
                with code.loop(f"for {key}, {item} in {pairs}"):
                    yield from self._chosen(
                        Place(item, code.level, Value(key), place), selector, scope
                    )
            case _:
                raise Unsupported

    def _chosen(self, place: Place, selector: object, scope: FastScope) -> Iterator[Place]:
        if not isinstance(selector, Filter):
            yield place
            return
        holds = self._holds(selector.condition, replace(scope, current=place))
        with self.code.block(f"if {holds}"):
            yield place

    def _in_xml(
        self, place: Place, name: Selector, rest: Segments, scope: FastScope, items: bool
    ) -> Iterator[Place]:
        code = self.code
        if not isinstance(name, str) or not tree.is_xml_name(name):
            raise Unsupported
        key, item, tag = code.variable("key"), code.variable("item"), code.known(name)
        if not rest and not items:
            with code.loop(f"for {item} in {code.call(runtime.named, place.value, tag.code)}"):
                yield Place(item, code.level, kind="xml")
            return
        if rest and not (isinstance(rest[0], Segment) and not rest[0].descends):
            raise Unsupported
        pick: Selector | None = None
        match rest[:1]:
            case (Segment((int() | Filter() | Wildcard(dotted=False) as pick,)),):
                rest = rest[1:]
        if isinstance(pick, int) and pick < 0:
            raise Unsupported
        elements = code.call(runtime.children, place.value, tag.code)
        if place.kind == "element":
            elements = f"{place.value}.iterchildren({tag.code})"
        if not rest and pick is None:
            is_element = f"type({place.value}) is {code.constant(Element)}"
            code.surprised_if(f"{is_element} and {place.value}.get({tag.code}) is not None")
        # Nothing reads the elements of a name as a whole; their node need only be a list.
        group = Place(code.constant(tree.Siblings()), place.level, tag, place, in_list=False)
        with code.loop(f"for {key}, {item} in enumerate({elements})"):
            if isinstance(pick, int):
                code.line(f"if {key} != {pick}: continue")
            element = Place(item, code.level, Value(key), group, in_list=True, kind="element")
            for found in self._chosen(element, pick, scope):
                yield from self._follow(found, rest, scope, items)
