"""CSV and its relatives: finds the delimiter, and splits the text into rows."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from matchwire.formats.errors import DocumentTooLarge, UnreadableDocumentError
from matchwire.formats.header import SAMPLE_ROWS, NumberedRow, find_header
from matchwire.formats.limits import check_table_size
from matchwire.formats.numbers import mark_numbers
from matchwire.formats.options import ReadOptions
from matchwire.formats.table import Rows, filled_rows, no_rows, to_records

# A comma is the likeliest to be part of a value, so it loses a tie.
_DELIMITERS = "\t;|,"
_SEP_LINE = re.compile(r'"?sep=([^"\n\0 ])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_SAMPLE_CHARACTERS = 2**18
_QUOTE_HINT = 'close the quote; a quote inside a quoted value is written twice ("")'


class _DelimiterFit(NamedTuple):
    """How well one delimiter explains the start of the file. The greatest is the best."""

    expected_found: int
    splits_header: bool
    share_of_even_rows: float
    header_width: int
    header_line: int


def read_delimited(text: str, options: ReadOptions, expected_names: frozenset[str]) -> Rows:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_table_size(text.count("\n"), 0, 0)
    delimiter = options.delimiter
    if sep_line := _SEP_LINE.match(text):
        delimiter, text = sep_line[1], text[sep_line.end() :]

    sample = text[:_SAMPLE_CHARACTERS]

    candidates = delimiter or [each for each in _DELIMITERS if each in sample or each == ","]
    fits = {each: _fit(sample, each, options, expected_names) for each in candidates}
    delimiter = max(fits, key=lambda each: fits[each][:-1])

    rows = filled_rows(_rows(text, delimiter, fits[delimiter].header_line, strict=True))
    header = options.columns or next(rows, NumberedRow(0, [])).cells
    if not header:
        raise no_rows()
    body = _refuse_merged_rows(rows, delimiter, len(header)) if '"' in text else rows
    records = to_records(header, body, expected_names, "line")
    mark_numbers(records, options.decimal_mark, delimiter, expected_names)
    return records


def _fit(
    text: str, delimiter: str, options: ReadOptions, expected: frozenset[str]
) -> _DelimiterFit:
    sample: list[NumberedRow] = []
    # A fault under the chosen delimiter is reported when the whole file is read.
    with suppress(UnreadableDocumentError):
        sample.extend(islice(filled_rows(_rows(text, delimiter, 1, strict=False)), SAMPLE_ROWS))
    if not sample:
        return _DelimiterFit(0, False, 0, 0, 1)
    if options.columns:
        position, found, width, line = 0, 0, len(options.columns), 1
    else:
        position, found = find_header(sample, expected)
        width, line = len(sample[position].cells), sample[position].number
    even = sum(len(row.cells) == width for row in sample[position:])
    return _DelimiterFit(found, sample[position].filled > 1, even / len(sample), width, line)


def _rows(text: str, delimiter: str, first_line: int, *, strict: bool) -> Iterator[NumberedRow]:
    lines: Iterator[str] = islice(io.StringIO(text), first_line - 1, None)
    # A space after a line's last quote is invisible, and would be an error.
    if " \n" in text or text.endswith(" "):
        lines = (line.rstrip(" \n") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = first_line
    try:
        for cells in reader:
            yield NumberedRow(line, [*map(str.strip, cells)])
            line = first_line + reader.line_num
    except csv.Error as error:
        if "field limit" in str(error) and first_line + reader.line_num - 1 == line:
            raise DocumentTooLarge(
                f"line {line} has a cell of more than {csv.field_size_limit():,} characters",
                "check that the document is a table",
            ) from None
        raise UnreadableDocumentError(
            f"line {line} opens a quote that is not closed at the end of its value",
            _QUOTE_HINT,
            "unclosed_quote",
        ) from None


def _refuse_merged_rows(
    rows: Iterator[NumberedRow], delimiter: str, width: int
) -> Iterator[NumberedRow]:
    """Two stray quotes are valid CSV, but make one value of all the rows between them."""
    for row in rows:
        if width > 2 and "\n" in "".join(row.cells):
            for cell in row.cells:
                if "\n" in cell and cell.count(delimiter) >= width - 1:
                    raise UnreadableDocumentError(
                        f"line {row.number} opens a quote that takes in the next row's values",
                        _QUOTE_HINT,
                        "unclosed_quote",
                    )
        yield row
