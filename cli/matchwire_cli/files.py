"""Files named on the command line."""

from pathlib import Path
from typing import Annotated, Any

import typer

from matchwire.configuration.folder import Folder
from matchwire.definitions import DefinitionError
from matchwire.formats import MAX_DOCUMENT_BYTES
from matchwire_cli.failure import fail

FILE: dict[str, Any] = {"exists": True, "dir_okay": False}
FolderArgument = Annotated[
    Path, typer.Argument(help="As `matchwire export` writes it.", exists=True, file_okay=False)
]


def read_folder(directory: Path) -> Folder:
    try:
        return Folder.read(directory)
    except (DefinitionError, OSError) as error:
        fail(str(error))


def read_document(path: Path) -> bytes:
    """Reads one byte past the limit: enough to be refused, however large the file is."""
    with path.open("rb") as file:
        return file.read(MAX_DOCUMENT_BYTES + 1)
