"""`matchwire review`: the queue, with Accept and Ignore."""

from itertools import islice
from typing import Annotated, Any

import typer

from matchwire_cli.connection import Client, path
from matchwire_cli.failure import fail
from matchwire_cli.jobs import follow_job
from matchwire_cli.output import moment, say, table

COMMAND = review = typer.Typer(help="See what waits for a person, and Accept or Ignore it.")

ItemIdArgument = Annotated[int, typer.Argument(metavar="ID")]
ItemIdArguments = Annotated[list[int], typer.Argument(metavar="ID...")]


@review.command("list")
def list_items(
    provider: Annotated[str | None, typer.Option(help="Only this provider's.")] = None,
    cause: Annotated[str | None, typer.Option(help="Only this cause, such as drift.")] = None,
    standing: Annotated[
        bool, typer.Option("--standing", help="Those that are ignored from now on.")
    ] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most to show.")] = 100,
) -> None:
    """List the open items, newest first."""
    pages = Client().pages("/api/review", provider=provider, cause=cause, standing=standing)
    items = list(islice(pages, limit + 1))
    rows = [
        (i["id"], f"{i['provider']}/{i['feed_type']}", i["cause"], i["count"], _summary(i))
        for i in items[:limit]
    ]
    if rows:
        table(("ID", "FEED", "CAUSE", "COUNT", "REASON"), rows)
    else:
        say("Nothing is ignored from now on" if standing else "Nothing waits for review")
    if len(items) > limit:
        say("There are more; raise --limit, or choose with --provider or --cause", err=True)


@review.command()
def show(
    item_id: ItemIdArgument,
    document: Annotated[
        bool, typer.Option("--document", help="Write the document's bytes instead.")
    ] = False,
) -> None:
    """Show an item, and what Accept would do."""
    if document:
        content = Client().request("GET", path("api", "review", item_id, "document")).content
        typer.echo(content, nl=False)
        return
    item = Client().get(path("api", "review", item_id))
    say(item["message"])
    first, last = moment(item["first_seen_at"]), moment(item["last_seen_at"])
    say(f"Count: {item['count']:,}, from {first} to {last} UTC")
    say(f"Documents held: {item['held_documents']:,}")
    if item["status"] != "open":
        when = moment(item["decided_at"])
        say(f"{item['status'].capitalize()} by {item['decided_by']}, {when} UTC")
    if fix := item["fix"]:
        say(f"Fix: {fix['description']}" + (f": {fix['value']}" if fix["value"] else ""))
        if fix["choices"]:
            say(f"  --value can be {', '.join(fix['choices'])}")
        asked = "" if fix["value"] or fix["kind"] == "gone" else " --value VALUE"
        say(f"To apply it: matchwire review accept {item_id}{asked} --proposal {item['proposal']}")
    if item["can_empty"]:
        loss = Client().get(path("api", "review", item_id, "emptying"))
        if fix and fix["kind"] == "gone":
            say(f"That empties {_described(loss)}. Ignore keeps them")
        else:
            say(f"To empty {_described(loss)} instead: matchwire review empty {item_id}")


@review.command()
def accept(
    ids: ItemIdArguments,
    value: Annotated[str | None, typer.Option(help="In place of the proposed value.")] = None,
    proposal: Annotated[
        str | None,
        typer.Option(help="From `review show`.", show_default="the one that you last read"),
    ] = None,
) -> None:
    """Apply the fix, and replay what was held. Refused if the proposal has changed."""
    api, values = Client(), {} if value is None else dict.fromkeys(ids, value)
    proposals = {} if proposal is None else dict.fromkeys(ids, proposal)
    result = api.send("POST", "/api/review/accept", ids=ids, values=values, proposals=proposals)
    for job_id in dict.fromkeys(item["job_id"] for item in result["decided"] if item["job_id"]):
        follow_job(api, job_id)
    _report(result)


@review.command()
def ignore(
    ids: ItemIdArguments,
    always: Annotated[bool, typer.Option("--always", help="From now on, not once.")] = False,
) -> None:
    """Drop what was held. Stored values stay."""
    _report(Client().send("POST", "/api/review/ignore", ids=ids, always=always))


@review.command()
def empty(
    item_id: ItemIdArgument,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Give a drifted path up, and empty the stored values that were made from it."""
    api, url = Client(), path("api", "review", item_id)
    loss = api.get(f"{url}/emptying")
    say(f"This empties {_described(loss)}, each when its record is next delivered")
    if not yes:
        typer.confirm("Empty them?", abort=True)
    item = api.send("POST", f"{url}/empty", values=loss["values"])
    follow_job(api, item["job_id"])
    _report({"decided": [item], "refused": []})


@review.command()
def unignore(item_id: ItemIdArgument) -> None:
    """Undo an Ignore from now on."""
    Client().request("DELETE", path("api", "review", item_id, "ignore"))
    say(f"Item {item_id} is no longer ignored")


def _summary(item: Any) -> str:
    reason = str(item["problem"]["reason"] if item["problem"] else item["message"])[:100]
    proposed = (item["fix"] or {}).get("value")
    return f"{reason} (proposed: {proposed[:60]})" if proposed else reason


def _described(loss: Any) -> str:
    fields = f" of {', '.join(loss['fields'])}" if loss["fields"] else ""
    return f"{loss['values']:,} stored value{'s' * (loss['values'] != 1)}{fields}"


def _report(result: Any) -> None:
    for item in result["decided"]:
        say(
            f"Item {item['id']} {item['status']}"
            + (f" ({item['decision']})" if item["decision"] else "")
        )
    if refused := result["refused"]:
        lines = (f"item {each['id']}: {each['detail']}" for each in refused)
        fail("\n".join(lines).replace("needs a value; give", "needs --value; give"))
