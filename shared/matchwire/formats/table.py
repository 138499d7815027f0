"""Rows of cells, from text or a workbook, as records keyed by the header's names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from matchwire.formats.errors import UnreadableDocumentError, excerpt
from matchwire.formats.header import NumberedRow, column_names, fold
from matchwire.formats.limits import check_table_size
from matchwire.formats.numbers import RowValues

_RULE = re.compile(r":?[-=_]{3,}:?|```\w*")
_TOTAL_LABELS = {"total", "totals", "grandtotal", "sum"}
_FIGURE = re.compile(r"[-+]?[\d.,\s]*")


class Rows(list[RowValues]):
    """A table's records. It knows its columns even when it has no rows."""

    def __init__(
        self,
        records: Iterable[RowValues],
        header: list[str],
        ragged: Sequence[UnreadableDocumentError] = (),
    ) -> None:
        super().__init__(records)
        self.header = header
        self.ragged = ragged
        """One for each row that is left out because it has more values than the header."""


def filled_rows(rows: Iterable[NumberedRow]) -> Iterator[NumberedRow]:
    """Leave out blank rows and ruled lines, and stop as soon as the table passes a limit."""
    cells = 0
    for count, row in enumerate(rows, 1):
        cells += (width := len(own := row.cells))
        check_table_size(count, width, cells)
        if (own and own[0].isalnum()) or not all(map(_RULE.fullmatch, filter(None, own))):
            yield row


def no_rows() -> UnreadableDocumentError:
    return UnreadableDocumentError("the table is empty: no cell is filled", kind="empty")


def to_records(
    header: Sequence[str],
    body: Iterable[NumberedRow],
    expected_names: frozenset[str],
    row_word: str,
) -> Rows:
    """One record for each row. `row_word` is what messages call a row: "line" or "row"."""
    names = column_names(header, expected_names)
    width = len(header)
    named_width = max((position for position, name in enumerate(header, 1) if name), default=0)
    folded_header = [fold(name) for name in header[:named_width]]

    rows: list[list[str]] = []
    ragged = []
    for number, cells in body:
        # A row longer than the header may have slid into the header's blank tail.
        if len(cells) > width and any(cells[named_width:]):
            ragged.append(_overflow(row_word, number, cells, named_width))
        else:
            rows.append(cells)
    if ragged and not rows:
        raise ragged[0]
    check_table_size(len(rows), width, len(rows) * width)

    # One look at the whole first column spares most files the look at each row.
    if folded_header and folded_header[0] in fold("\0".join([cells[0] for cells in rows])):
        rows = [cells for cells in rows if not _repeats(folded_header, cells)]
    unused = {
        position
        for position, name in enumerate(header)
        if not name and not any(position < len(cells) and cells[position] for cells in rows)
    }
    if _ends_with_totals(rows):
        rows.pop()

    records: list[RowValues] = [
        dict(zip(names, cells, strict=False))
        if len(cells) == width and "" not in cells
        else {name: cell or None for name, cell in zip_longest(names, cells[:width], fillvalue="")}
        for cells in rows
    ]
    nameless = {names[position] for position in unused} - expected_names
    for name in nameless:
        for record in records:
            del record[name]
    return Rows(records, [name for name in names if name not in nameless], ragged)


def _repeats(folded_header: list[str], cells: list[str]) -> bool:
    # Files joined end to end each bring their own byte order mark.
    return 0 < len(folded_header) <= len(cells) and all(
        fold(cell.lstrip("\ufeff")) == name
        for name, cell in zip(folded_header, cells, strict=False)
    )


def _ends_with_totals(rows: list[list[str]]) -> bool:
    """Whether the last row sums the others. "Total" is also a betting market, so this is strict."""
    if len(rows) < 2 or fold(rows[-1][0]) not in _TOTAL_LABELS:
        return False
    *others, last = rows
    always_filled = set(range(len(others[0])))
    for cells in others:
        always_filled &= {position for position, cell in enumerate(cells) if cell}
    return (
        all(_FIGURE.fullmatch(cell) for cell in last[1:])
        and all(cells[0] != last[0] for cells in others)
        and any(position >= len(last) or not last[position] for position in always_filled)
    )


def _overflow(
    row_word: str, number: int, cells: list[str], named_width: int
) -> UnreadableDocumentError:
    position = next(at for at in range(named_width, len(cells)) if cells[at])
    return UnreadableDocumentError(
        f"{row_word} {number} has {excerpt(cells[position])} in column {position + 1}, but the "
        f"header names only {named_width}, so its values may have shifted",
        "put quotes around any value that holds the delimiter, or give the column a header",
        "extra_cells",
        (number, 1),
    )
