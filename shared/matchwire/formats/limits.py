"""How large and how deep a document may be."""

from matchwire.formats.errors import DocumentTooLarge, UnreadableDocumentError

MAX_DOCUMENT_BYTES = 16 * 2**20
# Low enough that code may recurse over a tree with a few frames for each level.
MAX_XML_DEPTH = 100
MAX_JSON_DEPTH = 200  # jiter's own limit.
MAX_ATTRIBUTES = 1_000
MAX_VALUES = 2_000_000
MAX_ROWS = 500_000
MAX_COLUMNS = 2_000
MAX_CELLS = 5_000_000


def check_size(size: int, what: str = "the document") -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise DocumentTooLarge(f"{what} is larger than {MAX_DOCUMENT_BYTES // 2**20} MiB")


def check_value_count(data: bytes, separator: bytes) -> None:
    """Before parsing, which takes up to 200 bytes for each. One within a text counts too."""
    if len(data) > MAX_VALUES and data.count(separator) > MAX_VALUES:
        raise DocumentTooLarge(f"the document has more than {MAX_VALUES:,} values")


def check_table_size(rows: int, columns: int, cells: int) -> None:
    if rows > MAX_ROWS:
        raise DocumentTooLarge(f"the table has more than {MAX_ROWS:,} rows")
    if columns > MAX_COLUMNS:
        raise DocumentTooLarge(
            f"the table has more than {MAX_COLUMNS:,} columns", "remove the unused columns"
        )
    if cells > MAX_CELLS:
        raise DocumentTooLarge(f"the table has more than {MAX_CELLS:,} cells, blanks included")


def too_deep(limit: int) -> UnreadableDocumentError:
    return UnreadableDocumentError(
        f"the document is nested more than {limit} levels deep", kind="too_deep"
    )
