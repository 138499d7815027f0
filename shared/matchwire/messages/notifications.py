"""Notifications, as they lie on Kafka and go to webhooks."""

from datetime import datetime
from typing import Any, Literal

from matchwire import exact_json

NotificationType = Literal[
    "match.started",
    "match.finished",
    "match.status_changed",
    "match.rescheduled",
    "match.stale",
    "score.changed",
    "event.created",
    "event.corrected",
    "event.retracted",
]

TEST_TYPE = "webhook.test"
"""A message that an admin sends to one webhook. It is on no topic."""


def notification_body(id_: str, type_: str, timestamp: datetime, data: dict[str, Any]) -> bytes:
    """The payload that Standard Webhooks recommends, with the id for those who read the topic."""
    return exact_json.dumps({"id": id_, "type": type_, "timestamp": timestamp, "data": data})
