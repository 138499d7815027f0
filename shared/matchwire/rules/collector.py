"""What a compiled layout calls to gather its records and problems."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import filterfalse
from typing import Any

from matchwire.rules.casts import expected, plain_number, to_text
from matchwire.rules.problems import (
    Cause,
    DocumentRejectedError,
    DropRecord,
    HeldDependencyError,
    InvalidValueError,
    Problem,
    shown,
)
from matchwire.rules.records import Items, ListRules, Origin, Record, is_detached
from matchwire.rules.tree import HELD, MISSING, Node, is_null, items, location, within

Entries = Sequence[Sequence[Node]]
"""For each path in a list's `each`, the entries of the provider's list that hold its items."""

MAX_RECORDS = 150_000
"""A worker holds all of a document's changes at once, and needs up to 12 KB for each."""
MAX_PROBLEMS = 200_000
MAX_CPU_SECONDS = 60
_CHECK_EVERY = 64


@dataclass(frozen=True)
class Site:
    """One rule, as far as a problem needs to know it."""

    origin: Origin
    name: str
    path: str | None = None
    corrections: Mapping[str, Any] | None = None
    holds_record: bool = False
    holds_collections: bool = False
    note: str = ""


class FailedLet:
    """Stands for a `let` that was refused, and refuses in turn whatever uses it."""

    def __init__(self, refusal: InvalidValueError) -> None:
        self._refusal = refusal

    def __iter__(self) -> Iterator[Node]:
        raise self._refusal

    def __len__(self) -> int:
        raise self._refusal


class Collector:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._refused: list[tuple[Site, InvalidValueError]] = []
        self._numbered: list[tuple[dict[str, int], str]] = []
        self.position = 0
        self._deadline = time.thread_time() + MAX_CPU_SECONDS

    def check_budget(self) -> None:
        """Raises DocumentRejectedError."""
        if self.position > MAX_RECORDS:
            reason = f"the document gives more than {MAX_RECORDS:,} records"
        elif len(self.problems) > MAX_PROBLEMS:
            reason = f"the document has more than {MAX_PROBLEMS:,} faults, such as: "
            reason += self.problems[0].reason
        elif time.thread_time() > self._deadline:
            reason = f"mapping the document takes more than {MAX_CPU_SECONDS} s"
        else:
            return
        hint = "send it as several smaller documents"
        raise DocumentRejectedError(Problem("unreadable_document", reason, "too_large", hint))

    def groups(
        self,
        rules: ListRules,
        entries: Entries,
        variables: Mapping[str, Sequence[Node]],
        into: Items,
        parent: Record | None,
    ) -> Iterable[Entries]:
        """The entries to map, in order. A subclass may add the records of others to `into`."""
        return (entries,)

    def refuse(self, site: Site, refusal: InvalidValueError) -> Any:
        """What a refused field gets: its correction, or HELD."""
        if site.corrections and refusal.value is not None and refusal.value in site.corrections:
            return site.corrections[refusal.value]
        self._refused.append((site, refusal))
        return HELD

    def number(self, key: Any, seen: dict[str, int]) -> Any:
        """Ends a key with how often its list has had it."""
        if not isinstance(key, str):
            return key
        seen[key] = seen.get(key, 0) + 1
        self._numbered.append((seen, key))
        return f"{key}:{seen[key]}"

    def drop(self) -> None:
        """Forgets the item at hand, so that the order of its fields cannot alter later keys."""
        for seen, key in self._numbered:
            seen[key] -= 1
        self._numbered.clear()
        self._refused.clear()

    def refuse_list(
        self, site: Site, refusal: InvalidValueError, node: Node, into: Items, parent: Record | None
    ) -> None:
        into.unidentified += 1
        self.check_budget()
        self._report(
            site,
            refusal,
            node,
            parent.label() if parent else None,
            parent.place() if parent else "",
        )

    def choose(
        self,
        site: Site,
        nodes: Iterable[Node],
        where: Callable[[Node], bool] | None,
        order: Callable[[Node], list[Any]] | None,
        into: Items,
        parent: Record | None,
    ) -> list[Node]:
        """Filters and sorts a list's items."""
        ranked = []
        for node in nodes:
            try:
                if node[0] is not None and (where is None or where(node)):
                    ranked.append(([*map(_rank, order(node))] if order else [], node))
            except InvalidValueError as refusal:
                self.refuse_list(site, refusal, node, into, parent)
            except DropRecord:
                pass
        if order:
            ranked.sort(key=lambda pair: pair[0])
        return [node for _, node in ranked]

    def record(
        self, origin: Origin, values: dict[str, Any], node: Node, into: Items, parent: Record | None
    ) -> Record | None:
        """Adds a record to its list, unless it has no key to be known by."""
        names = origin.table.definition.key
        index = len(into.records) + into.unidentified
        key = tuple(map(values.get, names)) if names else (index,)
        self.position += 1
        if not self.position % _CHECK_EVERY:
            self.check_budget()
        self._numbered.clear()
        record = Record(key, values, node, origin, parent, index, self.position)
        if self._refused:
            identified = HELD not in key
            label = record.label() if identified or parent else None
            for site, refusal in self._refused:
                self._report(site, refusal, node, label, record.place())
            record.held = any(site.holds_record for site, _ in self._refused)
            record.holds_collections = any(site.holds_collections for site, _ in self._refused)
            record.values = {name: value for name, value in values.items() if value is not HELD}
            self._refused.clear()
            if not identified:
                into.unidentified += 1
                return None
        into.records.append(record)
        return record

    def _report(
        self, site: Site, refusal: InvalidValueError, node: Node, label: str | None, at: str
    ) -> None:
        if isinstance(refusal, HeldDependencyError):
            return
        cause: Cause = "unknown_lookup_value" if refusal.lookup else "bad_value"
        hint = refusal.hint
        if refusal.kind == "empty key" and site.note:
            hint = site.note
        elif refusal.kind == "empty key" and isinstance(node[0], list):
            hint = 'the item is a list; to take its items one by one, end "each" with [*]'
        self.problems.append(
            Problem(
                cause,
                refusal.reason,
                refusal.kind,
                hint,
                record=label,
                place=at + site.name,
                field=site.origin.table.field_path(site.name),
                source_path=within(location(node), site.path or "@"),
                layout=site.origin.layout,
                value=refusal.value,
                lookup=refusal.lookup,
            )
        )


def _rank(value: Any) -> tuple[int, Any]:
    """Numbers by size, then text, then the items that have no value."""
    if value is None or value is MISSING:
        return (2, 0)
    text = to_text(value)
    # The value itself may know its file's decimal mark.
    number = plain_number(value if isinstance(value, str) else text)
    return (1, text) if number is None else (0, number)


def greatest(nodes: list[Node], order: Callable[[Node], list[Any]]) -> list[Node]:
    """The last of the greatest. An item with no value to go by is the least."""
    ranked = [
        ([(kind if kind < 2 else -1, value) for kind, value in map(_rank, order(node))], node)
        for node in nodes
        if node[0] is not None
    ]
    return [max(reversed(ranked), key=lambda pair: pair[0])[1]] if ranked else []


def is_there(containers: list[Node]) -> bool:
    return any(not is_null(node[0]) for node in containers)


def holds_items(containers: list[Node]) -> bool:
    """Whether a list's container is there. A single value in its place is no empty list."""
    for value, _, _ in containers:
        if isinstance(value, str | int | Decimal) and value != "":
            raise InvalidValueError(f"expected a list, got {shown(value)}", "not a list")
    return is_there([node for node in containers if node[0] != ""])


def listed(value: Any, item: Node) -> list[Node]:
    """The items of a rule that gives a list."""
    if value is None or value is MISSING:
        return []
    if not isinstance(value, list):
        raise expected("a list", value, 'end the rule with the step "split"')
    return items((value, None, item))


def action_of(value: Any) -> str:
    if value not in ("create", "update", "replace", "delete", "read"):
        raise expected(
            "create, update, replace, delete or read", None if value is MISSING else value
        )
    return str(value)


def merge_repeats(into: Items, problems: list[Problem]) -> None:
    """Makes one record of those that share a key. A contradiction is reported, never lost."""
    records = into.records
    if not (into.in_sequence or into.is_distinct):
        into.is_distinct = len({record.key for record in records}) == len(records)
    is_merged = not (into.in_sequence or into.is_distinct)
    if is_merged:
        records = into.records = _merged(into, problems)
    if records and records[0].origin.table.children:
        # A detached record has no repeats within it, unless it has just gathered some.
        for record in records if is_merged else filterfalse(is_detached, records):
            for collection in record.collections.values():
                if collection.records:
                    merge_repeats(collection, problems)


def _merged(into: Items, problems: list[Problem]) -> list[Record]:
    first: dict[Any, Record] = {}
    for record in into.records:
        if (kept := first.get(record.key)) is None:
            lists = {
                name: replace(items, records=[*items.records], is_distinct=False)
                for name, items in record.collections.items()
            }
            first[record.key] = replace(record, collections=lists)
            continue
        if clash := [n for n, v in record.values.items() if kept.values.get(n, v) != v]:
            into.repeated += 1
            problems.append(_contradiction(kept, record, clash[0]))
        else:
            times = [at for at in (kept.updated_at, record.updated_at) if at is not None]
            kept.updated_at = max(times, default=None)
        for name, more in record.collections.items():
            gathered = kept.collections.setdefault(name, Items(in_sequence=more.in_sequence))
            gathered.records += more.records
            if more.whole and not gathered.whole:
                gathered.whole, gathered.absent_lists = True, more.absent_lists
            gathered.unidentified += more.unidentified
    return list(first.values())


def _contradiction(kept: Record, other: Record, name: str) -> Problem:
    return Problem(
        "duplicate_key",
        f"the key {', '.join(map(shown, other.key))} stands twice, with "
        f"{shown(kept.values[name])} and with {shown(other.values[name])}; the first is used",
        hint="if these are two things, add what tells them apart to the key",
        record=other.label(),
        place=other.place() + name,
        field=other.origin.table.field_path(name),
        source_path=location(other.node),
        layout=other.origin.layout,
    )
