"""`matchwire erase`: remove a provider, or one of its roots, everywhere."""

import time
from typing import Annotated, Any

import typer

from matchwire_cli.connection import Client, path
from matchwire_cli.output import say, table

_WAITS_FOR = {"erase": "transform", "forget": "transform, sink and conciliate"}


def erase(
    provider: Annotated[str, typer.Option(help="Whose data. Alone, it means all of the provider.")],
    feed_type: Annotated[str | None, typer.Option(help="With --key: of which feed.")] = None,
    key: Annotated[
        list[str] | None, typer.Option(help="One root's key; once for each key field.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Remove a provider, or one of its roots, from tables, history, golden data and topics."""
    api, target = Client(), {"provider": provider, "feed_type": feed_type, "key": key or []}
    going = api.get("/api/erasures/preview", **target)
    subject = f"{feed_type} {' '.join(key)} of {provider}" if key else f"provider {provider}"
    say(f"Erasing the {subject} cannot be undone.\n")
    table(("WHAT GOES", ""), going["summary"])
    if not yes:
        typer.confirm("\nErase it?", abort=True)
    _follow(api, api.send("POST", "/api/erasures", **target))
    say(f"The {subject} is erased")


def _follow(api: Client, erasure: Any) -> None:
    """Ctrl-C ends the watching, not the erasure."""
    told_at = time.monotonic()
    while not (erasure := api.get(path("api", "erasures", erasure["id"])))["finished_at"]:
        if time.monotonic() > told_at + 5:
            waiting = _WAITS_FOR.get(erasure["phase"], "rules-api")
            say(f"  {erasure['erased']:,} roots so far; waiting for {waiting}", err=True)
            told_at = time.monotonic()
        time.sleep(0.1)


COMMAND = erase
