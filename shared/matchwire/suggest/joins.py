"""Follows ids to the lists that describe them, as from `team_h` to an entry of `teams`."""

from collections.abc import Iterable

from matchwire.rules.tree import Node
from matchwire.suggest.columns import Column, Flattener, ancestors, as_text, own_keys
from matchwire.suggest.trees import SampleLocation, below, places
from matchwire.suggest.vocabulary import UNKNOWN

_REFERRED_TO = frozenset({"team", "player", "venue", "referee", "competition", "coach", "lineup"})
_REFERRING = _REFERRED_TO | {"home", "away", "in", "out", "assist", "scorer"}
_NEUTRAL = frozenset({"id", "match", "substitution", "related", "1", "2", "?h", "?a"})
_MAX_JOINS = 12
_MAX_ENTRIES = 5000


class Joiner:
    def __init__(self, flattener: Flattener) -> None:
        self.flattener = flattener
        self._directories: dict[tuple[int, ...], list[tuple[SampleLocation, list[Column]]]] = {}

    def joined(self, nodes: list[Node], columns: list[Column]) -> list[Column]:
        references = [
            column
            for column in columns
            if column.filled
            and _REFERRING & set(column.words)
            and len(odd := set(column.words) - _REFERRING - _NEUTRAL) <= 1
            and all(word.startswith(UNKNOWN) for word in odd)
            and "$" not in column.path
            and ({"home", "away"} & set(column.words) or not any(" " in t for t in column.texts))
        ][:_MAX_JOINS]
        found: list[Column] = []
        taken: set[int] = set()
        own = {id(node[0]) for node in nodes}
        for hops, around in enumerate([nodes, *ancestors(nodes)] if references else []):
            start = "$" if around[0][2] is None else "^" * hops
            for place, described in self._directories_in(around):
                if id(place.values[0]) in taken or id(place.values[0]) in own:
                    continue
                taken.add(id(place.values[0]))
                if hops and any(self.flattener.trees.plain(nodes[0]) is v for v in place.values):
                    continue
                holders = self._holders(place, around)
                for reference in references:
                    if reference.path.startswith(place.path.removesuffix("[*]") + "["):
                        continue
                    found += _follow(reference, start, place, described, holders)
        return found

    def _directories_in(self, around: list[Node]) -> list[tuple[SampleLocation, list[Column]]]:
        distinct = {id(node[0]): node for node in around}
        if (key := tuple(distinct)) not in self._directories:
            self._directories[key] = [
                (place, self._described(place, distinct.values()))
                for place in places([self.flattener.trees.plain(n) for n in distinct.values()])
                if place.is_list
                and place.lists_above <= 1
                and place.names
                and len(place.values) <= _MAX_ENTRIES
                and (_REFERRED_TO | {"score"}) & self._kind(place)
            ]
        return self._directories[key]

    def _kind(self, place: SampleLocation) -> set[str]:
        """What a list holds, by its name or, where that says nothing, by its items' `type`."""
        words = self.flattener.words
        named = {word for word in words(place.names[-1]) if not word.startswith(UNKNOWN)}
        types = (item.get("type") for item in place.values if isinstance(item, dict))
        return named or {word for one in types if isinstance(one, str) for word in words(one)}

    def _described(self, place: SampleLocation, around: Iterable[Node]) -> list[Column]:
        nodes = [entry for node in around for entry in self.flattener.trees.find(place.path, node)]
        keys = own_keys(nodes) if len(nodes) == len(place.values) else []
        said = tuple(word for word in self.flattener.words(place.names[-1]) if word == "score")
        return self.flattener.own(place.values, Column("", words=said)) + keys

    def _holders(self, place: SampleLocation, around: list[Node]) -> list[list[int]]:
        """For each row, the positions of the entries that it can reach."""
        trees = self.flattener.trees
        position = {id(value): at for at, value in enumerate(place.values)}
        reach = {
            identity: [
                position[key]
                for entry in trees.find(place.path, node)
                if (key := id(trees.plain(entry))) in position
            ]
            for identity, node in {id(node[0]): node for node in around}.items()
        }
        return [reach[id(node[0])] for node in around]


def _follow(
    reference: Column,
    start: str,
    place: SampleLocation,
    described: list[Column],
    holders: list[list[int]],
) -> list[Column]:
    for key in described:
        is_key = "id" in key.leaf or (key.leaf in (("name",), ("team",)) and "score" in key.words)
        if (
            not is_key
            or not set(key.words) <= _REFERRED_TO | {"id", "name", "score"}
            or "[" in key.path.replace("['", "")
        ):
            continue
        rows = _rows(reference, key, holders)
        if not rows or sum(row is not None for row in rows) < 0.8 * len(reference.filled):
            continue
        entry = below(start, place.path.removesuffix("[*]"))
        entry += f"[?{key.operand} == {reference.operand.replace('@', '$item', 1)}]"
        if "id" in key.leaf and "id" not in reference.words:
            reference.words += ("id",)
        said = tuple(w for w in reference.words if w != "id" and not (w[0] == UNKNOWN and w[2:]))
        return [
            Column(
                below(entry, column.path),
                (*reference.names, *column.names),
                said + column.words,
                column.leaf,
                [None if row is None else column.values[row] for row in rows],
                reference.path_penalty + column.path_penalty + 0.04,
                tuple(below(entry, part) for part in column.parts),
            )
            for column in described
            if column is not key
            and column.filled
            and "id" not in column.leaf
            and column.path != "@"
        ]
    return []


def _rows(reference: Column, key: Column, holders: list[list[int]]) -> list[int | None]:
    """The entry that each row refers to. Empty if an id stands for several."""
    if reference.path[0] == "$" or not set(map(as_text, reference.filled)) & set(key.texts):
        return []
    indexes: dict[int, dict[object, int]] = {}
    for held in holders:
        if id(held) not in indexes:
            with_key = [at for at in held if key.values[at] is not None]
            indexes[id(held)] = {key.values[at]: at for at in with_key}
            if len(indexes[id(held)]) < len(with_key):
                return []
    pairs = zip(reference.values, holders, strict=True)
    return [indexes[id(held)].get(value) for value, held in pairs]
