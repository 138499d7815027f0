"""Plays the match day into a running system, and shows what comes out of it."""

import asyncio
import time
from datetime import UTC, datetime
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition

from matchwire.kafka import clients
from matchwire.kafka.topics import Topics
from matchwire.packs import pack
from matchwire.postgres import database
from matchwire.service.settings import Settings
from matchwire_cli.change_log import changes, start_reading
from matchwire_cli.connection import Client, path
from matchwire_cli.failure import fail
from matchwire_cli.output import say, table
from matchwire_cli.simulator.basketball import scoreboard
from matchwire_cli.simulator.documents import csv_results, json_snapshot, xml_snapshot
from matchwire_cli.simulator.match_day import FULL_TIME, ScriptedMatch, match_day

# They have names of their own, so that no made-up row mixes with a real provider's.
_PACKS = {
    "demo-json": ("api-football", "match"),
    "demo-xml": ("opta", "match"),
    "demo-csv": ("football-data-co-uk", "match"),
    "demo-basketball": ("nba-cdn", "basketball"),
}
_SPORTS = ("match", "basketball")
_PATIENCE_SECONDS = 120

_COUNTS = """
    SELECT provider, count(*) AS documents, sum(changed + unchanged + late + held) AS read,
        sum(changed + deleted) AS written, sum(held) AS held,
        bool_and(changes_end <= coalesce(next_offset, 0)) AS is_stored
    FROM matchwire.outcome
    LEFT JOIN matchwire.position ON (reader, partition) = ('sink.' || feed_type, raw_partition)
    WHERE provider = ANY($1) AND id > $2 AND attempt = '' GROUP BY provider ORDER BY provider"""
_RESULTS = """
    SELECT provider, home_team_name, home_score || '-' || away_score, away_team_name, status,
        (SELECT count(*) FROM feed.match_events
        WHERE (provider, match_id) = (m.provider, m.match_id))
    FROM feed.match m WHERE provider = ANY($1) AND kickoff_date = $2
    UNION ALL
    SELECT provider, home_team_name, home_score || '-' || away_score, away_team_name, status, 0
    FROM feed.basketball WHERE provider = ANY($1) AND kickoff_date = $2
    ORDER BY 2, 1"""


async def play(settings: Settings, pace: float) -> None:
    """`pace` is the seconds that a minute of play takes."""
    _add_providers(Client(settings=settings))
    matches = match_day(datetime.now(UTC).date())
    ingest, topics = Client("ingest_url", settings), Topics(settings.prefix)
    say("\nA made-up match day: demo-json sends to a Kafka topic, and the others over HTTP.")
    async with (
        database.pool(settings) as pool,
        clients.producer(settings) as producer,
        clients.consumer(settings) as consumer,
    ):
        earlier = await pool.fetchval("SELECT coalesce(max(id), 0) FROM matchwire.outcome")
        partitions = [
            TopicPartition(topic, number)
            for topic in map(topics.normalized, _SPORTS)
            for number in await producer.partitions_for(topic)
        ]
        await start_reading(consumer, partitions, from_start=False)
        watching = asyncio.create_task(_show_scores(consumer))
        sent = 0
        for minute in range(FULL_TIME + 1):
            sent += await _send(
                ingest, producer, topics.incoming("demo-json", "match"), matches, minute
            )
            if minute % 30 == 0 and minute:
                say(f"{'':>4}  {_totals(await _landed(pool, earlier, sent))}")
            await asyncio.sleep(pace)
        counts = await _landed(pool, earlier, sent)
        watching.cancel()
        say("\nIn PostgreSQL, feed.match and feed.basketball:")
        results = await pool.fetch(_RESULTS, list(_PACKS), matches[0].kickoff.date())
        table(("PROVIDER", "HOME", "SCORE", "AWAY", "STATUS", "EVENTS"), map(tuple, results))
        say("")
        table(
            ("PROVIDER", "DOCUMENTS", "RECORDS IN", "WRITTEN", "HELD"),
            [tuple(c)[:5] for c in counts],
        )
        say(f"\n{_totals(counts)}")


def _add_providers(api: Client) -> None:
    for provider, (source, feed_type) in _PACKS.items():
        body = {"name": provider, "description": "Made-up matches of the demo"}
        api.request("POST", "/api/providers", allow=(409,), json=body)
        feed = api.request("PUT", place := path("api", "feeds", provider, feed_type)).json()
        if not feed["version"]:
            rules = pack(source, feed_type).rule_set.as_written() | {"provider": provider}
            feed = api.send("PUT", f"{place}/draft", revision=feed["revision"], rule_set=rules)
            api.send("POST", f"{place}/publish", revision=feed["revision"])


async def _send(
    ingest: Client,
    producer: AIOKafkaProducer,
    topic: str,
    matches: list[ScriptedMatch],
    minute: int,
) -> int:
    """Returns how many documents that were."""
    await producer.send_and_wait(topic, json_snapshot(matches, minute))
    pushed = [("demo-xml", xml_snapshot(match, minute)) for match in matches if minute % 2]
    if minute % 3 == 0 or minute == FULL_TIME:
        pushed.append(("demo-basketball", scoreboard(matches[0].kickoff, minute)))
    if minute == FULL_TIME:
        pushed.append(("demo-csv", csv_results(matches)))
    for provider, content in pushed:
        url = path("feeds", provider, _PACKS[provider][1])
        await asyncio.to_thread(ingest.request, "POST", url, content=content)
    return 1 + len(pushed)


async def _landed(pool: database.Pool, earlier: int, sent: int) -> list[Any]:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        counts = await pool.fetch(_COUNTS, list(_PACKS), earlier)
        if sum(row["documents"] for row in counts if row["is_stored"]) >= sent:
            return counts
        await asyncio.sleep(0.1)
    fail("the demo's documents did not all land; the services' logs say why")


def _totals(counts: list[Any]) -> str:
    read, written = (sum(row[name] for row in counts) for name in ("read", "written"))
    return f"{read:,} records came in; {written:,} changes were written ({written / read:.1%})"


async def _show_scores(consumer: AIOKafkaConsumer) -> None:
    async for _, change in changes(consumer):
        source, before, after = change["source"], change["before"], change["after"]
        if source["provider"] in _PACKS and source["table"] in _SPORTS and after:
            score = "{home_team_name} {home_score}-{away_score} {away_team_name}".format_map(after)
            if news := _news(before or {}, after):
                minute = f"{after['minute']}'" if after.get("minute") else ""
                say(f"{minute:>4}  {source['provider']:<15}  {score:<44}  {news}")


def _news(before: dict[str, Any], after: dict[str, Any]) -> str | None:
    if after["status"] == "finished":
        return None if before.get("status") == "finished" else "full time"
    if after["status"] == "scheduled":
        return None
    if "seconds_left" in after:
        return f"quarter {after['period']}" if after["period"] != before.get("period") else None
    goals = sum(after[side] - (before.get(side) or 0) for side in ("home_score", "away_score"))
    return "goal" if goals > 0 else "VAR: the goal is cancelled" if goals else None
