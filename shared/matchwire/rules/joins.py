"""Indexes the list that a filter searches for each record, so that a join is not quadratic."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal
from typing import Any

from matchwire.rules.casts import plain_number
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.tree import Node

_MIN_ITEMS = 8
_OTHER = object()


class _Index:
    def __init__(self, start: Node, items: list[Node], key_of: Callable[[Node], Any]) -> None:
        self.start, self.items = start, items  # The node's value keeps its id while it is held.
        self.places: dict[Hashable, list[int]] | None = None
        if len(items) >= _MIN_ITEMS:
            self.places = defaultdict(list)
            try:
                for place, item in enumerate(items):
                    for form in _forms(key_of(item)):
                        self.places[form].append(place)
            except InvalidValueError:
                self.places = None


def candidates(
    indexes: dict[tuple[str, int], _Index],
    name: str,
    start: Node,
    items_from: Callable[[], list[Node]],
    key_of: Callable[[Node], Any],
    wanted: Callable[[], Any],
) -> list[Node]:
    """In their order, at least the items whose key equals what is wanted.

    Where either is refused it gives all, and the filter then fails or not as it would have.
    """
    if not (index := indexes.get((name, id(start[0])))):
        index = indexes[name, id(start[0])] = _Index(start, items_from(), key_of)
    if index.places is None:
        return index.items
    try:
        places = {place for form in _forms(wanted()) for place in index.places.get(form, ())}
    except InvalidValueError:
        return index.items
    return [index.items[place] for place in sorted(places)]


def _forms(value: Any) -> Iterable[Hashable]:
    """Values that are equal, typed or not, have one in common."""
    if isinstance(value, str):
        number = plain_number(value)
        return (value.lower(),) if number is None else (value.lower(), number)
    if isinstance(value, bool):
        return (str(value).lower(),)
    return (value,) if isinstance(value, int | Decimal) else (_OTHER,)
