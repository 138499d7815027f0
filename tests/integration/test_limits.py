"""Retention, and the metrics that show how near the limits the system is."""

from unittest.mock import Mock

from aiokafka import TopicPartition
from prometheus_client.parser import text_string_to_metric_families

from matchwire.kafka import clients
from matchwire.kafka.topic_admin import TopicAdmin
from matchwire.kafka.topic_specs import TopicSpec
from matchwire.service.settings import Settings
from matchwire_api.journal.retention import sweep
from tests.made_up import RULES, game
from tests.system import eventually, unique


async def test_retention_drops_what_is_old_and_settled_and_nothing_that_is_held(mw):
    provider = await mw.provider(RULES)
    old, recent = [(await mw.push(provider, game(n)))["document_id"] for n in (1, 2)]
    held = (await mw.push(provider, game(3, [(1, "?", 5)])))["document_id"]
    ignored = (await mw.push(provider, cut := f'{{"id": "{provider}'.encode()))["document_id"]
    items = {item["document_id"]: item["id"] for item in await mw.review(provider)}
    await mw.call("POST", f"/api/review/{items[ignored]}/ignore")
    for table, column in (
        ("outcome", "finished_at"),
        ("review_item", "decided_at"),
        ("review_item", "first_seen_at"),
    ):
        age = f"UPDATE matchwire.{table} SET {column} = {column} - interval '91 days'"
        await mw.db.execute(f"{age} WHERE document_id = ANY($1)", [old, held, ignored])

    await sweep(mw.db, Settings())

    assert [row["document_id"] for row in await mw.rows("matchwire.outcome", provider)] == [
        recent,
        held,
    ]
    assert [row["id"] for row in await mw.rows("matchwire.review_item", provider)] == [items[held]]
    assert not await mw.db.fetch("SELECT FROM matchwire.held_bytes WHERE content = $1", cut)
    assert (await mw.api.get(f"/api/documents/{held}/content")).json() == game(3, [(1, "?", 5)])
    assert len(await mw.rows("history.match", provider)) == 3


async def test_metrics_show_a_stalled_sink_against_its_window_and_the_review_queue(mw):
    async def measured():
        families = text_string_to_metric_families((await mw.api.get("/metrics")).text)
        values = {
            (s.name, *s.labels.values()): s.value for family in families for s in family.samples
        }
        lagging = values.get(("matchwire_lag_records", "match", "sink"), 0) >= 2
        return lagging and ("matchwire_review_items", "match", provider) in values and values

    provider = await mw.provider(RULES)
    await mw.push(provider, b"{")
    async with mw.db.acquire() as connection, connection.transaction():
        await connection.execute("LOCK history.match")
        last = [await mw.send(provider, game(number)) for number in (1, 2)][-1]
        values = await eventually(measured, "the lag")
    await mw.outcome(last)

    assert 0 < values["matchwire_lag_seconds", "match", "sink"] < 300
    assert values["matchwire_lag_limit_seconds", "match", "sink"] == 7 * 86_400
    assert values["matchwire_review_items", "match", provider] == 1
    assert values["matchwire_rules_published", "match", provider] == 1


async def test_the_offsets_of_many_topics_take_one_look_at_the_metadata(kafka, monkeypatch):
    settings, names = Settings(kafka=kafka), [unique("many") for _ in range(12)]
    async with clients.admin(settings) as admin, clients.producer(settings) as producer:
        await TopicAdmin(admin, settings).create([TopicSpec(name, 1, {}) for name in names])
        for name in names:
            await producer.send_and_wait(name, b"x")
    partitions = [TopicPartition(name, 0) for name in names]
    async with clients.consumer(settings) as reader:
        await clients.offset_ranges(reader, partitions[:1])
        await reader._client.force_metadata_update()
        monkeypatch.setattr(reader._client.cluster, "_listeners", {looks := Mock()})
        assert await clients.offset_ranges(reader, partitions) == dict.fromkeys(
            partitions, range(1)
        )
    assert looks.call_count <= 2  # One may be the periodic one.
