"""Finds the paths that rules read and no sample has, which are most often typos."""

from collections.abc import Iterator, Sequence, Set
from difflib import get_close_matches
from operator import eq

from lxml.etree import _Element as Element

from matchwire.drift.dependents import traced
from matchwire.drift.shapes import Shape, Survey
from matchwire.rules import Mapper
from matchwire.rules.reads import Unnamed

Steps = tuple[str | Unnamed, ...]

_WHOLE = (10**6, None)


def mapped_paths(mapper: Mapper, layout: str) -> set[frozenset[Steps]]:
    """What each rule may read."""
    return {
        frozenset(at.steps for at in locations if at.start == "$" and not at.levels_up)
        for reads in traced(mapper.layouts[layout].roots)
        for locations in (reads.selection, reads.lets, *reads.fields.values())
    }


def absent_paths(
    rules: set[frozenset[Steps]], trees: Sequence[object], exempt: Set[Steps]
) -> dict[str, str | None]:
    """Each up to its first step that leads nowhere, with the nearest path that samples have."""
    names = {step for paths in rules for steps in paths for step in steps if isinstance(step, str)}
    shape, absent = Survey(names, set(), False).shape(list(map(_as_paths_start, trees)), None), {}
    for paths in rules:
        gaps = {steps: gap for steps in paths if (gap := _gap(shape, steps))}
        for steps, (at, nearest) in gaps.items():
            if steps not in exempt and not any(
                _is_same_from_another_level(steps, at, other)
                and gaps.get(other, _WHOLE)[0] > len(other) - len(steps) + at
                for other in paths
            ):
                absent[path_text(steps[: at + 1])] = nearest
    return dict(sorted(absent.items()))


def _gap(shape: Shape, steps: Steps) -> tuple[int, str | None] | None:
    reached = [shape]
    for at, step in enumerate(steps):
        holders = reached
        if not (reached := [after for one in holders for after in _after(one, step)]):
            present = {name for one in holders for name in _holder(one).members}
            nearest = get_close_matches(str(step), present, 1, cutoff=0.3)
            return at, path_text((*steps[:at], *nearest)) if nearest else None
    return None


def _is_same_from_another_level(steps: Steps, at: int, other: Steps) -> bool:
    """From the rules alone, `^` may lead to several levels. One of them is enough."""
    tail = steps[at:]
    start = other[: len(other) - len(tail)]
    return other[len(start) :] == tail and all(map(eq, start, steps[:at]))


def _as_paths_start(tree: object) -> object:
    if isinstance(tree, Element):
        return {tree.tag: tree}
    return list(tree) if isinstance(tree, list) else tree


def path_text(steps: Steps) -> str:
    signs = {Unnamed.ITEM: "[*]", Unnamed.DESCENDANT: "."}
    return "$" + "".join(f".{s}" if isinstance(s, str) else signs[s] for s in steps)


def _holder(shape: Shape) -> Shape:
    return _holder(shape.each) if shape.each and not shape.members else shape


def _after(shape: Shape, step: str | Unnamed) -> Iterator[Shape]:
    if isinstance(step, str):
        members = _holder(shape).members  # In XML, @ asks for the attribute.
        yield from filter(None, [members.get(step) or members.get(step.removeprefix("@"))])
        return
    yield shape  # An XML element that stands alone is a list of one.
    for below in filter(None, [shape.each, *shape.members.values()]):
        yield from _after(below, step) if step is Unnamed.DESCENDANT else [below]
