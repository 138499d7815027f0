"""Queries, resumable streams and a live view of Matchwire's golden matches."""

from matchwire_client.changes import ChangeRecord
from matchwire_client.client import MatchwireClient, ResultList
from matchwire_client.errors import ApiError
from matchwire_client.live_view import LiveView, MatchUpdate
from matchwire_client.models import (
    Entity,
    Match,
    MatchEvent,
    Notification,
    StandingsTable,
    WholeMatch,
)
from matchwire_client.stream import ResumableStream

__all__ = [
    "ApiError",
    "ChangeRecord",
    "Entity",
    "LiveView",
    "Match",
    "MatchEvent",
    "MatchUpdate",
    "MatchwireClient",
    "Notification",
    "ResultList",
    "ResumableStream",
    "StandingsTable",
    "WholeMatch",
]
