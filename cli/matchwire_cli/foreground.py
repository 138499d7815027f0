"""What `up` and `demo` share: a stack that runs until a signal comes."""

import shlex
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from matchwire_cli.connection import Client, settings_from
from matchwire_cli.local.errors import LocalStackError
from matchwire_cli.local.paths import default_dir
from matchwire_cli.local.signals import until_signalled
from matchwire_cli.local.stack import Stack

Directory = Annotated[
    Path | None,
    typer.Option(
        "--dir",
        metavar="DIR",
        file_okay=False,
        help="Where the data and logs are kept.",
        show_default="your user data folder",
    ),
]


def run_stack(directory: Path, use: Callable[[Stack], None]) -> None:
    settings_from({})  # A bad setting is named here, rather than in each service's log.
    try:
        with until_signalled(), Stack(directory) as stack:
            use(stack)
    except LocalStackError as error:
        typer.echo(f"error: {error}", err=True)
        raise typer.Exit(1) from error


def stay_up(stack: Stack, meanwhile: Callable[[Stack], None] | None = None) -> None:
    typer.echo(_summary(stack))
    if meanwhile:
        meanwhile(stack)
    while True:
        time.sleep(1)


def _studio_link(stack: Stack) -> str:
    """The stack must stay up even if its API cannot make a link just now."""
    try:
        return Client(settings=settings_from(stack.env)).login_link()
    except typer.Exit:
        return stack.env["MATCHWIRE_API_URL"]


def _summary(stack: Stack) -> str:
    lines = [
        "Matchwire is ready. Ctrl-C stops it.",
        f"  Studio    {_studio_link(stack)}",
        "            (logs you in once, within an hour; `matchwire login` prints another)",
        f"  API       {stack.env['MATCHWIRE_API_URL']}/docs",
        f"  Ingest    {stack.env['MATCHWIRE_INGEST_URL']}",
        f"  Kafka     {stack.env['MATCHWIRE_KAFKA']}",
        f"  Settings  {stack.env_file} (with the admin key and the database's URL)",
        f"  Logs      {stack.directory / 'logs'}",
    ]
    if stack.directory != default_dir():
        lines.append(f"For the other commands: set -a; . {shlex.quote(str(stack.env_file))}")
    return "\n".join(lines)
