"""Which items of a root's collections can be mapped without the others: its parts.

A part is an item of the last list that a collection's `each` passes before its first `.*` or
position. It gives the same records for as long as it and the `context` stay the same.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from matchwire.feedtypes import Table
from matchwire.rules.compile_layout import CompiledLayout
from matchwire.rules.containers import implied_container
from matchwire.rules.model import Block, Layout
from matchwire.rules.paths import CURRENT, DOCUMENT, Segment, parse_condition, parse_path
from matchwire.rules.plan import Plan, blocks_within
from matchwire.rules.reads import (
    Mark,
    Read,
    Reads,
    Route,
    Scope,
    Tracer,
    Unforeseeable,
    overlap,
    way_of,
)

_TOP = Scope({()})


class Lane(NamedTuple):
    """One path of a collection's `each`."""

    pointer: str
    list_: Route
    depth: int
    """Of the items that become records."""


@dataclass(frozen=True)
class Divided:
    """A collection that falls into parts."""

    lanes: tuple[Lane, ...]
    is_entangled: bool
    """Its records depend on each other's items, so all are mapped or none."""

    @property
    def lists(self) -> set[Route]:
        return {lane.list_ for lane in self.lanes}


@dataclass(frozen=True, eq=False)
class Parts:
    collections: dict[str, Divided]
    identity: tuple[Route, ...]
    """What the root's key is made from."""
    context: tuple[Read, ...]
    """What the parts' rules read outside of the parts."""
    reads_meta: bool


def parts_of(compiled: CompiledLayout, earlier: Iterable[Layout], plan: Plan) -> Parts | None:
    """`earlier` are the layouts that are tried first."""
    layout = compiled.layout
    if (
        (layout.format, layout.mode) != ("json", "snapshot")
        or layout.read.encoding
        or any(block.action is not None for block in blocks_within(layout))
        or len(layout.each) > 1
    ):
        return None
    try:
        return _parts_of(compiled, earlier, plan)
    except Unforeseeable:
        return None


def _parts_of(compiled: CompiledLayout, earlier: Iterable[Layout], plan: Plan) -> Parts | None:
    layout, around, key = compiled.layout, Tracer(in_lists=True), Tracer()
    for tried in (*earlier, layout):
        _trace_fitting(around, tried)
    rules = plan.block(layout, plan.root, layout, set()).rules
    scope = around.item(layout, rules, _TOP)
    if layout.updated_at is not None:
        around.rule(layout.updated_at, scope)
    for name in plan.root.definition.key:
        key.add(scope.records["parent"](name))
    each = parse_path(str(layout.each[0]))
    root = way_of(each)
    if each.start not in (CURRENT, DOCUMENT) or len(root) < len(each.segments):
        return None

    def trace(tracer: Tracer, table: Table, blocks: list[Block]) -> Tracer:
        tracer.blocks(layout, plan, table, blocks, scope, set(rules))
        return tracer

    tables, collections, context = plan.root.children, {}, Reads()
    traced = {
        name: trace(Tracer(), tables[name], blocks) for name, blocks in layout.collections.items()
    }
    for name, blocks in layout.collections.items():
        table, lanes = tables[name], _lanes(f"{layout.name}/{name}", blocks, root)
        lists = {lane.list_ for lane in lanes}
        others = [around, *(reads for other, reads in traced.items() if other != name)]
        if (
            not lanes
            or table.children
            or plan.is_off(table)
            or any(overlap(*pair) for pair in combinations(lists, 2))
            or any(_enters(read, lists) for other in others for read in other.places)
        ):
            continue
        own = trace(Tracer(in_lists=True), table, blocks)
        outside = {read for read in own.places if not _lies_in(read.route, lists, Mark.OWN)}
        is_entangled = (
            own.neighbours
            or not table.definition.key
            or len(set(lanes)) < len(lanes)
            or any(_enters(read, lists) for read in outside)
        )
        collections[name] = Divided(lanes, is_entangled)
        context.places |= {one for one in outside if not _lies_in(one.route, lists, *Mark)}
        context.meta |= own.meta
    if not collections or key.meta or not key.places:
        return None
    identity = tuple({read.route for read in key.places if read.is_deep})
    seen = [one for one in context.places if one.is_deep or (one.route, True) not in context.places]
    return Parts(collections, identity, tuple(seen), context.meta)


def _trace_fitting(tracer: Tracer, layout: Layout) -> None:
    """Follows what decides whether a layout fits."""
    if layout.format == "xml" and not layout.read.json_too:
        return
    if layout.format != "json" or layout.ignore_case:
        raise Unforeseeable
    for each in layout.each:
        if not isinstance(each, str):
            raise Unforeseeable
        container = layout.container and parse_path(layout.container)
        tracer.condition(container or implied_container(parse_path(each), xml=False)[0], _TOP)
    if layout.when is not None:
        tracer.condition(parse_condition(layout.when), _TOP)


def _lanes(pointer: str, blocks: list[Block], root: Route) -> tuple[Lane, ...]:
    """None at all, unless every path has parts and keeps their order."""
    lanes = []
    for number, block in enumerate(blocks):
        for path in (parse_path(str(each)) for each in block.each):
            fans = [at for at, step in enumerate(way_of(path)) if step is Mark.OWN]
            starts_at_root = path.start == CURRENT or (path.start == DOCUMENT and not root)
            only_descends = all(isinstance(segment, Segment) for segment in path.segments)
            if block.order_by or not (fans and starts_at_root and only_descends):
                return ()
            list_ = root + way_of(path)[: fans[-1]]
            lanes.append(Lane(f"{pointer}/{number}", list_, len(root) + len(path.segments)))
    return tuple(lanes)


def _enters(read: Read, lists: set[Route]) -> bool:
    """Whether it may see anything of these lists' items."""
    route = read.route
    return any(overlap(route, one) and (read.is_deep or len(route) > len(one)) for one in lists)


def _lies_in(route: Route, lists: set[Route], *marks: Mark) -> bool:
    """Whether it surely leads into an item of these lists, by steps of these kinds."""
    steps = tuple(Mark.OWN if step in marks else step for step in route)
    return any(steps[: len(one) + 1] == (*one, Mark.OWN) for one in lists)
