"""Numbers written with a decimal comma or thousands marks, read by the file's own convention."""

import re
from decimal import Decimal
from itertools import chain, filterfalse
from typing import Self

Record = dict[str, str | None]

_SPACERS = " \u00a0\u202f\u2009'\u2019"
_MARKED = re.compile(rf"[+-]?[0-9]*[.,{_SPACERS}][0-9.,{_SPACERS}]*")
_PLAIN = re.compile(r"[+-]?[0-9]*\.[0-9]+")


def _number_pattern(decimal_mark: str, thousands_mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}([{thousands_mark}{_SPACERS}])[0-9]{{3}}(?:\1[0-9]{{3}})*"
    fraction = rf"[{decimal_mark}][0-9]+"
    return re.compile(rf"[+-]?(?:{grouped}(?:{fraction})?|[0-9]*{fraction})")


_NUMBER_WITH = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


class NumberText(str):
    """A cell as written, with the number it stands for; None where the file leaves that open."""

    number: Decimal | None

    def __new__(cls, text: str, number: Decimal | None = None) -> Self:
        cell = super().__new__(cls, text)
        cell.number = number
        return cell


class StoredNumber(str):
    """The text of a workbook's numeric cell, which no writing convention applies to."""


def mark_numbers(
    records: list[Record], decimal_mark: str | None, *, point_is_usual: bool = True
) -> None:
    """Turn each cell that cannot be taken in the form 1234.5 into a NumberText, in place.

    Without `point_is_usual`, 1.234 is ambiguous until another number shows the decimal mark.
    """
    filled = filter(None, chain.from_iterable(map(dict.values, records)))
    cells = {cell for cell in filterfalse(str.isalnum, filled) if type(cell) is str}
    readings = {cell: _readings(cell) for cell in filter(_MARKED.fullmatch, cells)}
    shown = {mark for numbers in readings.values() if len(numbers) == 1 for mark in numbers}
    mark = decimal_mark or (next(iter(shown)) if len(shown) == 1 else None)

    has_commas = any("," in cell for cell, numbers in readings.items() if numbers)
    assume_point = point_is_usual and not shown and not has_commas

    marked = {}
    for cell, numbers in readings.items():
        distinct = set(numbers.values())
        if mark:
            number = numbers.get(mark)
        elif len(distinct) == 1:
            number = distinct.pop()
        elif assume_point and _PLAIN.fullmatch(cell):
            continue
        else:
            number = None
        if numbers and not (_PLAIN.fullmatch(cell) and number == Decimal(cell)):
            marked[cell] = NumberText(cell, number)

    for record in records if marked else ():
        for name, value in record.items():
            if type(value) is str and value in marked:
                record[name] = marked[value]


def _readings(cell: str) -> dict[str, Decimal]:
    """The cell's value under each decimal mark that makes it a well-formed number."""
    return {
        mark: Decimal(re.sub(rf"[^0-9+\-{mark}]", "", cell).replace(",", "."))
        for mark, pattern in _NUMBER_WITH.items()
        if pattern.fullmatch(cell)
    }
