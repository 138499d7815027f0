"""Whole matches in memory, kept up to date."""

import asyncio
import inspect
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Protocol, TypeVar

from matchwire_client.changes import ChangeRecord
from matchwire_client.client import MatchwireClient, OneOrMore
from matchwire_client.document import MatchDocument, TableLayout, table_layouts
from matchwire_client.errors import ApiError, pause_on_outage
from matchwire_client.match_filter import MatchFilter
from matchwire_client.models import Match, WholeMatch

T = TypeVar("T")

REFRESH_SECONDS = 60
_FILTERED_FIELDS = {"home_team_id", "away_team_id", "competition_id"}


@dataclass(frozen=True)
class MatchUpdate:
    match_id: str
    before: WholeMatch | None
    """None if the match enters the view."""
    after: WholeMatch | None
    """None if it leaves. It can reflect later transactions too, if it was read just now."""
    changes: list[ChangeRecord]
    """The transaction. Empty if the match enters or leaves without one, as time passes."""


class TransactionSource(Protocol):
    def follow(
        self, feed_type: str, load: Callable[[], Awaitable[str]]
    ) -> AsyncGenerator[list[ChangeRecord] | None, None]:
        """Calls `load` once, and gives each golden transaction after the position that it returns.

        While none comes, it gives None every few seconds. It never ends.
        """


class LiveView:
    def __init__(
        self,
        client: MatchwireClient,
        feed_type: str = "match",
        *,
        within: timedelta | None = timedelta(days=1),
        match: OneOrMore = (),
        team: OneOrMore = (),
        competition: OneOrMore = (),
        source: TransactionSource | None = None,
    ) -> None:
        """Holds the matches that kick off `within` this time of now, or those that `match` names.

        `client` reads them. Their changes come from its event stream, or from `source`.
        """
        self.matches: dict[str, WholeMatch] = {}
        """By golden id. Each is whole at all times, and has no odds."""
        self.loaded = asyncio.Event()
        """Set once `run` has filled `matches`."""
        self._client, self._feed_type = client, feed_type
        self._follow = source.follow if source else self._follow_event_stream
        self._filter = MatchFilter(match, team, competition, within)
        self._documents: dict[str, MatchDocument] = {}
        self._tables: dict[str, TableLayout] = {}

    async def run(self, on_update: Callable[[MatchUpdate], object] = lambda _: None) -> None:
        """Loads the matches, and then calls back once for each transaction. Never returns.

        `on_update` may be async, and the next call waits for it. Outages are waited out. Raises
        what `on_update` raises, and ApiError for an unknown id or a refused key.
        """
        refreshed_at = time.monotonic()
        async with aclosing(self._follow(self._feed_type, self._load)) as transactions:
            async for changes in transactions:
                updates = [await self._apply(changes)] if changes else []
                if time.monotonic() > refreshed_at + REFRESH_SECONDS:
                    updates += (await self._refresh())[0]
                    refreshed_at = time.monotonic()
                for update in filter(None, updates):
                    if inspect.isawaitable(result := on_update(update)):
                        await result

    async def _follow_event_stream(
        self, feed_type: str, load: Callable[[], Awaitable[str]]
    ) -> AsyncGenerator[list[ChangeRecord] | None, None]:
        position, wanted = await load(), self._filter
        stream = self._client.transactions(
            feed_type,
            position=position,
            match=sorted(wanted.matches),
            team=sorted(wanted.teams),
            competition=sorted(wanted.competitions),
        )
        async with aclosing(stream.with_heartbeats()) as transactions:
            async for changes in transactions:
                yield changes

    async def _load(self) -> str:
        # What an earlier run has left may be behind the new position.
        self.loaded.clear()
        self.matches.clear()
        self._documents.clear()
        await self._read_tables()
        await _retrying(partial(self._filter.add_survivors, self._client, must_exist=True))
        _, position = await self._refresh()
        self.loaded.set()
        return position

    async def _read_tables(self) -> None:
        stored = await _retrying(partial(self._client.get, "feed-types", self._feed_type))
        self._tables = table_layouts(stored["definition"])

    async def _refresh(self) -> tuple[list[MatchUpdate | None], str]:
        """Takes in and drops the matches that have come to fit, or ceased to, with no change."""
        ids, position = await _retrying(partial(self._filter.find, self._client, self._feed_type))
        updates = [
            self._store(match_id, None, [])
            for match_id, match in list(self.matches.items())
            if not self._filter.fits(match)
        ]
        for match_id in (each for each in ids if each not in self.matches):
            updates.append(self._store(match_id, await self._read(match_id), []))
        return updates, position

    async def _apply(self, changes: list[ChangeRecord]) -> MatchUpdate | None:
        match_id = changes[0].row["golden_id"]
        if any(change.source.table not in self._tables for change in changes):
            await self._read_tables()
        if match_id in self.matches and any(map(self._may_be_merge, changes)):
            await _retrying(partial(self._filter.add_survivors, self._client, must_exist=False))
        document = self._documents.get(match_id) or await self._entering(match_id, changes)
        if document:
            for change in changes:
                document.apply(change, self._tables)
        return self._store(match_id, document, changes)

    def _may_be_merge(self, change: ChangeRecord) -> bool:
        is_root = change.source.table == self._feed_type
        return is_root and (change.op == "d" or not _FILTERED_FIELDS.isdisjoint(change.changed))

    async def _entering(self, match_id: str, changes: list[ChangeRecord]) -> MatchDocument | None:
        first, root = changes[0], changes[-1].root
        if not (root and self._filter.fits(Match.model_validate(root))):
            return None
        if first.op == "c" and first.source.table == self._feed_type:
            return MatchDocument({"feed_type": self._feed_type, "position": ""})
        return await self._read(match_id)

    async def _read(self, match_id: str) -> MatchDocument | None:
        """None if it has been deleted or retired meanwhile."""
        try:
            fields = await _retrying(partial(self._client.get, "matches", match_id))
        except ApiError as error:
            if error.status != 404:
                raise
            return None
        is_same = (fields["match_id"], fields["feed_type"]) == (match_id, self._feed_type)
        return MatchDocument(fields | {"odds": None}) if is_same else None

    def _store(
        self, match_id: str, document: MatchDocument | None, changes: list[ChangeRecord]
    ) -> MatchUpdate | None:
        before, after = self.matches.get(match_id), document.match() if document else None
        if document and after and self._filter.fits(after):
            self._documents[match_id], self.matches[match_id] = document, after
            return MatchUpdate(match_id, before, after, changes)
        if not before:
            return None
        del self._documents[match_id], self.matches[match_id]
        return MatchUpdate(match_id, before, None, changes)


async def _retrying(call: Callable[[], Awaitable[T]]) -> T:
    while True:
        async with pause_on_outage():
            return await call()
