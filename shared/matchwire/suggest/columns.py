"""Flattens a list's items to columns: every path that gives at most one value for each item."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from matchwire.rules import tree
from matchwire.rules.tree import Node
from matchwire.suggest.trees import (
    TEXT,
    Trees,
    below,
    child_path,
    entries,
    is_scalar,
    literal,
    names_in,
)
from matchwire.suggest.vocabulary import UNKNOWN, Vocabulary

MAX_COLUMNS = 2500
OUTER = "outer"
NULL_TEXTS = frozenset({"", "-", "--", "?", "na", "n/a", "null", "none", "nan", "\\n"})

_STEP = 0.002
_MAX_DEPTH = 7
_MAX_LABELS = 40
_LABEL_WORDS = frozenset({"type", "name", "code", "detail", "role", "period"})
# Lists of these are collections: no one item of them is a field of the record around them.
_MANY = frozenset(
    {"event", "card", "substitution", "bench", "starter", "comment", "image", "match"}
)
_SIDE_CODES = {"h": "home", "a": "away", "1": "1", "2": "2"}


@dataclass(eq=False)
class Column:
    path: str
    names: tuple[str, ...] = ()
    """The names and labels along the path, as the provider writes them."""
    words: tuple[str, ...] = ()
    leaf: tuple[str, ...] = ()
    """The words of the last name."""
    values: list[Any] = field(default_factory=list)
    path_penalty: float = 0
    """Grows with each step that makes the path less direct."""
    parts: tuple[str, ...] = ()
    """Paths to join with a space, where no one path gives the value."""
    side: str | None = None
    side_doubt: str | None = None
    is_first_of_several: bool = False
    counterpart: "Column | None" = None

    @cached_property
    def filled(self) -> list[Any]:
        return [value for value in self.values if not is_empty(value)]

    @cached_property
    def texts(self) -> list[str]:
        """Its distinct values."""
        return list(dict.fromkeys(map(as_text, self.filled)))

    @property
    def rooted(self) -> str:
        """Its path as it stands in a condition."""
        return self.path if self.path[:1] in ("$", "@", "~") else below("@", self.path)

    @property
    def operand(self) -> str:
        """Its value as it stands in a comparison, which takes no path that could find several."""
        return f"value({self.rooted})" if re.search(r"\[[?*]|\.\*", self.path) else self.rooted

    @property
    def has_value(self) -> str:
        return f"{self.rooted} && {self.operand} != null"


def is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in NULL_TEXTS)


def as_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class Flattener:
    def __init__(self, trees: Trees, vocabulary: Vocabulary) -> None:
        self.trees = trees
        self.words = vocabulary.words

    def own(self, values: list[Any], start: Column | None = None) -> list[Column]:
        columns: list[Column] = []
        self._walk(start or Column(""), values, columns, 0)
        return columns

    def outer(self, nodes: list[Node], stop: set[int]) -> list[Column]:
        """The columns of the objects around the items, up to those whose ids are in `stop`."""
        columns: list[Column] = []
        inner = nodes
        for hops, around in enumerate(ancestors(nodes), 1):
            if any(id(node[0]) in stop for node in around):
                break
            distinct = {id(node[0]): node for node in around}
            name, came_from = own_name(around[0]), own_name(inner[0])
            inner = around
            values = [self.trees.plain(node) for node in distinct.values()]
            if not isinstance(values[0], dict) or entries(values[0]):
                continue
            values = [
                {key: member for key, member in value.items() if key != came_from}
                for value in values
                if isinstance(value, dict)
            ]
            if len(values) < len(distinct):
                continue
            path = "$" if around[0][2] is None else "^" * hops
            start = Column(path, (name,), (OUTER, *self.words(name)), path_penalty=0.02 * hops)
            row = {identity: position for position, identity in enumerate(distinct)}
            rows = [row[id(node[0])] for node in around]
            columns += [
                replace(column, values=[column.values[at] for at in rows])
                for column in self.own(values, start)
            ]
        return columns

    def _walk(self, at: Column, values: list[Any], columns: list[Column], depth: int) -> None:
        if depth > _MAX_DEPTH or len(columns) >= MAX_COLUMNS:
            return
        kinds = set(map(type, values))
        if not kinds & {dict, list}:
            columns.append(replace(at, path=at.path or "@", values=values))
            return
        scalars = [
            value.get(TEXT) if type(value) is dict else value if is_scalar(value) else None
            for value in values
        ]
        if any(value is not None for value in scalars):
            columns.append(replace(at, path=at.path or "@", values=scalars))
        lists = [entries(value) for value in values]
        objects = [
            value if type(value) is dict and found is None else {}
            for value, found in zip(values, lists, strict=True)
        ]
        start = len(columns)
        for name in names_in(objects):
            if name != TEXT:
                inner = self._step(at, child_path(at.path, name), name)
                self._walk(inner, [one.get(name) for one in objects], columns, depth + 1)
        columns += _whole_name(at, columns[start:])
        if any(lists):
            keyed = any(
                found and type(one) is dict for one, found in zip(values, lists, strict=True)
            )
            for inner, picked in self._picks(at, [found or [] for found in lists], keyed):
                self._walk(inner, picked, columns, depth + 1)

    def _step(self, at: Column, path: str, name: str, path_penalty: float = 0) -> Column:
        words = self.words(name)
        return Column(
            path,
            (*at.names, name),
            at.words + words,
            words or at.leaf,
            path_penalty=at.path_penalty + path_penalty + _STEP,
            is_first_of_several=at.is_first_of_several,
        )

    def _picks(
        self, at: Column, lists: list[list[Any]], keyed: bool
    ) -> Iterator[tuple[Column, list[Any]]]:
        """The ways to pick one item from each list: by its side, its label or its position."""
        longest = max(map(len, lists))
        items = [item for found in lists for item in found]
        if longest > 2 * _MAX_LABELS:
            return
        side = None
        if all(type(item) is dict for item in items):
            flat = _shallow(items, self.words)
            side = next((found for one in flat if (found := self._sides(one, longest))), None)
            if _MANY & set(at.leaf) - ({"event", "match"} if at.leaf[1:] else set()) or (
                not side and any("minute" in one.words for one in flat)
            ):
                return
            labels = self._labels(flat, lists, side, of=at.leaf)
            yield from self._filtered(at, lists, [one for one in (labels, side) if one])
        is_row = not at.path and not any(type(item) is dict for item in items)
        # A side's list of scores starts with the total or with a period, so its first is a guess.
        is_short = longest <= 3 or ("score" in at.leaf and all(map(is_scalar, items)))
        if side is None and (is_short or is_row) and not (keyed and longest > 1):
            is_pair = longest == 2 and all(len(found) in (0, 2) for found in lists)
            # Two objects are two sides only if they are teams.
            is_pair &= type(items[0]) is not dict or bool({"team", "period"} & set(at.leaf))
            for position in range(longest if is_pair or is_row else 1):
                words = (str(position + 1),) if is_pair else ()
                path = f"{at.path}[{'*' if keyed else position}]"
                path_penalty = 0.03 if is_pair or longest == 1 else 0.1
                yield (
                    replace(
                        at,
                        path=path,
                        words=at.words + words,
                        path_penalty=at.path_penalty + path_penalty,
                        is_first_of_several=path_penalty > 0.05 and not is_row,
                    ),
                    [found[position] if position < len(found) else None for found in lists],
                )

    def _sides(self, column: Column, longest: int) -> tuple[Column, dict[Any, str]] | None:
        """What each value says, if this column tells home from away."""
        values = set(column.values)
        if len(values) != 2 or None in values:
            return None
        texts = {value: as_text(value).lower() for value in values}
        if set(texts.values()) in ({"true", "false"}, {"1", "0"}):
            named = [word for word in column.leaf if word in ("home", "away")]
            if len(named) != 1 or len(column.leaf) > 2:
                return None
            other = "away" if named[0] == "home" else "home"
            return column, {v: named[0] if t in ("true", "1") else other for v, t in texts.items()}
        meant = {
            value: _SIDE_CODES.get(text) or " ".join(sorted(set(self.words(text)) - {"team"}))
            for value, text in texts.items()
        }
        by_number = longest == 2 and set(column.words) <= {"number", "order", "position", "team"}
        if set(meant.values()) == {"home", "away"} or (
            by_number and set(meant.values()) == {"1", "2"}
        ):
            return column, meant
        return None

    def _labels(
        self,
        flat: list[Column],
        lists: list[list[Any]],
        side: tuple[Column, dict[Any, str]] | None,
        *,
        of: tuple[str, ...],
    ) -> tuple[Column, dict[Any, str]] | None:
        """The column that says what each item is, as `type` does in a list of results."""
        if side and max(map(len, lists)) == 2:
            return None
        best, most = None, 0.0
        several = sum(map(bool, lists)) >= 3
        for column in flat:
            labels = list(dict.fromkeys(column.values))
            if (side and column is side[0]) or len(labels) > _MAX_LABELS:
                continue
            if (
                "period" in of
                and column.words in (("number",), ("period",))
                and set(map(str, labels)) <= set("12345")
            ):
                return column, {label: str(label) for label in labels}
            if not _LABEL_WORDS & set(column.leaf) or not all(map(_is_label, labels)):
                continue
            known = [
                label
                for label in labels
                if any(not word.startswith(UNKNOWN) for word in self.words(label))
            ]
            recurring = len(labels) <= 6 and (
                ("score" in of and len(labels) <= max(map(len, lists)) + 1)
                or (several and len(labels) * 2 < len(column.values))
            )
            worth = len(known) + recurring * len(labels) / 2 - sum(map(len, labels)) / 1000
            if "name" in column.leaf and len(labels) > 2 * max(map(len, lists)):
                continue
            if len(labels) == 1 and {"name", "detail"} & set(column.leaf) and "score" not in of:
                continue
            if worth > most and (recurring or "name" not in column.leaf or len(known) > 1):
                best, most = (column, {one: one for one in (labels if recurring else known)}), worth
        return best

    def _filtered(
        self, at: Column, lists: list[list[Any]], by: list[tuple[Column, dict[Any, str]]]
    ) -> Iterator[tuple[Column, list[Any]]]:
        keys = iter(zip(*(column.values for column, _ in by), strict=True))
        picked: dict[tuple[Any, ...], list[Any]] = {}
        repeated = set()
        for row, found in enumerate(lists if by else ()):
            own = [next(keys) for _ in found]
            repeated |= {key for key, count in Counter(own).items() if count > 1}
            for key, item in zip(own, found, strict=True):
                if key not in picked:
                    picked[key] = [None] * len(lists)
                picked[key][row] = item
        for key, items in picked.items():
            tests = list(zip(by, key, strict=True))
            if key in repeated or any(value not in meant for (_, meant), value in tests):
                continue
            condition = " && ".join(
                f"{one.operand} == {literal(value)}" for (one, _), value in tests
            )
            inner = at
            for (_, meant), value in tests:
                inner = self._step(inner, f"{at.path}[?{condition}]", meant[value], 0.01)
            spent = {column.path for column, _ in by}
            yield (
                inner,
                [item and {n: v for n, v in item.items() if n not in spent} for item in items],
            )


def _is_label(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"(?=.*[^\W\d])[\w .:/()-]{1,40}", value))


def _shallow(items: list[dict[str, Any]], words: Any) -> list[Column]:
    """The single values in the items and in the objects directly inside them."""
    columns = []
    for name in names_in(items):
        values: list[Any] = [item.get(name) for item in items]
        paths: dict[tuple[str, ...], list[Any]] = {(name,): values}
        if all(type(value) is dict for value in values):
            paths = {
                (name, inner): [one.get(inner) for one in values] for inner in names_in(values)
            }
        for names, found in paths.items():
            if TEXT not in names and not set(map(type, found)) & {dict, list}:
                path = child_path(child_path("", names[0]), names[1] if names[1:] else TEXT)
                every = tuple(word for one in names for word in words(one))
                columns.append(Column(path, names, every, words(names[-1]), found))
    return columns


def _whole_name(at: Column, columns: list[Column]) -> list[Column]:
    """A person's first and last names as one column."""
    own = [column for column in columns if len(column.names) == len(at.names) + 1]
    first = next((c for c in own if c.leaf in (("first_name",), ("first",))), None)
    last = next((c for c in own if c.leaf in (("last_name",), ("last",))), None)
    if not first or not last:
        return []
    values = [
        " ".join(str(part) for part in pair if part) or None
        for pair in zip(first.values, last.values, strict=True)
    ]
    words, parts = (*at.words, "name"), (first.path, last.path)
    return [Column(last.path, last.names, words, ("name",), values, at.path_penalty + 0.06, parts)]


def ancestors(nodes: list[Node]) -> Iterator[list[Node]]:
    """What `^`, `^^` and so on find for each node, for as long as all of them find something."""
    while nodes:
        above = [parent for node in nodes for parent in tree.parent(node)]
        if len(above) < len(nodes):
            return
        yield (nodes := above)


def own_keys(nodes: list[Node]) -> list[Column]:
    """For the items of an object whose names are ids, those names."""
    keyed = all(node[2] and isinstance(node[1], str) and entries(node[2][0]) for node in nodes)
    return [Column("~", (), ("id",), ("id",), [node[1] for node in nodes], 0.05)] if keyed else []


def own_name(node: Node) -> str:
    """The name under which a node, or the list that holds it, stands."""
    while node[2] and not isinstance(node[1], str):
        node = node[2]
    return node[1] if isinstance(node[1], str) else ""
