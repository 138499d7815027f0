"""`matchwire keys`: keys for programs."""

from typing import Annotated, Literal

import typer

from matchwire_cli.connection import Client, path
from matchwire_cli.failure import fail
from matchwire_cli.output import moment, say, table

COMMAND = keys = typer.Typer(help="List, create and revoke API keys.")


@keys.command("list")
def list_keys() -> None:
    """List the keys. A key itself is never shown again."""
    table(
        ("ID", "NAME", "ROLE", "PROVIDER", "CREATED (UTC)"),
        [
            (key["id"], key["name"], key["role"], key["provider"], moment(key["created_at"]))
            for key in Client().pages("/api/keys")
        ],
    )


@keys.command()
def create(
    name: Annotated[str, typer.Argument(help="What the key is for.")],
    role: Annotated[
        Literal["admin", "editor", "viewer"] | None,
        typer.Option(help="What it may do.", show_default="viewer"),
    ] = None,
    provider: Annotated[
        str | None, typer.Option(help="Make a key that can only push, for this provider.")
    ] = None,
) -> None:
    """Print a new key, this once."""
    if role and provider is not None:
        fail("give --role or --provider, not both: a provider's key can only push")
    kind = role or ("viewer" if provider is None else "provider")
    made = Client().send("POST", "/api/keys", name=name, role=kind, provider=provider)
    say(made["key"])
    say(f"This is key {made['id']} ({kind}). It cannot be shown again.", err=True)


@keys.command()
def revoke(key_id: Annotated[int, typer.Argument(metavar="ID", help="From `keys list`.")]) -> None:
    """End a key at once."""
    Client().request("DELETE", path("api", "keys", key_id))
    say(f"Key {key_id} is revoked")
