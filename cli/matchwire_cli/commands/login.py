"""`matchwire login`: a link that opens the studio."""

from matchwire_cli.connection import Client
from matchwire_cli.output import say


def login_link(client: Client) -> str:
    return f"{client.url.rstrip('/')}{client.request('POST', '/api/login-links').json()['path']}"


def login() -> None:
    """Print a link that logs in to the studio with your key's role: once, within an hour."""
    say(login_link(Client()))


COMMAND = login
