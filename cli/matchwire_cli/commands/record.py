"""`matchwire record`: print a feed's retained documents as a recording."""

import sys
from datetime import UTC, datetime
from typing import Annotated

import typer

from matchwire_cli.connection import Client, path
from matchwire_cli.failure import fail
from matchwire_cli.output import say

_TIME = "a day or a time, such as 2026-06-13 or 2026-06-13T18:00. UTC unless it has a zone."


def record(
    provider: Annotated[str, typer.Option(help="Whose documents.")],
    feed_type: Annotated[str, typer.Option(help="Of which feed type.")],
    since: Annotated[str | None, typer.Option(help=f"Arrived from then on: {_TIME}")] = None,
    until: Annotated[str | None, typer.Option(help="Arrived before then.")] = None,
) -> None:
    """Print a feed's retained documents as a recording, for `matchwire replay --recording`."""
    window = {"since": _moment("--since", since), "until": _moment("--until", until)}
    url, count = path("api", "feeds", provider, feed_type, "recording"), 0
    for chunk in Client().download(url, **window):
        sys.stdout.buffer.write(chunk)
        count += chunk.count(b"\n")
    sys.stdout.flush()
    if not count:
        when = " from that time" if since or until else ""
        say(f"{provider}/{feed_type} has no retained documents{when}", err=True)


def _moment(option: str, text: str | None) -> str | None:
    if text is None:
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        fail(f'{option}: got "{text}", but expected {_TIME}')
    return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat()


COMMAND = record
