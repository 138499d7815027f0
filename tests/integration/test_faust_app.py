"""What the transform changes in Faust, against a real Kafka."""

import asyncio

from aiokafka import TopicPartition

from matchwire.kafka import clients
from matchwire.kafka.fence import Fence
from matchwire.kafka.topic_admin import TopicAdmin
from matchwire.kafka.topic_specs import TopicSpec
from matchwire.kafka.topics import Topics
from matchwire.service.settings import Settings
from matchwire_transform import faust_app
from tests.mock_providers import until
from tests.system import unique

BACKLOG = 100


class SlowOwner:
    """Restores and handles more slowly than Faust fetches."""

    def __init__(self):
        self.calls = []

    async def assign(self, partitions):
        await asyncio.sleep(1)
        self.calls.append(partitions)

    async def revoke(self):
        pass

    async def handle(self, message, ack):
        await asyncio.sleep(0.002)
        self.calls.append(message.offset)
        ack()


async def test_a_backlog_follows_the_restore_with_no_recovery_or_pause_by_faust(
    kafka, tmp_path, monkeypatch
):
    settings = Settings(kafka=kafka, prefix=unique("mw"), state_dir=tmp_path)
    topics, owner, full = Topics(settings.prefix), SlowOwner(), []
    raw, changelog = topics.raw("match"), topics.normalized("match")
    async with clients.admin(settings) as admin:
        await TopicAdmin(admin, settings).create(
            [TopicSpec(name, 1, {}) for name in (raw, changelog)]
        )
    async with clients.producer(settings) as producer:
        # Faust's own recovery would fail on this record, or wait for the marker after it.
        fence = Fence(producer, changelog, [TopicPartition(changelog, 0)])
        await fence.claim()
        await producer.send_and_wait(changelog, b"not JSON")
        await fence.renew()
        await asyncio.gather(*[await producer.send(raw, b"{}") for _ in range(BACKLOG)])

    monkeypatch.setattr(faust_app._Consumer, "on_buffer_full", lambda _, at: full.append(at))
    app = faust_app.build_app(settings, "match", owner)
    async with faust_app.running(app):
        await until(lambda: BACKLOG - 1 in owner.calls)
        fetcher = app.consumer._thread._consumer._fetcher
        assert fetcher._fetch_max_wait_ms == 200, "a backlog would stall behind idle partitions"
    assert owner.calls == [{0}, *range(BACKLOG)]
    assert full, "a full buffer must reach our hook, and not Faust's pause"


async def test_a_record_waits_for_its_leader_however_long_that_takes(kafka):
    async with clients.producer(Settings(kafka=kafka)) as producer:
        accumulator = producer._message_accumulator
        batch = accumulator._append_batch(producer.create_batch(), TopicPartition("absent", 0))
        batch._ctime -= 86_400
        try:
            assert not batch.expired()
        finally:
            accumulator._batches.clear()
