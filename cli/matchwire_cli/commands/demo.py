"""`matchwire demo`: the whole system, with a made-up match day playing into it."""

import asyncio
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from matchwire_cli.connection import settings_from
from matchwire_cli.foreground import Directory, run_stack, stay_up
from matchwire_cli.local.paths import default_dir
from matchwire_cli.local.stack import Stack
from matchwire_cli.simulator.show import play

_SECONDS_A_MINUTE = 1.0


def demo(
    directory: Directory = None,
    and_exit: Annotated[
        bool, typer.Option("--exit", help="Play it fast, print what landed and stop.")
    ] = False,
) -> None:
    """Run the whole system, and play a made-up match day into it as three providers would."""

    def fast(stack: Stack) -> None:
        asyncio.run(play(settings_from(stack.env), pace=0))

    def live(stack: Stack) -> None:
        asyncio.run(play(settings_from(stack.env), pace=_SECONDS_A_MINUTE))
        typer.echo("\nThe match day is over. Matchwire runs on until Ctrl-C.")

    if not and_exit:
        run_stack(directory or default_dir(), lambda stack: stay_up(stack, live))
    elif directory:
        run_stack(directory, fast)
    else:
        with tempfile.TemporaryDirectory(prefix="matchwire-demo-") as scratch:
            run_stack(Path(scratch), fast)


COMMAND = demo
