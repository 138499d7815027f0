"""`matchwire keys`: keys for programs."""

from typing import Annotated

import typer

from matchwire_cli.connection import Client, path
from matchwire_cli.output import moment, say, table

COMMAND = keys = typer.Typer(help="List, create and revoke API keys.")


@keys.command("list")
def list_keys() -> None:
    """List the keys. A key itself is never shown again."""
    table(
        ("ID", "NAME", "ROLE", "PROVIDER", "CREATED"),
        [
            (key["id"], key["name"], key["role"], key["provider"], moment(key["created_at"]))
            for key in Client().pages("/api/keys")
        ],
    )


@keys.command()
def create(
    name: Annotated[str, typer.Argument(help="What the key is for.")],
    role: Annotated[
        str | None, typer.Option(help="admin, editor or viewer.", show_default="viewer")
    ] = None,
    provider: Annotated[
        str | None, typer.Option(help="Make a key that can only push, for this provider.")
    ] = None,
) -> None:
    """Print a new key, this once."""
    role = role or ("provider" if provider else "viewer")
    say(Client().send("POST", "/api/keys", name=name, role=role, provider=provider)["key"])


@keys.command()
def revoke(key_id: Annotated[int, typer.Argument(metavar="ID", help="From `keys list`.")]) -> None:
    """End a key at once."""
    Client().request("DELETE", path("api", "keys", key_id))
    say(f"Key {key_id} is revoked")
