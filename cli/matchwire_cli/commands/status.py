"""`matchwire status`: health and lag."""

import typer

from matchwire_cli.connection import Client, find_settings
from matchwire_cli.output import moment, say, table


def status() -> None:
    """Show which services are at work and how far they lag. Exit 1 if one is not."""
    settings = find_settings("api_url", "api_key")
    api = Client(settings=settings)
    report = api.get("/api/status")
    services, stalled = report["services"], report["stalled"]
    states = {name: _state(replicas) for name, replicas in services.items()}
    if stalled and services["transform"]:
        states["transform"] = f"STALLED on {', '.join(stalled)}"
    table(
        ("SERVICE", "STATE"),
        [("rules-api", "working"), *states.items()],
    )
    say("\nRecords waiting for")
    stages = ("ingest", "transform", "sink", "conciliate", "notify")
    table(
        ("FEED TYPE", *map(str.upper, stages)),
        [(lag["feed_type"], *(f"{lag[stage]:,}" for stage in stages)) for lag in report["lags"]],
    )
    say(f"\nOpen review items: {report['open_review_items']:,}")
    say(f"Running re-runs and replays: {report['running_jobs']:,}")
    for feed in api.get("/api/feeds"):
        name = f"{feed['provider']}/{feed['feed_type']}"
        if feed["is_silent"]:
            say(f"Silent since {moment(feed['last_heard_at'])} UTC: {name}")
        if feed["needs_full_document"]:
            say(f"Needs a full document: {name}")
    raise typer.Exit(0 if all(services.values()) and not stalled else 1)


def _state(replicas: int) -> str:
    return {0: "NOT WORKING", 1: "working"}.get(replicas, f"working, {replicas} replicas")


COMMAND = status
