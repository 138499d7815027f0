"""`matchwire export`: write the configuration as files."""

from pathlib import Path
from typing import Annotated

import typer

from matchwire.configuration.folder import Folder
from matchwire_cli.connection import Client
from matchwire_cli.failure import fail
from matchwire_cli.files import read_folder
from matchwire_cli.output import say


def export(
    directory: Annotated[Path, typer.Argument(help="Created if need be.", file_okay=False)],
    decisions: Annotated[
        bool, typer.Option("--decisions", help="With people's merges, splits and overrides.")
    ] = False,
) -> None:
    """Write feed types, rules, priorities, plans, sources and webhooks. No secrets."""
    files = Folder(Client().get("/api/configuration", decisions=decisions)["files"]).files
    others = read_folder(directory).files.keys() - files.keys()
    try:
        directory.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            (file := directory / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8", newline="")
    except OSError as error:
        fail(f"cannot write {error.filename}: {error.strerror}")
    say(f"Wrote {len(files)} files to {directory}. Packs that nobody has edited need none")
    for path in sorted(others):
        say(f"Note: {path} is not from this export, and stays as it is")


COMMAND = export
