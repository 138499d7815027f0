"""Fixed-width text, in which each line is one of the layout's record types."""

import io

from matchwire.formats.errors import UnreadableDocumentError, excerpt
from matchwire.formats.limits import check_table_size
from matchwire.formats.numbers import RowValues, mark_numbers
from matchwire.formats.options import RECORD_TYPE, ReadOptions, RecordType

_DOS_END_OF_FILE = "\x1a"


def read_fixed_width(text: str, options: ReadOptions) -> list[RowValues]:
    if not options.record_types:
        raise UnreadableDocumentError(
            "fixed-width text cannot be read without its columns' positions",
            "list them in `record_types` under `read`",
            "record_type",
        )
    text = text.removesuffix(_DOS_END_OF_FILE)
    records = []
    cells = 0
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        check_table_size(number, 0, cells)
        if line.isspace():
            continue
        record_type = _type_of(line.rstrip("\n"), number, options.record_types)
        record: RowValues = {RECORD_TYPE: record_type.name}
        for column in record_type.columns:
            start = column.start - 1
            record[column.name] = line[start : start + column.width].strip() or None
        records.append(record)
        cells += len(record)
    mark_numbers(records, options.decimal_mark)
    return records


def _type_of(line: str, number: int, record_types: tuple[RecordType, ...]) -> RecordType:
    if "\t" in line.rstrip():
        raise UnreadableDocumentError(
            f"line {number} has a tab, so the positions of its columns are unknown",
            "pad the columns with spaces",
        )
    for record_type in record_types:
        start, marker = record_type.at - 1, record_type.marker
        # Editors trim a line's trailing spaces, even those of a marker.
        if line[start : start + len(marker)].ljust(len(marker)) == marker:
            return record_type
    markers = ", ".join(f"{excerpt(each.marker)} at {each.at}" for each in record_types)
    raise UnreadableDocumentError(
        f"line {number} fits no record type: {excerpt(line.rstrip())}",
        f"expected {markers}; add a type for this line to `record_types` under `read`",
        "record_type",
    )
