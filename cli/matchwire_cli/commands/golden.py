"""`matchwire golden`: one record from many providers."""

import time
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from matchwire.definitions import DefinitionError, dump_yaml, load_yaml
from matchwire_cli.connection import Client, path
from matchwire_cli.failure import fail
from matchwire_cli.files import FILE
from matchwire_cli.output import say, table

COMMAND = golden = typer.Typer(help="See golden records, merge and split them, set priorities.")

Kind = Annotated[str, typer.Argument(help="match, team, player, competition or your feed type.")]
Id = Annotated[str, typer.Argument(metavar="ID", help="A golden id.")]

_STAGES = ("ingest", "transform", "sink", "conciliate")


@golden.command("list")
def list_records(
    kind: Kind,
    search: Annotated[str, typer.Argument(help="Part of a name, or a whole id.")] = "",
    limit: Annotated[int, typer.Option(min=1, help="The most to show.")] = 100,
) -> None:
    """List golden records with their providers, newest first."""
    found = islice(Client().pages(path("api", "golden", kind), search=search), limit)
    rows = [
        (each["golden_id"], _name(each), ", ".join(m["provider"] for m in each["members"]))
        for each in found
    ]
    if rows:
        table(("ID", "NAME", "PROVIDERS"), rows)
    else:
        say(f"There is no such golden {kind}" if search else f"There is no golden {kind} yet")


@golden.command()
def show(kind: Kind, golden_id: Id) -> None:
    """Show a record's providers side by side, and whose values have won."""
    record = Client().get(path("api", "golden", kind, golden_id))
    if record["golden_id"] != golden_id:
        say(f"{golden_id} has been merged into {record['golden_id']}")
    _show_members(record)
    rows = [
        (field["name"], field["value"], field["provider"], *field["values"])
        for field in record["fields"]
        if any(value is not None for value in field["values"])
    ]
    rows += [(c["name"], c["count"], "", *c["counts"]) for c in record["collections"] if c["count"]]
    if rows:
        say("")
        table(
            ("FIELD", "GOLDEN", "FROM", *(m["provider"].upper() for m in record["members"])), rows
        )


@golden.command()
def merge(
    kind: Kind,
    golden_id: Id,
    other: Annotated[str, typer.Argument(help="The golden id that retires.")],
) -> None:
    """Make two records one, for good."""
    _show_members(
        Client().send("POST", path("api", "golden", kind, golden_id, "merge"), other=other)
    )


@golden.command()
def split(
    kind: Kind,
    golden_id: Id,
    members: Annotated[list[str], typer.Argument(metavar="PROVIDER[/ID]...", help="What leaves.")],
) -> None:
    """Move providers' records to a new golden record, for good."""
    api, url = Client(), path("api", "golden", kind, golden_id)
    present, leaving = api.get(url)["members"], []
    for provider, _, own_id in (member.partition("/") for member in members):
        named = [m for m in present if m["provider"] == provider.lower()]
        if not (named := [m for m in named if own_id in ("", m["provider_id"])]):
            known = ", ".join(f"{m['provider']}/{m['provider_id']}" for m in present)
            fail(f"the {kind} {golden_id} has no {provider}{_}{own_id}; it has {known}")
        leaving += named
    _show_members(api.send("POST", f"{url}/split", members=leaving))


@golden.command("name")
def display_name(
    kind: Annotated[str, typer.Argument(help="team, player or competition.")],
    golden_id: Id,
    name: Annotated[str | None, typer.Argument(help="As your users should see it.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Use the providers' name again.")] = False,
) -> None:
    """Give a team, player or competition a display name in all golden records."""
    if reset == (name is not None):
        fail("give either a name or --reset")
    url = path("api", "golden", kind, golden_id, "name")
    if reset:
        Client().request("DELETE", url)
        say(f"The {kind} {golden_id} has its providers' name again")
    else:
        say(f"The {kind} {golden_id} is now {Client().send('PUT', url, name=name)['name']}")


@golden.command()
def priority(
    feed_type: str,
    providers: Annotated[list[str] | None, typer.Argument(help="The most trusted first.")] = None,
    rules: Annotated[Path | None, typer.Option(help="Set all the rules from YAML.", **FILE)] = None,
) -> None:
    """Print a feed type's priority rules, or set them."""
    api, url = Client(), path("api", "feed-types", feed_type, "priority-rules")
    stored = api.get(url)
    if providers or rules:
        try:
            wanted = load_yaml(rules.read_bytes()) if rules else stored["rules"]
        except DefinitionError as error:
            fail(f"{rules}: {error}")
        if not isinstance(wanted, dict):
            fail(f"{rules}: expected settings, each written as name: value")
        wanted |= {"priority": providers} if providers else {}
        stored = api.send("PUT", url, revision=stored["revision"], rules=wanted)
    say(dump_yaml(stored["rules"]).rstrip())


@golden.command()
def wait(
    timeout: Annotated[float, typer.Option(min=0, help="Give up after this many seconds.")] = 300,
) -> None:
    """Return once all that has come in is in the golden records, their topics and the warehouse."""
    api, deadline = Client(), time.monotonic() + timeout
    while behind := [
        f"{lag[stage]:,} {lag['feed_type']} records wait for {stage}"
        for lag in api.get("/api/status")["lags"]
        for stage in _STAGES
        if lag[stage]
    ]:
        if time.monotonic() > deadline:
            fail(f"{', '.join(behind)}\n  hint: `matchwire status` shows which services work")
        time.sleep(0.25)
    say("Conciliation has caught up")


def _name(record: Any) -> str:
    return str(max((member["name"] or "" for member in record["members"]), key=len))


def _show_members(record: Any) -> None:
    say(f"Golden {record['kind']} {record['golden_id']}")
    rows = [(m["provider"], m["provider_id"], m["name"]) for m in record["members"]]
    table(("PROVIDER", "ITS ID", "ITS NAME"), rows)
