"""`matchwire push`: send files to ingest."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

from matchwire_cli.connection import Client, path, stated
from matchwire_cli.failure import fail
from matchwire_cli.files import FILE, read_document
from matchwire_cli.output import say

_RETRIED = (429, 503)
_SHOWN_FINDINGS = 5


def push(
    files: Annotated[list[Path], typer.Argument(help="The documents, in order.", **FILE)],
    provider: Annotated[str, typer.Option(help="Whose documents they are.")],
    feed_type: Annotated[str, typer.Option(help="match, competition, odds, or your own.")],
    wait: Annotated[
        bool, typer.Option("--wait", help="Return when each is in PostgreSQL or in review.")
    ] = False,
    timeout: Annotated[float, typer.Option(help="The most seconds to wait for a file.")] = 120,
    message_key: Annotated[str | None, typer.Option(help="For a sharded feed.")] = None,
) -> None:
    """Send files through the pipeline. With --wait, exit 1 if anything went to review."""
    ingest, api = Client("ingest_url"), Client() if wait else None
    sent = []
    for file in files:
        query = stated({"filename": file.name, "message_key": message_key})
        sent.append(_send(ingest, path("feeds", provider, feed_type), query, file, timeout))
        if not wait:
            say(f"{file}: accepted as {sent[-1]}")
    if api:
        held = [
            _report(file, _outcome(api, file, id_, timeout))
            for file, id_ in zip(files, sent, strict=True)
        ]
        raise typer.Exit(1 if any(held) else 0)


def _send(ingest: Client, url: str, query: dict[str, str], file: Path, timeout: float) -> str:
    deadline, content = time.monotonic() + timeout, read_document(file)
    while True:
        allowed = (413, *_RETRIED) if time.monotonic() < deadline else ()
        answer = ingest.request("POST", url, allow=allowed, params=query, content=content)
        if answer.is_success:
            return str(answer.json()["document_id"])
        if answer.status_code not in _RETRIED:
            fail(f"{file}: {answer.json()['detail']}")
        say(f"{file}: {answer.json()['detail']}; trying again", err=True)
        time.sleep(float(answer.headers.get("retry-after", 1)))


def _outcome(api: Client, file: Path, document_id: str, timeout: float) -> Any:
    deadline, pause = time.monotonic() + timeout, 0.02
    while time.monotonic() < deadline:
        answer = api.request("GET", path("api", "documents", document_id), allow=(404, 503))
        if answer.is_success and (answer.json()["is_stored"] or answer.json()["is_refused"]):
            return answer.json()
        time.sleep(pause := min(1.3 * pause, 0.5))
    fail(
        f"{file} was accepted as {document_id}, but is not through after {timeout:g} s\n"
        "  hint: it is not lost; `matchwire status` shows which service is behind"
    )


def _report(file: Path, outcome: Any) -> bool:
    """True if it went to review."""
    names = ("changed", "deleted", "unchanged", "late", "held")
    counts = ", ".join(f"{outcome[name]:,} {name}" for name in names if outcome[name])
    is_held: bool = outcome["status"] == "held"
    place = "in PostgreSQL"
    if is_held:
        items = ", ".join(map(str, outcome["review_items"]))
        place = f"in review, item {items}" if items else "in review, and settled there already"
    say(f"{file}: {place} ({counts or 'no records'})")
    for finding in outcome["findings"][:_SHOWN_FINDINGS]:
        say(f"{'' if finding['holds'] else 'note: '}{finding['message']}", err=True)
    return is_held


COMMAND = push
