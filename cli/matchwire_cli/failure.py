"""How a command ends when it cannot do its work."""

from typing import NoReturn

import typer


def fail(message: str) -> NoReturn:
    """Exits with 2, since 1 means that the command ran and something went to review."""
    typer.echo(f"matchwire: {message}", err=True)
    raise typer.Exit(2)
