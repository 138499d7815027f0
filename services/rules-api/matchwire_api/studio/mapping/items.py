"""The ways to say which item of a list is meant, each with the value that it would give."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from matchwire.suggest.trees import literal
from matchwire_api.studio.mapping.source import SourceField, as_text, way
from matchwire_api.studio.mapping.wording import ordinal, path_words, value_words

LAST = "last"
"""Where positions cannot be counted, the rule itself takes the last of all."""

_SELECTOR_NAME = re.compile(
    r"(?i)type|side|kind|code|role|location|qualifier|home|period|number|label"
)
_SIDES = {"home": {"home", "h", "1", "local", "true"}, "away": {"away", "a", "2", "visitor"}}
_MARKS, _VALUES, _POSITIONS, _LISTS = 3, 80, 12, 2000


@dataclass(frozen=True)
class Item:
    selector: str
    words: str
    example: str = ""


def items_of(listed: SourceField, wanted: SourceField, target_name: str) -> list[Item]:
    """The likeliest first. `wanted` is the field within the item that is being paired."""

    def example(item: Any) -> str:
        return next(map(as_text, wanted.values_in(item, listed)), "")

    lists = [items for items in listed.lists[:_LISTS] if items]
    longest = max(lists, key=len, default=[None])
    side = next((side for side in _SIDES if target_name.startswith(side)), None)
    marked = [
        (
            as_text(value).lower() not in _SIDES.get(side or "", ()),
            Item(
                f"[?{path} == {literal(value)}]",
                f"The one whose {path_words(path)} is {value_words(value)}",
                example(item),
            ),
        )
        for path, by_value in _marks(listed, wanted, lists)
        for value, item in by_value.items()
    ]
    by_mark = [item for _, item in sorted(marked, key=lambda pair: pair[0])]
    if listed.is_keyed:
        by_position = [Item(LAST, "The last", example(longest[-1]))]
    else:
        positions = [*range(min(len(longest), _POSITIONS if wanted is listed else 3)), -1]
        positions.sort(key=lambda position: side != "away" or position != 1)
        by_position = [
            Item(f"[{at}]", f"The {ordinal(at)}".replace("The n", "N"), example(longest[at]))
            for at in positions
        ]
    if len(longest) > 1:
        return by_mark + by_position
    only = Item("[*]", "The only one (if several differ, they go to review)", example(longest[0]))
    return [only, *by_position, *by_mark]


def _marks(
    listed: SourceField, wanted: SourceField, lists: list[list[Any]]
) -> list[tuple[str, dict[Any, Any]]]:
    """The fields that tell a list's items apart, each with an item for each of its values."""
    found = []
    for node in listed.walk():
        down, path = way(listed, node)[1], "@"
        if node is wanted or not node.distinct or not 0 < len(down) <= 2 or node.is_own_name:
            continue
        if any(step.is_list for step in down):
            continue
        seen: Counter[Any] = Counter()
        first: dict[Any, Any] = {}
        repeated = set()
        for items in lists:
            values = [(value, item) for item in items for value in node.values_in(item, listed)]
            counts = Counter(value for value, _ in values)
            repeated |= {value for value, times in counts.items() if times > 1}
            seen.update(counts)
            first |= {value: item for value, item in values if value not in first}
        usable = [v for v, _ in seen.most_common() if v not in repeated and len(as_text(v)) < 60]
        is_selector = bool(_SELECTOR_NAME.search(" ".join(step.label for step in down)))
        # An id would pick an item in this document alone.
        is_id = bool(re.search(r"(?i)id$|fk$", node.label))
        recurs = bool(usable) and len(lists) > 1 and seen[usable[0]] > len(lists) / 4 + 1
        if usable and (is_selector or recurs or not (is_id or node.kind != "Text")):
            for step in down:
                path = step.step_from(path)
            rank = (not is_selector, not recurs, len(repeated) / len(seen), len(seen))
            found.append((rank, path, {value: first[value] for value in usable[:_VALUES]}))
    # Where there is something better, a team's name is no way to pick the home side.
    found = [mark for mark in found if not all(mark[0][:2])] or found
    found.sort(key=lambda mark: mark[0])
    return [(path, by_value) for _, path, by_value in found[:_MARKS]]
