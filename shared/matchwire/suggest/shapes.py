"""What a column's values look like."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from matchwire.suggest.columns import Column
from matchwire.suggest.trees import sample_evenly

_LOOKED_AT = 80
is_whole = re.compile(r"\s*[-+]?[0-9]{1,18}(\.0{1,2})?\s*").fullmatch
is_name = re.compile(r"(?!.*(?://|[_@#{=]|[0-9][:/][0-9]))(?=.*[^\W\d_]{2}).{2,70}").fullmatch


def share(texts: Sequence[str], test: Callable[[str], Any]) -> float:
    some = sample_evenly(list(texts), _LOOKED_AT)
    return sum(bool(test(text)) for text in some) / len(some) if some else 0


def whole_numbers(column: Column) -> list[int] | None:
    """Its values, if all of them are whole numbers."""
    if not column.texts or not all(map(is_whole, column.texts)):
        return None
    return [whole(value) for value in column.filled]


def whole(value: Any) -> int:
    return int(str(value).partition(".")[0])


def looks_like_names(column: Column) -> bool:
    texts = column.texts
    return share(texts, is_name) >= 0.8 and not {"true", "false"} & {t.lower() for t in texts[:3]}


def looks_like_goals(column: Column) -> bool:
    """Enough small numbers, spread as goals are."""
    numbers = whole_numbers(column) or []
    if len(numbers) < 8 or min(numbers) != 0 or not 2 <= max(numbers) <= 14:
        return False
    return 0.3 <= sum(numbers) / len(numbers) <= 2.6


def agreement(ones: Sequence[Any], others: Sequence[Any]) -> tuple[float, int]:
    """The share of rows with equal values among those where both have one, and how many have."""
    pairs = [(a, b) for a, b in zip(ones, others, strict=True) if a is not None and b is not None]
    return (sum(str(a) == str(b) for a, b in pairs) / len(pairs) if pairs else 0), len(pairs)
