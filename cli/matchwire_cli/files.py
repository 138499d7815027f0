"""Files named on the command line."""

from pathlib import Path
from typing import Any

from matchwire.formats import MAX_DOCUMENT_BYTES

FILE: dict[str, Any] = {"exists": True, "dir_okay": False}


def read_document(path: Path) -> bytes:
    """Reads one byte past the limit: enough to be refused, however large the file is."""
    with path.open("rb") as file:
        return file.read(MAX_DOCUMENT_BYTES + 1)
