"""The cache key of an entry of a provider's list: all that the entry's records depend on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import chain, takewhile
from typing import Any

import msgspec
from lxml import etree

from matchwire.formats import NumberText
from matchwire.rules import tree
from matchwire.rules.collector import Entries
from matchwire.rules.inputs import rules_within
from matchwire.rules.paths import CURRENT
from matchwire.rules.reads import Binding, Location, follow, trace_list
from matchwire.rules.records import ListRules
from matchwire.rules.tree import Node

Names = tuple[str, ...]
EntryKey = tuple[ListRules, bytes, Any, bytes]
"""The rules, what they read around the entry, its position, and what they read in it."""

_ORDER = Location("the order of the items")


@dataclass(frozen=True)
class EntryReads:
    content_type: Any
    """A msgspec type for a list of entries, which keeps of each only what the rules read."""
    around: dict[tuple[str, int], tuple[Names, ...]]
    """What they read elsewhere, by the variable that it starts from and the levels above that."""
    depends_on_order: bool


@lru_cache(maxsize=4096)
def reads_of(rules: ListRules) -> EntryReads:
    reads, entry = set[Location](), {CURRENT: Binding({Location(CURRENT)})}
    items = {at for path in rules.within_entry for at in follow(path, entry, reads)}
    for traced in trace_list(rules, {}, Binding(items, {_ORDER})):
        reads.update(traced.selection, traced.lets, *traced.fields.values())
    paths: dict[tuple[str, int], set[Names]] = {}
    for start, steps, levels_up in reads - {_ORDER}:
        names = takewhile(lambda step: isinstance(step, str), steps)
        paths.setdefault((start, levels_up), set()).add(tuple(map(str, names)))
    own = (*rules.fields.values(), *rules.block.let.values())
    is_numbered = any(part.numbered for rule in own for part in rules_within(rule))
    return EntryReads(
        list[_projection(paths.pop((CURRENT, 0), ()))],  # type: ignore[misc]
        {start: tuple(sorted(names)) for start, names in paths.items()},
        is_numbered or _ORDER in reads or bool(rules.block.order_by),
    )


def _projection(paths: Collection[Names]) -> Any:
    if not paths or () in paths:
        return Any
    # The document's names are only ever data: the fields are numbered.
    names = {f"at_{number}": name for number, name in enumerate({path[0] for path in paths})}
    fields = [
        (field, _projection([path[1:] for path in paths if path[0] == name]), msgspec.UNSET)
        for field, name in names.items()
    ]
    members = msgspec.defstruct("Read", fields, rename=names, gc=False)
    return members | list[Any] | str | int | bool | None


def _encodable(value: object) -> object:
    if isinstance(value, NumberText):
        return [str(value), str(value.number)]
    return [etree.tostring(value, encoding=str, with_tail=False)]  # type: ignore[call-overload]


_encode = msgspec.json.Encoder(enc_hook=_encodable, decimal_format="number").encode


class KeyMaker:
    """For one document. Raises ValueError or TypeError for values that it cannot encode."""

    def __init__(self) -> None:
        self._digests: dict[tuple[int, tuple[Names, ...]], tuple[object, bytes]] = {}

    def keys(
        self,
        rules: ListRules,
        entries: Entries,
        variables: Mapping[str, Sequence[Node]],
        known: Mapping[int, bytes],
    ) -> list[EntryKey]:
        """One for each entry, or one for all if they depend on their order.

        `known` has the contents of some entries already, by the id of their values.
        """
        reads, keys = reads_of(rules), list[EntryKey]()
        values = {id(n[0]): n[0] for nodes in entries for n in nodes if id(n[0]) not in known}
        read = list(values.values())
        if read and not etree.iselement(read[0]):
            read = msgspec.convert(read, reads.content_type)
        contents = {**known, **dict(zip(values, map(_encode, read), strict=True))}
        # `~` can give the name or position of any node on the way to an entry or a variable.
        outside: list[object] = [
            [(tree.address_of(node), node[0] is None) for node in nodes]
            for nodes in variables.values()
        ]
        above = [(up, paths) for (start, up), paths in reads.around.items() if start == CURRENT]
        for (start, up), paths in reads.around.items():
            if start != CURRENT:
                outside.append([self._digest(node, up, paths) for node in variables[start]])
        for number, nodes in enumerate(entries):
            holder: object = self
            for node in nodes:
                if node[2] is not holder:
                    holder, near = node[2], [self._digest(node, *read) for read in above]
                    context = _encode([number, tree.address_of(node)[:-1], near, outside])
                keys.append((rules, context, node[1], contents[id(node[0])]))
        if reads.depends_on_order:
            parts = [(context, _encode(at), content) for _, context, at, content in keys]
            return [(rules, b"", None, b"\0".join(chain.from_iterable(parts)))]
        return keys

    def _digest(self, node: Node, levels_up: int, paths: tuple[Names, ...]) -> bytes:
        """Memoized, since every root of a document may read the same large part of it."""
        if not (above := tree.parent(node, levels_up)):
            return b""
        [node] = above
        if (key := (id(node[0]), paths)) not in self._digests:
            values = [[found[0] for found in tree.nodes_at([node], names)] for names in paths]
            self._digests[key] = node[0], blake2b(_encode(values), digest_size=16).digest()
        return self._digests[key][1]
