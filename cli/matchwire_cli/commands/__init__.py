"""One module for each command. Its `COMMAND` is a function, or a Typer of subcommands."""
