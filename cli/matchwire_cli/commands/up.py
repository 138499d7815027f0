"""`matchwire up`: the whole system in the foreground."""

import time
from pathlib import Path
from typing import Annotated

import typer

from matchwire_cli.local.errors import LocalStackError
from matchwire_cli.local.paths import default_dir
from matchwire_cli.local.signals import until_signalled
from matchwire_cli.local.stack import Stack


def up(
    directory: Annotated[
        Path | None,
        typer.Option(
            "--dir",
            metavar="DIR",
            file_okay=False,
            help="Where the data and logs are kept.",
            show_default="your user data folder",
        ),
    ] = None,
) -> None:
    """Run Kafka, PostgreSQL and the services until Ctrl-C."""
    try:
        with until_signalled(), Stack(directory or default_dir()) as stack:
            typer.echo(_summary(stack))
            while True:
                time.sleep(1)
    except LocalStackError as error:
        typer.echo(f"error: {error}", err=True)
        raise typer.Exit(1) from error


def _summary(stack: Stack) -> str:
    return (
        "Matchwire is ready. Ctrl-C stops it.\n"
        f"  API       {stack.env['MATCHWIRE_API_URL']}/docs\n"
        f"  Ingest    {stack.env['MATCHWIRE_INGEST_URL']}\n"
        f"  Kafka     {stack.env['MATCHWIRE_KAFKA']}\n"
        f"  Settings  {stack.env_file} (with the admin key and the database's URL)\n"
        f"  Logs      {stack.directory / 'logs'}"
    )
