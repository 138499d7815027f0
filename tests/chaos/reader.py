"""Polls the tables and the read endpoints throughout a run, and looks for half-applied matches."""

import asyncio
import itertools
import json
from collections import Counter
from contextlib import suppress

import asyncpg
import httpx

from tests.chaos.match_day import has_the_goals_of_its_score

_PAUSE_SECONDS = 0.05
_MATCHES = """
    SELECT to_jsonb(m) || jsonb_build_object('events', (
        SELECT coalesce(jsonb_agg(jsonb_build_object('type', type, 'team_id', team_id)), '[]')
        FROM {schema}.match_events AS e WHERE {join}))
    FROM (
        SELECT {key}, home_team_id, away_team_id, home_score, away_score FROM {schema}.match
        ORDER BY status = 'finished', kickoff_time DESC LIMIT 50
    ) AS m"""
_STATEMENTS = {
    "feed": _MATCHES.format(
        schema="feed",
        key="provider, match_id",
        join="(e.provider, e.match_id) = (m.provider, m.match_id)",
    ),
    "golden": _MATCHES.format(schema="golden", key="golden_id", join="e.golden_id = m.golden_id"),
}


class Reader:
    def __init__(self, system):
        self.system = system
        self.matches_read = Counter()
        """By source."""
        self._findings = {}
        self._connection = None
        self._providers = itertools.count()
        self._sources = {
            "SQL on feed": lambda: self._select("feed"),
            "SQL on golden": lambda: self._select("golden"),
            "the list of documents": self._list_documents,
            "one document": self._read_document,
        }

    def findings(self):
        unread = [source for source in self._sources if not self.matches_read[source]]
        return [*self._findings.values(), *(f"not checked: {source}" for source in unread)]

    async def poll_forever(self):
        """SQL and HTTP are polled apart, so that a frozen rules-api does not hold up SQL."""

        async def poll_in_turn(sources):
            for source in itertools.cycle(sources):
                await self._poll(source)
                await asyncio.sleep(_PAUSE_SECONDS * (1 if source.startswith("SQL") else 4))

        by_sql = [source for source in self._sources if source.startswith("SQL")]
        by_http = [source for source in self._sources if source not in by_sql]
        try:
            await asyncio.gather(poll_in_turn(by_sql), poll_in_turn(by_http))
        finally:
            self._disconnect()

    async def poll_each(self):
        for source in self._sources:
            await self._poll(source)
        self._disconnect()

    async def _poll(self, source):
        for match in await self._sources[source]():
            self.matches_read[source] += 1
            if not has_the_goals_of_its_score(match, match["events"]):
                self._findings.setdefault(source, f"half-applied: {source} gave {match}")

    async def _select(self, schema):
        """Goes past the proxy. Nothing while PostgreSQL is unavailable."""
        try:
            if not self._connection or self._connection.is_closed():
                self._connection = await asyncpg.connect(self.system.database_url)
            return [json.loads(row) for (row,) in await self._connection.fetch(_STATEMENTS[schema])]
        except (
            OSError,
            asyncpg.OperatorInterventionError,
            asyncpg.PostgresConnectionError,
            asyncpg.InterfaceError,
            asyncpg.InternalClientError,
        ):
            self._disconnect()
            return []

    def _disconnect(self):
        if self._connection:
            self._connection.terminate()

    async def _list_documents(self):
        page = await self._get("/api/data/match", provider=self._next_provider().name, limit=5)
        return [item["document"] for item in page["items"]] if page else []

    async def _read_document(self):
        provider = self._next_provider()
        if not provider.played:
            return []
        url, key = f"/api/data/match/{provider.name}/document", provider.played[-1]["id"]
        return [stored["document"]] if (stored := await self._get(url, key=key)) else []

    def _next_provider(self):
        return self.system.providers[next(self._providers) % len(self.system.providers)]

    async def _get(self, url, **parameters):
        """None while rules-api is unavailable, or if the match has not arrived."""
        with suppress(httpx.TransportError):
            answer = await self.system.api.get(url, params=parameters, timeout=3)
            if answer.is_success:
                return answer.json()
            if answer.status_code not in (404, 503):
                self._findings.setdefault(url, f"wrong answer: GET {url}: {answer} {answer.text}")
        return None
