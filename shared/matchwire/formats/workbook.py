"""xlsx workbooks: picks the sheet, and gives its cells as the text that a clean CSV would hold."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain, islice
from typing import Any, NamedTuple

import openpyxl

from matchwire.formats.errors import UnreadableDocumentError, excerpt
from matchwire.formats.header import SAMPLE_ROWS, NumberedRow, find_header, fold
from matchwire.formats.limits import check_size, check_table_size
from matchwire.formats.numbers import RowValues, StoredNumber, mark_numbers
from matchwire.formats.options import ReadOptions
from matchwire.formats.table import filled_rows, no_rows, to_records

_MAX_PARTS = 1_000
_FORMAT_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')


class _Sheet(NamedTuple):
    name: str
    expected_found: int
    # From the header on.
    rows: Iterator[NumberedRow]


def read_workbook(
    data: bytes, options: ReadOptions, expected_names: frozenset[str]
) -> list[RowValues]:
    try:
        _check_archive(data)
        # openpyxl warns of styles and extensions that it drops, none of which hold values.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=True, keep_links=False
            )
            rows = list(_choose_sheet(book.worksheets, options, expected_names).rows)
    except UnreadableDocumentError:
        raise
    except Exception as error:  # A damaged workbook can make openpyxl raise any type.
        raise UnreadableDocumentError(
            f"the document is a zip file, but not a readable xlsx workbook: {excerpt(str(error))}",
            "save it again as .xlsx or CSV; other archives must be unpacked first",
            "workbook",
        ) from None

    header = list(options.columns) or rows.pop(0).cells
    # A sheet's cells cannot shift, so one beyond the header is merely in an unnamed column.
    header += [""] * (max((len(row.cells) for row in rows), default=0) - len(header))
    records = to_records([str(name) for name in header], rows, expected_names, "row")
    mark_numbers(records, options.decimal_mark)
    for record in records:
        record.update({name: str(v) for name, v in record.items() if type(v) is StoredNumber})
    return records


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        check_size(sum(part.file_size for part in parts), "the unpacked workbook")
        if len(parts) > _MAX_PARTS:
            raise ValueError(f"it has more than {_MAX_PARTS:,} parts")
        if any(part.compress_type > zipfile.ZIP_DEFLATED for part in parts):
            raise ValueError("it uses a compression that xlsx does not")
        # Reads in small pieces, so a part that understates its size fails before it fills memory.
        if damaged := archive.testzip():
            raise ValueError(f"{damaged} is damaged")


def _choose_sheet(worksheets: list[Any], options: ReadOptions, expected: frozenset[str]) -> _Sheet:
    if options.sheet is None:
        allowed = [sheet for sheet in worksheets if sheet.sheet_state == "visible"]
    else:
        allowed = [sheet for sheet in worksheets if fold(sheet.title) == fold(options.sheet)]
        if not allowed:
            raise _which_sheet(
                f"the workbook has no sheet {excerpt(options.sheet)}, only",
                [sheet.title for sheet in worksheets],
            )

    sheets = []
    reader = _RowReader()
    for worksheet in allowed:
        rows = filled_rows(reader.rows(worksheet))
        if sample := list(islice(rows, SAMPLE_ROWS)):
            position, found = (0, 0) if options.columns else find_header(sample, expected)
            sheets.append(_Sheet(worksheet.title, found, chain(sample[position:], rows)))
    if not sheets:
        raise no_rows()
    most_found = max(sheet.expected_found for sheet in sheets)
    best = [sheet for sheet in sheets if sheet.expected_found == most_found]
    if len(best) > 1:
        raise _which_sheet("several sheets could hold the table:", [sheet.name for sheet in best])
    return best[0]


def _which_sheet(problem: str, names: list[str]) -> UnreadableDocumentError:
    listed = ", ".join(map(excerpt, names[:10]))
    return UnreadableDocumentError(
        f"{problem} {listed}", "name one with `sheet` under `read`", "sheet"
    )


class _RowReader:
    """Counts over all sheets, since a tiny workbook can hold many vast, blank ones."""

    def __init__(self) -> None:
        self._rows = 0
        self._cells = 0

    def rows(self, worksheet: Any) -> Iterator[NumberedRow]:
        # The size that a sheet states is often wrong, in either direction.
        worksheet.reset_dimensions()
        for number, cells in enumerate(worksheet.iter_rows(), 1):
            self._rows += 1
            self._cells += len(cells)
            check_table_size(self._rows, 0, self._cells)
            texts = [
                "" if cell.value is None else _text(cell.value, cell.number_format)
                for cell in cells
            ]
            while texts and not texts[-1]:
                texts.pop()
            if texts:
                yield NumberedRow(number, texts)


def _text(value: object, number_format: str) -> str:
    match value:
        case bool():
            return "true" if value else "false"
        case int() | float():
            return StoredNumber(_number_text(value, number_format))
        case datetime():
            shows_time = "h" in _FORMAT_LITERALS.sub("", number_format).lower()
            if shows_time or value.time() != time():
                return value.isoformat()
            return value.date().isoformat()
        case date():
            return value.isoformat()
        case time():
            return _clock(timedelta(hours=value.hour, minutes=value.minute, seconds=value.second))
        case timedelta():
            return _clock(value)
        case _:
            return str(value).strip()


def _number_text(value: float, number_format: str) -> str:
    # A spreadsheet shows 15 digits; any beyond are noise from binary arithmetic.
    text = str(value) if isinstance(value, int) else f"{Decimal(f'{value:.15g}'):f}"
    # The format 000 is how a sheet keeps the zeros of 007.
    if text.isdigit() and not number_format.strip("0"):
        return text.zfill(min(len(number_format), 30))
    return text


def _clock(duration: timedelta) -> str:
    minutes, seconds = divmod(round(abs(duration.total_seconds())), 60)
    sign = "-" if duration < timedelta() else ""
    return f"{sign}{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
