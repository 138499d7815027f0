"""`matchwire webhooks`: endpoints that get notifications."""

import time
from typing import Annotated, Any, Literal

import typer

from matchwire_cli.connection import Client, path
from matchwire_cli.failure import fail
from matchwire_cli.output import moment, say, table

COMMAND = webhooks = typer.Typer(help="Send notifications to your own endpoints.")

_TEST_SECONDS = 60

WebhookId = Annotated[int, typer.Argument(metavar="ID", help="From `webhooks list`.")]


def _filter(flag: str, what: str) -> Any:
    return typer.Option(flag, help=f"Only {what}. Repeat it for several.")


@webhooks.command()
def add(
    url: Annotated[str, typer.Argument(help="Where to POST the notifications.")],
    types: Annotated[
        list[str] | None, _filter("--type", "this type, such as score.changed")
    ] = None,
    feed_types: Annotated[list[str] | None, _filter("--feed-type", "this feed type")] = None,
    competitions: Annotated[
        list[str] | None, _filter("--competition", "this golden competition id")
    ] = None,
    teams: Annotated[list[str] | None, _filter("--team", "this golden team id")] = None,
    description: Annotated[str, typer.Option(help="What it is for.")] = "",
) -> None:
    """Add a webhook, and print its secret, this once."""
    filters = {
        "types": types,
        "feed_types": feed_types,
        "competitions": competitions,
        "teams": teams,
    }
    stated = {name: values for name, values in filters.items() if values}
    made = Client().send("POST", "/api/webhooks", url=url, description=description, **stated)
    say(made["secret"])
    say(f"This is the secret of webhook {made['id']}. It cannot be shown again.", err=True)


@webhooks.command("list")
def list_webhooks() -> None:
    """List the webhooks, and how they are doing."""
    table(
        ("ID", "URL", "FILTERS", "PENDING", "STATE"),
        [
            (each["id"], each["url"], _filters(each), each["pending"], _state(each))
            for each in Client().pages("/api/webhooks")
        ],
    )


@webhooks.command()
def test(webhook_id: WebhookId) -> None:
    """Send a test message, and wait for the answer. Exit 1 unless it is a success."""
    api, deadline = Client(), time.monotonic() + _TEST_SECONDS
    delivery = api.request("POST", _url(webhook_id, "test")).json()
    while delivery["status"] == "pending":
        if time.monotonic() > deadline:
            fail(
                "the message still waits: notify is not running, or the endpoint asked for a pause"
            )
        time.sleep(0.2)
        delivery = api.get(_url(webhook_id, "deliveries", delivery["id"]))
    if delivery["status"] == "failed":
        fail(f"not delivered: {_last_answer(delivery)}")
    say(f"Delivered: {_last_answer(delivery)}")


@webhooks.command()
def log(
    webhook_id: WebhookId,
    status: Annotated[
        Literal["pending", "delivered", "failed"] | None, typer.Option(help="Only these.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="How many to show.")] = 50,
) -> None:
    """List a webhook's deliveries, latest first."""
    page = Client().get(_url(webhook_id, "deliveries"), status=status, limit=limit)
    table(
        ("DELIVERY", "QUEUED (UTC)", "TYPE", "MATCH", "STATUS", "ATTEMPTS", "LAST ANSWER"),
        [
            (
                each["id"],
                moment(each["created_at"]),
                *(each[name] for name in ("type", "match_id", "status", "attempt_count")),
                _last_answer(each),
            )
            for each in page["items"]
        ],
    )
    if page["next"] is not None:
        say("There are older ones; raise --limit to see them.", err=True)


@webhooks.command()
def resend(
    webhook_id: WebhookId,
    delivery: Annotated[int | None, typer.Argument(help="From `webhooks log`.")] = None,
) -> None:
    """Send one delivery again, or else try all failed and pending ones at once."""
    if delivery is None:
        webhook = Client().request("POST", _url(webhook_id, "resend")).json()
        say(f"Deliveries to be sent now: {webhook['pending']:,}")
    else:
        Client().request("POST", _url(webhook_id, "deliveries", delivery, "resend"))
        say(f"Delivery {delivery} is being sent again")


@webhooks.command()
def rotate(
    webhook_id: WebhookId,
    overlap_hours: Annotated[float, typer.Option(help="How long the former one signs too.")] = 24,
) -> None:
    """Print a new secret, this once."""
    made = Client().send("POST", _url(webhook_id, "rotate-secret"), overlap_hours=overlap_hours)
    say(made["secret"])
    say(f"The former secret signs too for {overlap_hours:g} hours.", err=True)


@webhooks.command()
def enable(
    webhook_id: WebhookId,
    url: Annotated[str | None, typer.Option(help="Also give it this new address.")] = None,
) -> None:
    """Start sending again, beginning with what is pending."""
    webhook = Client().send("PATCH", _url(webhook_id), is_enabled=True, url=url)
    say(f"Webhook {webhook_id} is enabled. Pending deliveries: {webhook['pending']:,}")


@webhooks.command()
def disable(webhook_id: WebhookId) -> None:
    """Stop sending. The next seven days' notifications are kept for it."""
    Client().send("PATCH", _url(webhook_id), is_enabled=False)
    say(f"Webhook {webhook_id} is disabled")


@webhooks.command()
def remove(webhook_id: WebhookId) -> None:
    """Delete a webhook, with its log and its pending deliveries."""
    Client().request("DELETE", _url(webhook_id))
    say(f"Webhook {webhook_id} is removed")


def _url(*parts: object) -> str:
    return path("api", "webhooks", *parts)


def _filters(webhook: dict[str, Any]) -> str:
    names = ("types", "feed_types", "competitions", "teams")
    return " ".join(f"{n}={','.join(webhook[n])}" for n in names if webhook[n]) or "none"


def _state(webhook: dict[str, Any]) -> str:
    if not webhook["is_enabled"]:
        return ": ".join(filter(None, ("disabled", webhook["disabled_reason"])))
    since = webhook["failing_since"]
    return f"failing since {moment(since)} UTC" if since else "enabled"


def _last_answer(delivery: dict[str, Any]) -> str:
    if delivery["waits_for"]:
        return f"waits for delivery {delivery['waits_for']}"
    if not delivery["attempts"]:
        return ""
    last = delivery["attempts"][0]
    return last["error"] or f"HTTP {last['status_code']} after {last['duration_ms']:,} ms"
