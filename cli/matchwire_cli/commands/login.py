"""`matchwire login`: a link that opens the studio."""

from matchwire_cli.connection import Client
from matchwire_cli.output import say


def login() -> None:
    """Print a link that logs in to the studio with your key's role: once, within an hour."""
    say(Client().login_link())


COMMAND = login
