"""Finds the paths that rules read and no sample has, which are most often typos."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from matchwire.drift.dependents import traced
from matchwire.drift.shapes import Shape, Survey
from matchwire.rules import Mapper
from matchwire.rules.reads import Unnamed

Steps = tuple[str | Unnamed, ...]


def mapped_paths(mapper: Mapper, layout: str) -> set[Steps]:
    return {
        location.steps
        for reads in traced(mapper.layouts[layout].roots)
        for locations in (reads.selection, reads.lets, *reads.fields.values())
        for location in locations
        if location.start == "$" and not location.levels_up
    }


def absent_paths(paths: set[Steps], trees: Sequence[object]) -> dict[str, str | None]:
    """Each up to its first step that leads nowhere, with the nearest path that samples have."""
    names = {step for steps in paths for step in steps if isinstance(step, str)}
    shape, absent = Survey(names, set(), False).shape(list(trees), None), {}
    for steps in paths:
        reached = [shape]
        for at, step in enumerate(steps):
            holders = reached
            if not (reached := [after for one in holders for after in _after(one, step)]):
                present = {name for one in holders for name in _holder(one).members}
                nearest = get_close_matches(str(step), present, 1, cutoff=0.3)
                absent[path_text(steps[: at + 1])] = (
                    path_text((*steps[:at], *nearest)) if nearest else None
                )
                break
    return dict(sorted(absent.items()))


def path_text(steps: Steps) -> str:
    signs = {Unnamed.ITEM: "[*]", Unnamed.DESCENDANT: "."}
    return "$" + "".join(f".{s}" if isinstance(s, str) else signs[s] for s in steps)


def _holder(shape: Shape) -> Shape:
    return _holder(shape.each) if shape.each and not shape.members else shape


def _after(shape: Shape, step: str | Unnamed) -> Iterator[Shape]:
    if isinstance(step, str):
        yield from filter(None, [_holder(shape).members.get(step)])
        return
    yield shape  # An XML element that stands alone is a list of one.
    for below in filter(None, [shape.each, *shape.members.values()]):
        yield from _after(below, step) if step is Unnamed.DESCENDANT else [below]
