"""The commands. Each imports its servers' libraries only when it runs, so the others start fast."""

import typer

from matchwire_cli.commands.transform import transform

app = typer.Typer(
    help="Maps sports-data feeds to one standard, and delivers only what changed.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
for command in (transform,):
    app.command()(command)
