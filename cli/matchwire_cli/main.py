"""The command line. A command's module is imported only when it runs, so each starts fast."""

import pkgutil
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from matchwire_cli import commands


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.list_commands(ctx):
            return None
        command = import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}").COMMAND
        holder = typer.Typer(add_completion=False)
        if isinstance(command, typer.Typer):
            holder.add_typer(command, name=cmd_name, no_args_is_help=True)
        else:
            holder.command(cmd_name)(command)
        return typer.main.get_group(holder).commands[cmd_name]


app = typer.Typer(
    cls=_Commands,
    help="Maps sports-data feeds to one standard, and delivers only what changed.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
