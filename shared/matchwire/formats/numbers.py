"""Numbers written with a decimal comma or thousands marks, read by the file's own convention."""

import re
from collections import defaultdict
from decimal import Decimal
from itertools import chain, filterfalse
from typing import NamedTuple, Self

RowValues = dict[str, str | None]
_Numbers = dict[str, dict[str, Decimal]]
"""Cells, each with its value under every decimal mark that it allows."""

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
    records: list[RowValues],
    decimal_mark: str | None,
    delimiter: str | None = None,
    expected_names: frozenset[str] = frozenset(),
) -> None:
    """Turns each number that is not in the form 1234.5 into a NumberText, in place.

    Without `decimal_mark`, 1.234 and 1,234 are read by the marks that other numbers show.
    """
    numbers = _numbers_in(records)
    if decimal_mark != "," and delimiter != ";" and all(map(_PLAIN.fullmatch, numbers)):
        return
    columns: dict[str, _Numbers] = defaultdict(dict)
    for record in records:
        for name, value in record.items():
            if type(value) is str and value in numbers:
                columns[name][value] = numbers[value]
    evidence = dict(columns)
    # A comma-separated file rarely has decimal commas, so one that no rule reads is a typo.
    if delimiter == "," and expected_names:
        evidence = {
            name: cells
            for name, cells in columns.items()
            if name in expected_names or not any("," in cell for cell in cells)
        }
    in_file = _Convention.of({c: r for cells in evidence.values() for c, r in cells.items()})
    for name, cells in columns.items():
        in_column = _Convention.of(cells)
        marked = {}
        for cell, readings in cells.items():
            if not decimal_mark and len(set(readings.values())) == 1:
                number: Decimal | None = min(readings.values())
            else:
                mark = decimal_mark or _decimal_mark(cell, in_column, in_file, delimiter)
                number = readings.get(mark) if mark else None
            if not (_PLAIN.fullmatch(cell) and number == Decimal(cell)):
                marked[cell] = NumberText(cell, number)
        for record in records if marked else ():
            if type(value := record.get(name)) is str and value in marked:
                record[name] = marked[value]


class _Convention(NamedTuple):
    """What some cells show of how numbers are written."""

    decimal_marks: set[str]
    has_commas: bool

    @classmethod
    def of(cls, cells: _Numbers) -> Self:
        certain = (readings for readings in cells.values() if len(readings) == 1)
        return cls(set().union(*certain), any("," in cell for cell in cells))


def _decimal_mark(
    cell: str, column: _Convention, file: _Convention, delimiter: str | None
) -> str | None:
    """For a cell such as 1.234 or 1,234. None if it stays ambiguous."""
    written, other = (".", ",") if "." in cell else (",", ".")
    # Semicolons are what spreadsheets write where the decimal mark is a comma.
    is_point_usual = delimiter != ";"
    if (column.decimal_marks or file.decimal_marks) == {written}:
        return written
    if file.decimal_marks == {other}:
        # A wrong guess here multiplies by 1,000, so other columns suffice only for the usual form.
        return other if column.decimal_marks or (other == "." and is_point_usual) else None
    return "." if is_point_usual and not file.has_commas and not column.has_commas else None


def _numbers_in(records: list[RowValues]) -> _Numbers:
    """The distinct cells that are numbers with a decimal or thousands mark."""
    filled = filter(None, chain.from_iterable(map(dict.values, records)))
    cells = {cell for cell in filterfalse(str.isalnum, filled) if type(cell) is str}
    return {cell: found for cell in filter(_MARKED.fullmatch, cells) if (found := _readings(cell))}


def _readings(cell: str) -> dict[str, Decimal]:
    """The cell's value under each decimal mark that makes it a well-formed number."""
    return {
        mark: Decimal(re.sub(rf"[^0-9+\-{mark}]", "", cell).replace(",", "."))
        for mark, pattern in _NUMBER_WITH.items()
        if pattern.fullmatch(cell)
    }
