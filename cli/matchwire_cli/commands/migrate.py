"""`matchwire migrate`: brings the database and the topics up to this release."""

import typer

from matchwire_api import setup
from matchwire_cli.connection import find_settings
from matchwire_cli.maintenance import with_servers


def migrate() -> None:
    """Bring the database and the topics up to this release, as rules-api does when it starts."""
    with_servers(find_settings("kafka", "database_url"), setup.migrate)
    typer.echo("The database and the topics are up to date.")


COMMAND = migrate
