"""Which fields' rules mention a member's name, themselves or through what they are made from."""

from collections.abc import Iterator

from matchwire.rules.compile_layout import CompiledLayout
from matchwire.rules.compile_values import paths_used
from matchwire.rules.model import Block, Rule
from matchwire.rules.paths import only_name


def fields_mentioning(compiled: CompiledLayout, name: str) -> dict[str, list[str]]:
    """For each origin's pointer, its fields that may read a member of this name."""
    found = {}
    for pointer, lets in _lets(compiled.layout, compiled.layout.name, {}):
        rules = compiled.rules.get(pointer, {})
        sources = lets | {f"record.{field}": rule for field, rule in rules.items()}
        found[pointer] = [f for f, rule in rules.items() if _mentions(rule, name, dict(sources))]
    return found


def _lets(
    block: Block, pointer: str, outer: dict[str, str | Rule]
) -> Iterator[tuple[str, dict[str, str | Rule]]]:
    yield pointer, (lets := outer | block.let)
    for name, lists in block.collections.items():
        for number, inner in enumerate(lists):
            yield from _lets(inner, f"{pointer}/{name}/{number}", lets)


def _mentions(rule: str | Rule, name: str, unvisited: dict[str, str | Rule]) -> bool:
    for path in paths_used(rule):
        names = list(map(only_name, path.segments))
        if path.start not in ("record", "parent") and name in names:
            return True
        source = f"record.{names[0]}" if path.start == "record" else path.start
        if source in unvisited and _mentions(unvisited.pop(source), name, unvisited):
            return True
    return False
