"""`matchwire up`: the whole system in the foreground."""

from matchwire_cli.foreground import Directory, run_stack, stay_up
from matchwire_cli.local.paths import default_dir


def up(directory: Directory = None) -> None:
    """Run Kafka, PostgreSQL and the services until Ctrl-C."""
    run_stack(directory or default_dir(), stay_up)


COMMAND = up
