"""`matchwire users`: logins for people."""

import sys
from typing import Annotated, Literal

import typer

from matchwire_cli.connection import Client, path
from matchwire_cli.output import moment, say, table

COMMAND = users = typer.Typer(help="List, add and remove the people who can log in.")

UserRole = Literal["admin", "editor", "viewer"]


@users.command("list")
def list_users() -> None:
    """List the users."""
    rows = [(u["name"], u["role"], moment(u["created_at"])) for u in Client().get("/api/users")]
    table(("NAME", "ROLE", "CREATED (UTC)"), rows)


@users.command()
def add(
    name: str, role: Annotated[UserRole, typer.Option(help="What they may do.")] = "viewer"
) -> None:
    """Add a user. It asks for the password, or reads it from a pipe."""
    Client().send("POST", "/api/users", name=name, role=role, password=_new_password())
    say(f"{name} can log in as {role}")


@users.command()
def change(
    name: str, role: Annotated[UserRole | None, typer.Option(help="The new role.")] = None
) -> None:
    """Give a user another role or, without --role, a new password."""
    body = {"role": role} if role else {"password": _new_password()}
    Client().send("PATCH", path("api", "users", name), **body)
    say(f"{name} is now {role}" if role else f"{name} has a new password, and must log in again")


@users.command()
def remove(name: str) -> None:
    """Remove a user, and end their logins."""
    Client().request("DELETE", path("api", "users", name))
    say(f"{name} is removed")


def _new_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    prompt = "Password (10 characters or more)"
    return str(typer.prompt(prompt, hide_input=True, confirmation_prompt=True, err=True))
