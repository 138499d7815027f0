"""Finds the header among a table's first rows, and names its columns."""

import unicodedata
from collections.abc import Sequence
from statistics import median_high
from typing import NamedTuple

# How many filled rows are looked at to find the header.
SAMPLE_ROWS = 100


class NumberedRow(NamedTuple):
    """Trimmed cells, and the line or sheet row where they start."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


class Header(NamedTuple):
    position: int
    expected_found: int


def fold(name: str) -> str:
    """A name without the differences that a reader of it would overlook."""
    return "".join(unicodedata.normalize("NFC", name).casefold().replace("_", "").split())


def find_header(sample: Sequence[NumberedRow], expected_names: frozenset[str]) -> Header:
    """The row with most of the expected names, else the first that is not a title.

    The sample holds at least one row, and no blank ones.
    """
    expected = {fold(name) for name in expected_names} - {""}
    usual_width = median_high(row.filled for row in sample)

    def rank(position: int) -> tuple[int, bool]:
        found = len(expected.intersection(map(fold, sample[position].cells))) if expected else 0
        return found, not _is_title(sample, position, usual_width)

    position = max(range(len(sample)), key=rank)
    return Header(position, rank(position)[0])


def _is_title(sample: Sequence[NumberedRow], position: int, usual_width: int) -> bool:
    row = sample[position]
    if row.filled * 2 <= usual_width:
        return True
    # "Exported,2024-08-16" is a note, if a wider row of nothing but words is still to come.
    return any(
        later.filled > row.filled and _is_all_words(later)
        for later in sample[position + 1 : position + 6]
        if row.filled == 1 or not _is_all_words(row)
    )


def _is_all_words(row: NumberedRow) -> bool:
    return not any(cell[:1].isdigit() for cell in row.cells)


def column_names(header: Sequence[str], expected_names: frozenset[str]) -> list[str]:
    """A distinct name for each column, in the rules' spelling where they mention it.

    A repeated name gets _2, _3 and so on, and an unnamed column is column_N.
    """
    written = set(header)
    spellings = {fold(name): name for name in sorted(expected_names - written, reverse=True)}
    respelled = [
        cell if cell in expected_names else spellings.get(fold(cell), cell) for cell in header
    ]
    reserved = set(respelled)
    names: dict[str, None] = {}
    for position, (cell, name) in enumerate(zip(header, respelled, strict=True), 1):
        if not cell or name in names:
            stem = name = name if cell else f"column_{position}"
            repeat = 1
            while name in names or name in reserved:
                repeat += 1
                name = f"{stem}_{repeat}"
        names[name] = None
    return list(names)
