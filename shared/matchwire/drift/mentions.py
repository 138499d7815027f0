"""Which rules mention a member's name, themselves or through what they are made from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from matchwire.feedtypes import Table
from matchwire.rules.compile_layout import CompiledLayout
from matchwire.rules.inputs import paths_used
from matchwire.rules.model import Block, Rule
from matchwire.rules.paths import Segment

Rules = dict[str, str | Rule]


@dataclass
class Mentions:
    fields: dict[str, list[str]] = field(default_factory=dict)
    """For each origin's pointer, the fields that may read the member."""
    tables: set[Table] = field(default_factory=set)
    """Those whose items or keys may depend on it."""


def mentions(compiled: CompiledLayout, root: Table, name: str) -> Mentions:
    found = Mentions()
    for pointer, table, block, lets in _lists(compiled.layout, root, compiled.layout.name, {}):
        rules = compiled.rules.get(pointer, {})
        sources = lets | {f"record.{field}": rule for field, rule in rules.items()}
        fields = [field for field, rule in rules.items() if _any([rule], name, dict(sources))]
        found.fields[pointer] = fields
        choosing = [*block.each, Rule(value=None, when=block.where)]
        if set(fields) & set(table.definition.key) or _any(choosing, name, sources):
            found.tables.add(table)
    return found


def _lists(
    block: Block, table: Table, pointer: str, outer: Rules
) -> Iterator[tuple[str, Table, Block, Rules]]:
    yield pointer, table, block, (lets := outer | block.let)
    for name, lists in block.collections.items():
        for number, inner in enumerate(lists):
            if name in table.children:
                yield from _lists(inner, table.children[name], f"{pointer}/{name}/{number}", lets)


def _any(rules: Iterable[str | Rule], name: str, unvisited: Rules) -> bool:
    for path in (path for rule in rules for path in paths_used(rule)):
        source = path.start
        if source in ("record", "parent"):
            source += f".{(path.names() or ())[0]}"
        elif any(isinstance(part, Segment) and name in part.selectors for part in path.segments):
            return True
        if source in unvisited and _any([unvisited.pop(source)], name, unvisited):
            return True
    return False
