"""Whether a layout's documents fall into pieces that can be mapped each without the others.

The pieces are the items of the first list on the way to the roots. Such a piece gives the same
records for as long as it and the `context` stay the same.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile

from matchwire.rules.compile_layout import CompiledLayout
from matchwire.rules.compile_values import source_paths
from matchwire.rules.containers import implied_container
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
    only_name,
    parse_condition,
    parse_path,
    paths_within,
)
from matchwire.rules.plan import Plan, blocks_within
from matchwire.rules.reads import Mark, Read, Route, Scope, Tracer, Unforeseeable, overlap
from matchwire.rules.step_model import Step

Names = tuple[str, ...]
Depths = Mapping[str, int]
"""For `@` and each variable, how often `^` can surely be taken without leaving the piece."""


@dataclass(frozen=True)
class Cut:
    names: Names
    """The way to the list."""
    context: tuple[Names, ...]
    """What the rules read of the rest of the document."""
    reads_meta: bool
    reads: frozenset[Read]
    """What the rules read within a JSON piece, by routes from it. Empty where that is not known."""


class _Entangled(Exception):
    """One piece's records may depend on another piece."""


def cut_of(compiled: CompiledLayout, earlier: Iterable[Layout], plan: Plan) -> Cut | None:
    """`earlier` are the layouts that are tried first. The first piece is never left out."""
    layout = compiled.layout
    if (
        layout.format not in ("json", "table")
        or layout.mode != "snapshot"
        or any(block.action is not None for block in blocks_within(layout))
        or layout.ignore_case
        or layout.order_by
        or layout.container is not None
        or len(layout.each) > 1
        or not isinstance(layout.each[0], str)
        or (layout.format == "json" and layout.read.encoding)
    ):
        return None
    each = parse_path(layout.each[0])
    names = _leading_names(each)
    wildcard, rest = each.segments[len(names) : len(names) + 1], each.segments[len(names) + 1 :]
    if each.start not in (CURRENT, DOCUMENT) or wildcard != (Segment((Wildcard(dotted=False),)),):
        return None
    reach = _Reach(compiled, names)
    try:
        for tried in (*earlier, layout) if layout.format == "json" else (layout,):
            _check_fitting(tried, names, with_lists=tried is not layout)
        item = reach.path(Path(CURRENT, rest), {CURRENT: 0})
        reach.item(layout, layout.name, {CURRENT: item})
    except _Entangled:
        return None
    reads = _reads_within(layout, plan, names) if layout.format == "json" else frozenset()
    return Cut(names, tuple(sorted(reach.context)), reach.reads_meta, reads)


def _reads_within(layout: Layout, plan: Plan, list_: Names) -> frozenset[Read]:
    tracer = _MemberTracer()
    piece: Route = (*list_, Mark.ANY)
    try:
        scope = tracer.blocks(layout, plan, plan.root, [layout], Scope({()}), set())
        if layout.updated_at is not None:
            tracer.rule(layout.updated_at, scope)
    except Unforeseeable:
        return frozenset()
    seen = (read for read in tracer.places if overlap(read.route, piece))
    return frozenset(Read(route[len(piece) :], is_deep) for route, is_deep in seen)


class _MemberTracer(Tracer):
    """An object's length depends on members that nothing else reads."""

    shallow = ("!", "&&", "||", "count")


def _leading_names(path: Path) -> Names:
    names = takewhile(lambda name: name is not None, map(only_name, path.segments))
    return tuple(map(str, names))


def _stays_outside(path: Path, list_: Names) -> bool:
    names = _leading_names(path)
    turns_off = any(name != other for name, other in zip(names, list_, strict=False))
    return (turns_off or len(names) > len(list_)) and not _climbs(path)


def _climbs(path: Path) -> bool:
    return any(Parent() in inner.segments for inner in paths_within(path))


def _check_fitting(layout: Layout, list_: Names, *, with_lists: bool) -> None:
    """Whether a layout fits must not depend on any piece but the first."""

    def check(expression: Expression, *, shallow: bool) -> None:
        if isinstance(expression, Operation):
            counts = expression.name in ("!", "&&", "||", "length", "count")
            for operand in expression.operands:
                check(operand, shallow=counts)
        elif isinstance(expression, Path):
            for inner in list(paths_within(expression))[1:]:
                if inner.start != CURRENT:
                    check(inner, shallow=False)
            names, first = _leading_names(expression), Segment((0,))
            is_first = names == list_ and expression.segments[len(names) :][:1] == (first,)
            is_safe = is_first or (shallow and expression.names() is not None)
            if expression.start in (CURRENT, DOCUMENT) and (
                _climbs(expression) or not (is_safe or _stays_outside(expression, list_))
            ):
                raise _Entangled

    if layout.format == "xml" and not layout.read.json_too:
        return
    if with_lists and (layout.format != "json" or layout.ignore_case or layout.container):
        raise _Entangled
    if layout.when is not None:
        check(parse_condition(layout.when), shallow=True)
    for each in layout.each if with_lists else ():
        if not isinstance(each, str):
            raise _Entangled
        check(implied_container(parse_path(each), xml=False)[0], shallow=True)


class _Reach:
    """Follows every path of a layout, to see that none leads from one piece to another."""

    def __init__(self, compiled: CompiledLayout, list_: Names) -> None:
        self._rules, self._list = compiled.rules, list_
        self.context: set[Names] = set()
        self.reads_meta = False
        self._is_root = True

    def item(self, block: Block, pointer: str, depths: Depths) -> None:
        depths = {**depths, "item": depths[CURRENT]}
        for name, rule in block.let.items():
            # `where` and `order_by` see the outer variable or this one, so the lesser counts.
            depth = self.rule(rule, depths)
            depths[name] = min(depth, depths.get(name, depth))
        rules = [*block.fields.values(), *self._rules.get(pointer, {}).values(), *block.order_by]
        rules.append(Rule(value=None, when=block.where))
        if isinstance(block, Layout) and block.updated_at is not None:
            rules.append(block.updated_at)
        for rule in rules:
            self.rule(rule, depths)
        self._is_root = False
        for name, lists in block.collections.items():
            for number, inner in enumerate(lists):
                if inner.container is not None:
                    self.rule(inner.container, depths)
                depth = min(self.rule(each, depths) for each in inner.each)
                self.item(inner, f"{pointer}/{name}/{number}", {**depths, CURRENT: depth})

    def rule(self, written: str | Rule, depths: Depths) -> int:
        rule = long_form(written)
        if rule.numbered and self._is_root:
            raise _Entangled
        if rule.when is not None:
            self._condition(parse_condition(rule.when), depths)
        for step in rule.steps:
            if isinstance(step, Step) and step.date and step.date.zone_from is not None:
                self.rule(step.date.zone_from, depths)
        parts = rule.first or rule.join or rule.key or rule.sum
        if parts:
            found = [self.rule(part, depths) for part in parts]
        else:
            own = source_paths(rule.model_copy(update={"order_by": []}))
            found = [self.path(parse_path(path), depths) for path in own]
        for rank in rule.order_by:
            self.rule(rank, {**depths, CURRENT: found[0]})
        names_places = not rule.steps and (rule.first or rule.from_ or rule.last)
        return min(found) if names_places else depths[CURRENT]

    def _condition(self, expression: Expression, depths: Depths) -> None:
        if isinstance(expression, Path):
            self.path(expression, depths)
        elif isinstance(expression, Operation):
            for operand in expression.operands:
                self._condition(operand, depths)

    def path(self, path: Path, depths: Depths) -> int:
        if path.start == "previous":
            raise _Entangled
        if path.start == DOCUMENT:
            if not _stays_outside(path, self._list):
                raise _Entangled
            self.context.add(_leading_names(path))
        self.reads_meta |= path.start == "meta"
        # What lies outside counts as no depth at all, so nothing can climb out of it.
        depth = depths.get(path.start, 0) - (path.start == DOCUMENT) * len(_leading_names(path))
        for segment in path.segments:
            if isinstance(segment, Parent | OwnKey):
                if depth <= 0:
                    raise _Entangled
                depth -= isinstance(segment, Parent)
                continue
            depth += all(isinstance(selector, str) for selector in segment.selectors)
            for selector in segment.selectors:
                if isinstance(selector, Filter):
                    self._condition(selector.condition, {**depths, CURRENT: depth})
        return depth
