"""Reads what a system has stored, in ways that the release and today's code both offer."""

import json
from types import SimpleNamespace

from tests.system import eventually

FEED_TYPES = ("match", "competition", "odds", "ticket")
_STAGES = ("transform", "sink", "conciliate")
_TABLES = """
    SELECT table_schema || '.' || table_name FROM information_schema.tables
    WHERE table_schema IN ('feed', 'history', 'golden', 'warehouse')"""
_SETTINGS = (
    "/api/users",
    "/api/keys",
    "/api/plans",
    "/api/plans/greeting/versions",
    "/api/plans/greeting",
    "/api/plans/football-data-org",
    "/api/sources/football-data-org",
    "/api/feed-types/ticket",
    "/api/feed-types/ticket/global-rules",
    "/api/feed-types/match/priority-rules",
)


async def settled(user):
    """Returns once every job has finished and no service is behind."""

    async def is_idle():
        jobs = (await user.get("/api/jobs"))["items"]
        lags = (await user.get("/api/status"))["lags"]
        is_behind = any(lag[stage] for lag in lags for stage in _STAGES)
        return all(job["finished_at"] for job in jobs) and not is_behind

    await eventually(is_idle, "the jobs and the services")


async def golden_id(user, kind, provider, provider_id):
    query = "SELECT golden_id FROM golden.xref WHERE (kind, provider, provider_id) = ($1, $2, $3)"
    found = await user.db.fetchval(query, kind, provider, provider_id)
    assert found, f"{provider}'s {kind} {provider_id} has no golden id"
    return found


async def open_item(user, provider, text):
    """The provider's one open review item whose message has this text."""

    async def found():
        return [item for item in await user.review(provider) if text in item["message"]]

    [item] = await eventually(found, f"{provider}'s review item about {text}")
    return item


async def change_records(user, topic):
    """The values on a topic, by partition and offset."""
    records = await user.records(f"matchwire.{topic}")
    return {(r.partition, r.offset): json.loads(r.value) for r in records if r.value}


async def read_everything(user):
    async def listed(url):
        page = await user.get(f"{url}{'&' if '?' in url else '?'}limit=1000")
        return page["items"]

    feeds = {}
    for summary in await user.get("/api/feeds"):
        name = summary["provider"], summary["feed_type"]
        url = "/api/feeds/{}/{}".format(*name)
        feeds[name] = SimpleNamespace(
            feed=await user.get(url),
            versions=await listed(f"{url}/versions"),
            journal=await listed(f"{url}/journal"),
        )
    topics = [f"normalized.{feed_type}" for feed_type in FEED_TYPES] + ["golden.match"]
    return SimpleNamespace(
        feeds=feeds,
        providers=await user.get("/api/providers"),
        settings={url: await user.get(url) for url in _SETTINGS},
        audit=await listed("/api/audit"),
        review=[
            item
            for status in ("open", "accepted", "ignored")
            for item in await listed(f"/api/review?status={status}")
        ],
        tables={
            table: [dict(row) for row in await user.db.fetch(f"SELECT * FROM {table}")]
            for (table,) in await user.db.fetch(_TABLES)
        },
        topics={topic: await change_records(user, topic) for topic in topics},
    )
