"""All that the records of a list's entry depend on: its content, its context and its place."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import chain, groupby, takewhile
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec
from lxml import etree

from matchwire.formats import NumberText
from matchwire.rules import tree
from matchwire.rules.collector import Entries
from matchwire.rules.inputs import paths_used, rules_within
from matchwire.rules.paths import CURRENT
from matchwire.rules.plan import rules_of
from matchwire.rules.reads import Binding, Location, follow, trace_list
from matchwire.rules.records import ListRules
from matchwire.rules.tree import Node

Names = tuple[str, ...]

_ORDER = Location("the order of the items")


@dataclass(frozen=True)
class EntryReads:
    content_type: Any
    """A msgspec type for a list of entries, which keeps of each only what the rules read."""
    around: dict[tuple[str, int], tuple[Names, ...]]
    """What they read elsewhere, by the variable that it starts from and the levels above that."""
    variables: set[str]
    """All that their paths start from."""
    depends_on_order: bool
    key_paths: list[Names]
    """Of the members of an entry that its key is made from."""


@lru_cache(maxsize=4096)
def reads_of(rules: ListRules) -> EntryReads:
    reads, entry = set[Location](), {CURRENT: Binding({Location(CURRENT)})}
    items = {at for path in rules.within_entry for at in follow(path, entry, reads)}
    traced = list(trace_list(rules, {}, Binding(items, {_ORDER})))
    for one in traced:
        reads.update(one.selection, one.lets, *one.fields.values())
    for_key = {at for name in rules.origin.table.definition.key for at in traced[0].fields[name]}
    paths: dict[tuple[str, int], set[Names]] = {}
    for start, steps, levels_up in reads - {_ORDER}:
        names = takewhile(lambda step: isinstance(step, str), steps)
        paths.setdefault((start, levels_up), set()).add(tuple(map(str, names)))
    own = (*rules.fields.values(), *rules.block.let.values())
    is_numbered = any(part.numbered for rule in own for part in rules_within(rule))
    written = [
        rule for one in rules.walk() for _, rule in (*rules_of(one.block), *one.fields.items())
    ]
    return EntryReads(
        list[_projection(paths.pop((CURRENT, 0), ()))],  # type: ignore[misc]
        {start: tuple(sorted(names)) for start, names in paths.items()},
        {path.start for rule in written for path in paths_used(rule)},
        is_numbered or _ORDER in reads or bool(rules.block.order_by),
        sorted(
            tuple(map(str, at.steps))
            for at in for_key
            if at == Location(CURRENT, at.steps) and all(type(step) is str for step in at.steps)
        ),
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


class Run(NamedTuple):
    """Neighbours among a list's entries, which have the same surroundings."""

    number: int | None
    """Which path in `each` has found them. None for a whole list that counts as one entry."""
    address: tree.Address
    context: bytes
    """What the rules read around them."""
    nodes: list[Node]

    def group(self, at: int, entries: Entries) -> Entries:
        """What the rules must map to make one entry's records."""
        if self.number is None:
            return entries
        return [[self.nodes[at]] * (number == self.number) for number in range(len(entries))]


def contents_of(rules: ListRules, values: list[Any]) -> Iterable[bytes]:
    """What the rules read in each entry."""
    if values and not etree.iselement(values[0]):
        values = msgspec.convert(values, reads_of(rules).content_type)
    return map(_encode, values)


def list_identity(rules: ListRules, entries: Entries) -> Hashable:
    """Tells a feed's lists of roots apart: by their first root, and roughly by their length."""
    first = next(chain.from_iterable(entries))
    found = (tree.nodes_at([first], names) for names in reads_of(rules).key_paths)
    values = [tree.content(node[0]) for node in tree.elements(chain.from_iterable(found))]
    length = sum(map(len, entries)).bit_length()
    return length, *(value for value in values if isinstance(value, str | int))


class KeyMaker:
    """For one document. Raises ValueError or TypeError for values that it cannot encode."""

    def __init__(self) -> None:
        self._digests: dict[tuple[int, tuple[Names, ...]], tuple[object, bytes]] = {}
        self.lists: set[tree.Address] = set()
        """The provider's lists in which runs were found."""

    def runs(
        self, rules: ListRules, entries: Entries, variables: Mapping[str, Sequence[Node]]
    ) -> list[Run]:
        reads, runs = reads_of(rules), list[Run]()
        # `~` can give the name or position of any node on the way to an entry or a variable.
        outside: list[object] = [
            [(tree.address_of(node), node[0] is None) for node in nodes]
            for name, nodes in variables.items()
            if name in reads.variables
        ]
        above = [(up, paths) for (start, up), paths in reads.around.items() if start == CURRENT]
        for (start, up), paths in reads.around.items():
            if start != CURRENT:
                outside.append([self._digest(node, up, paths) for node in variables[start]])
        for number, found in enumerate(entries):
            for holder, neighbours in groupby(found, itemgetter(2)):
                nodes, address = list(neighbours), tree.address_of(holder) if holder else ()
                near = [self._digest(nodes[0], *read) for read in above]
                runs.append(Run(number, address, _encode([near, outside]), nodes))
                if holder and type(holder[0]) is list:
                    self.lists.add(address)
        if not reads.depends_on_order:
            return runs
        whole: list[object] = []
        for run in runs:
            values, names, _ = zip(*run.nodes, strict=True)
            whole += [
                run.number,
                run.address,
                run.context,
                names,
                *contents_of(rules, list(values)),
            ]
        return [Run(None, (), _encode(whole), [(None, None, None)])]

    def _digest(self, node: Node, levels_up: int, paths: tuple[Names, ...]) -> bytes:
        """Memoized, since every root of a document may read the same large part of it."""
        if not (above := tree.parent(node, levels_up)):
            return b""
        [node] = above
        if (key := (id(node[0]), paths)) not in self._digests:
            values = [[found[0] for found in tree.nodes_at([node], names)] for names in paths]
            self._digests[key] = node[0], blake2b(_encode(values), digest_size=16).digest()
        return self._digests[key][1]
