"""`matchwire overrides`: correct a golden match."""

import json
from itertools import islice
from typing import Annotated, Any

import typer

from matchwire_cli.connection import Client, path
from matchwire_cli.failure import fail
from matchwire_cli.output import say, table

COMMAND = overrides = typer.Typer(help="Correct golden matches until the providers agree.")

MatchArgument = Annotated[str, typer.Argument(metavar="MATCH", help="A golden id.")]
CollectionArgument = Annotated[str, typer.Argument(help="Such as events or lineups.")]
ReasonOption = Annotated[str, typer.Option(help="Why, for the audit log and your colleagues.")]

_URL = "/api/overrides"


@overrides.command("list")
def list_overrides(
    match: Annotated[str | None, typer.Argument(help="Only this golden match's.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also those that are over.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most to show.")] = 100,
) -> None:
    """List the active overrides, newest first."""
    found = Client().pages(_URL, match_id=match, status="all" if everything else "active")
    rows = [
        (
            e["id"],
            e["match_id"],
            e["match_name"],
            _what(e),
            e["status"],
            e["created_by"],
            e["reason"],
        )
        for e in islice(found, limit)
    ]
    if rows:
        table(("ID", "MATCH", "NAME", "OVERRIDE", "STATUS", "BY", "REASON"), rows)
    else:
        say("There is no override" if everything else "There is no active override")
    if next(found, None):
        say("There are more; raise --limit to see them")


@overrides.command()
def items(match: MatchArgument, collection: CollectionArgument = "events") -> None:
    """Show a match's events, or another collection, with the ids that overrides take."""
    document = Client().get(path("api", "matches", match))
    if not isinstance(rows := document.get(collection), list):
        known = ", ".join(name for name, value in document.items() if isinstance(value, list))
        fail(f'a match has no collection "{collection}"; it has {known}')
    names = [name for name in (rows or [()])[0] if any(row[name] is not None for row in rows)]
    if rows:
        table([name.upper() for name in names], [[row[name] for name in names] for row in rows])
    else:
        say(f"The match {match} has no {collection}")


@overrides.command("set")
def set_field(
    match: MatchArgument,
    field: Annotated[str, typer.Argument(help="Such as venue_name or events.player_name.")],
    value: Annotated[str, typer.Argument(help="The right one, or '' to empty the field.")],
    reason: ReasonOption,
    item: Annotated[
        list[str] | None, typer.Option(help="The item's id. Repeat it for each key field.")
    ] = None,
) -> None:
    """Correct a field of a match, or of one of its items."""
    _create(match_id=match, field=field, item=item, value=value, reason=reason)


@overrides.command()
def add(
    match: MatchArgument,
    collection: CollectionArgument,
    fields: Annotated[list[str], typer.Argument(metavar="FIELD=VALUE...")],
    reason: ReasonOption,
) -> None:
    """Add an item that the providers lack."""
    for text in (text for text in fields if "=" not in text):
        fail(f'expected FIELD=VALUE, got "{text}"')
    value = dict(text.split("=", 1) for text in fields)
    _create(match_id=match, field=collection, value=value, reason=reason)


@overrides.command()
def hide(
    match: MatchArgument,
    collection: CollectionArgument,
    item: Annotated[list[str], typer.Argument(help="Its id, or all its key's values.")],
    reason: ReasonOption,
) -> None:
    """Hide a false item."""
    _create(match_id=match, field=collection, item=item, value=None, reason=reason)


@overrides.command()
def end(override_id: Annotated[int, typer.Argument(metavar="ID")]) -> None:
    """End an override, so that the providers' value returns."""
    ended = Client().request("DELETE", path("api", "overrides", override_id)).json()
    say(f"Ended the override {override_id}: {_what(ended)}")


def _create(**body: Any) -> None:
    made = Client().send("POST", _URL, **body)
    say(f"Override {made['id']} on {made['match_name'] or made['match_id']}: {_what(made)}")


def _what(override: Any) -> str:
    item, value = override["item"], json.dumps(override["value"], ensure_ascii=False)
    place = override["field"] + (
        f" [{item if isinstance(item, str) else ', '.join(item)}]" if item else ""
    )
    return {"set": f"{place} = {value}", "add": f"add {place}", "hide": f"hide {place}"}[
        override["action"]
    ]
