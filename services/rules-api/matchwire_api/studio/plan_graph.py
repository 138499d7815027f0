"""Draws a plan as a graph: each task to the right of all that it waits for."""

from collections import defaultdict
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean

from matchwire.exact_json import JsonObject
from matchwire_api.studio.widgets import badge, box, icon, text

_WIDTH, _HEIGHT, _COLUMN_GAP, _ROW_GAP = 228, 66, 42, 14
_ICONS = {"operation": "cloud_download", "loop": "repeat", "transformation": "transform"}

_GraphNode = str | tuple[str, int]
"""A task's path, or the lane in which an arrow from a task crosses a column."""


def arrows_into(tasks: dict[str, JsonObject]) -> dict[str, list[str]]:
    """A loop leads to its first tasks, and what waits for a loop follows its last ones."""

    def ends(path: str) -> list[str]:
        inner = [task for task in tasks.values() if task["loop"] == path]
        awaited = {other for task in inner for other in task["waits_for"]}
        last = (task["path"] for task in inner if task["path"] not in awaited)
        return [end for each in last for end in ends(each)] or [path]

    arrows = {}
    for path, task in tasks.items():
        arrows[path] = [end for other in task["waits_for"] for end in ends(other)]
        if task["loop"] and all(tasks[o]["loop"] != task["loop"] for o in task["waits_for"]):
            arrows[path].append(task["loop"])
    return arrows


def lay_out(
    arrows: dict[str, list[str]],
) -> tuple[dict[_GraphNode, tuple[int, int]], list[list[_GraphNode]]]:
    """Each place's left edge and middle height, and the places that each arrow passes."""
    column: dict[_GraphNode, int] = {}
    for path in TopologicalSorter(arrows).static_order():
        column[path] = max((column[other] + 1 for other in arrows[path]), default=0)
    routes: list[list[_GraphNode]] = []
    before: dict[_GraphNode, list[_GraphNode]] = defaultdict(list)
    for path, others in arrows.items():
        for other in others:
            lanes = {(other, at): at for at in range(column[other] + 1, column[path])}
            column.update(lanes.items())
            routes.append([other, *lanes, path])
            for earlier, later in pairwise(routes[-1]):
                before[later].append(earlier)
    spots: dict[_GraphNode, tuple[int, int]] = {}
    for at in range(max(column.values()) + 1):
        own = [place for place in dict.fromkeys([*arrows, *column]) if column[place] == at]
        wanted = {place: fmean([spots[p][1] for p in before[place]] or [0]) for place in own}
        free = 0
        for place in sorted(own, key=wanted.__getitem__):
            half = _HEIGHT // 2 if isinstance(place, str) else 0
            middle = max(free + half, round(wanted[place]))
            spots[place], free = (at * (_WIDTH + _COLUMN_GAP), middle), middle + half + _ROW_GAP
    return spots, routes


def draw_graph(listed: list[JsonObject]) -> None:
    tasks = {task["path"]: task for task in listed}
    spots, routes = lay_out(arrows_into(tasks))
    width = max(left for left, _ in spots.values()) + _WIDTH + 8
    height = max(middle for _, middle in spots.values()) + _HEIGHT // 2 + 8
    frame = box("plan-graph").props('tabindex=0 role=group aria-label="Tasks"')
    with frame, box().style(f"width: {width}px; height: {height}px"):
        with box("", "svg").props(f"width={width} height={height} aria-hidden=true"):
            for route in routes:
                box("", "path").props["d"] = _arrow([spots[place] for place in route])
        for path, task in tasks.items():
            left, middle = spots[path]
            with box(f"task {task['kind']} {'repeated' if task['loop'] else ''}") as drawn:
                _describe(task)
            drawn.style(f"left: {left}px; top: {middle - _HEIGHT // 2}px")
            drawn.style(f"width: {_WIDTH}px; height: {_HEIGHT}px")


def _describe(task: JsonObject) -> None:
    with box("line"):
        icon(_ICONS[task["kind"]])
        text(task["path"].rpartition(".")[2], "strong clip grow")
        if task["delivers"]:
            badge(f"→ {task['delivers']}", "good")
    verb = {"operation": "calls", "loop": "for each", "transformation": "transforms by"}
    does = f"{verb[task['kind']]} {task['does']}"
    text(does, "muted small clip").props["title"] = does
    if task["waits_for"]:
        text(f"waits for {', '.join(task['waits_for'])}", "unseen")


def _arrow(spots: list[tuple[int, int]]) -> str:
    strokes = [f"M {spots[0][0]} {spots[0][1]}"]
    for (left, start), (right, end) in pairwise(spots):
        bend = right - _COLUMN_GAP // 2
        strokes.append(f"H {left + _WIDTH} C {bend} {start} {bend} {end} {right} {end}")
    return " ".join([*strokes, "m -7 -4 l 7 4 l -7 4"])
