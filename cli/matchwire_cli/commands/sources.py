"""`matchwire sources`: the HTTP sources that plans call."""

from pathlib import Path
from typing import Annotated

import typer

from matchwire.plans.compile_source import read_source
from matchwire.plans.history import read_history
from matchwire_cli.connection import Client
from matchwire_cli.files import FILE
from matchwire_cli.output import say
from matchwire_cli.plan_store import add_store_commands, read_file

COMMAND = sources = typer.Typer(help="Keep the HTTP sources that pull plans call.")
add_store_commands(sources, "source", read_source)

_BATCH = 10_000


@sources.command()
def learn(file: Annotated[Path, typer.Argument(help="CSV or .xlsx.", **FILE)]) -> None:
    """Add history, with the columns operation, source, case, attribute, estimate and actual."""
    history, api = [one.model_dump() for one in read_file(file, read_history)], Client()
    for start in range(0, len(history), _BATCH):
        api.request(
            "POST", "/api/source-history", json={"observations": history[start : start + _BATCH]}
        )
    say(f"{len(history)} observations are added")
