"""The dispatcher and the webhooks' API logic, on real PostgreSQL and receivers on loopback."""

import asyncio
import json
import random
from contextlib import aclosing, asynccontextmanager
from datetime import timedelta
from types import SimpleNamespace

import pytest
from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError

from matchwire.postgres import database
from matchwire.service.settings import Settings
from matchwire.webhooks import queue
from matchwire_api.common.auth import MATCHWIRE as ADMIN
from matchwire_api.common.errors import Conflict
from matchwire_api.common.paging import Window
from matchwire_api.webhooks import deliveries, endpoints
from matchwire_notify.dispatcher import Dispatcher
from matchwire_notify.maintenance import maintain
from matchwire_notify.sender import WebhookSender
from tests.system import eventually, new_database, unique
from tests.webhook_receiver import receiver


class WebhookRig(SimpleNamespace):
    async def add(self, endpoint):
        return await endpoints.create(self, ADMIN, endpoints.NewWebhook(url=endpoint.url))

    async def enqueue(self, webhooks, match, *numbers):
        rows = [
            (unique("msg_"), "event.created", match, json.dumps({"data": [match, n]}).encode())
            for n in numbers
        ]
        async with database.transaction(self.pool) as connection:
            await queue.store(connection, rows)
            return await queue.enqueue(connection, [(w.id, r[0]) for r in rows for w in webhooks])

    @asynccontextmanager
    async def dispatching(self):
        async with aclosing(WebhookSender(self.settings.webhook_networks, 60)) as sender:
            task = asyncio.create_task(Dispatcher(self.pool, sender, self.settings).run())
            try:
                yield
            finally:
                task.cancel()
                await asyncio.wait([task])

    async def state(self, webhook, holds):
        async def look():
            return (found := await endpoints.get(self.pool, webhook.id)) and holds(found) and found

        return await eventually(look, "the webhook's state")

    async def drained(self, webhook):
        await self.state(webhook, lambda found: not found.pending)
        return (await deliveries.listed(self.pool, webhook.id, None, Window())).items[::-1]


@pytest.fixture(scope="module")
def database_url(postgres):
    return new_database(postgres)


@pytest.fixture
async def rig(database_url):
    settings = Settings(
        database_url=database_url, webhook_networks="127.0.0.0/8", webhook_max_retry_seconds=0.01
    )
    async with database.pool(settings) as pool:
        async with pool.acquire() as connection:
            await database.migrate(connection)
        yield WebhookRig(pool=pool, settings=settings)
        await pool.execute("DELETE FROM matchwire.webhook")


def data(notifications):
    return [tuple(each["data"]) for each in notifications]


async def test_two_replicas_keep_each_matchs_order_through_failures(rig):
    draw = random.Random(1).random
    async with receiver(lambda _: 500 if draw() < 0.2 else 204) as endpoint:
        webhook = await rig.add(endpoint)
        async with rig.dispatching(), rig.dispatching():
            for first in (0, 2, 4):
                for match in "abcdefghij":
                    await rig.enqueue([webhook], match, first, first + 1)
            log = await rig.drained(webhook)
    for match in "abcdefghij":
        assert [n for m, n in data(endpoint.accepted) if m == match] == [0, 1, 2, 3, 4, 5]
    assert sum(each.attempt_count for each in log) == len(endpoint.requests) > 60
    assert await rig.pool.fetch("TABLE matchwire.webhook_queue") == []


async def test_an_endpoint_that_hangs_delays_no_other(rig):
    release = asyncio.Event()

    async def hang(_):
        await release.wait()
        return 204

    async with receiver(hang) as slow, receiver() as quick, rig.dispatching():
        webhooks = [await rig.add(slow), await rig.add(quick)]
        for match in range(30):
            await rig.enqueue(webhooks, str(match), 1)
        await quick.has_accepted(30)
        assert (len(slow.requests), slow.accepted) == (8, [])
        release.set()
        await slow.has_accepted(30)


async def test_a_dead_replicas_delivery_is_taken_over_when_its_lease_ends(rig):
    async with receiver() as endpoint:
        webhook = await rig.add(endpoint)
        await rig.enqueue([webhook], "a", 1, 2)
        await rig.pool.execute(
            "UPDATE matchwire.webhook_queue SET lease = gen_random_uuid(), due_at = now() + '0.3s'"
        )
        async with rig.dispatching():
            assert data(await endpoint.has_accepted(2)) == [("a", 1), ("a", 2)]


async def test_410_disables_the_webhook_and_enabling_it_loses_nothing(rig):
    async with receiver(lambda _: 410) as endpoint, rig.dispatching():
        webhook = await rig.add(endpoint)
        first, _ = await rig.enqueue([webhook], "a", 1, 2)
        found = await rig.state(webhook, lambda found: not found.is_enabled)
        log = await deliveries.listed(rig.pool, webhook.id, None, Window())
        assert [each.waits_for for each in log.items] == [first, None]
        assert (found.disabled_reason, found.pending) == ("the endpoint answered 410 Gone", 2)
        with pytest.raises(Conflict, match="enable it first"):
            await deliveries.send_test(rig.pool, webhook.id)
        await maintain(rig.pool, retention=timedelta(0))
        endpoint.answer = lambda _: 200
        await endpoints.change(rig, ADMIN, webhook.id, endpoints.WebhookChange(is_enabled=True))
        await rig.drained(webhook)
    assert (data(endpoint.accepted), len(endpoint.requests)) == ([("a", 1), ("a", 2)], 3)
    await maintain(rig.pool, retention=timedelta(0))
    assert await rig.drained(webhook) == []


async def test_429_pauses_every_match_of_that_webhook(rig):
    busy = lambda _: web.Response(status=429, headers={"Retry-After": "3600"})  # noqa: E731
    async with receiver(busy) as limited, receiver() as other, rig.dispatching():
        webhooks = [await rig.add(limited), await rig.add(other)]
        await rig.enqueue(webhooks, "a", 1)
        await rig.state(webhooks[0], lambda found: found.failing_since)
        [waiting, _] = await rig.enqueue(webhooks, "b", 1)
        await rig.drained(webhooks[1])
    assert len(limited.requests) == 1
    delivery = await deliveries.get(rig.pool, webhooks[0].id, waiting)
    assert delivery.next_attempt_at - delivery.created_at > timedelta(minutes=58)


async def test_a_delivery_is_given_up_after_three_days_and_can_be_resent(rig):
    async with receiver(lambda sent: 400 if sent["data"] == ["a", 1] else 204) as endpoint:
        webhook = await rig.add(endpoint)
        await rig.enqueue([webhook], "a", 1, 2)
        await rig.pool.execute(
            "UPDATE matchwire.webhook_queue SET failing_since = now() - '73h'::interval"
        )
        async with rig.dispatching():
            assert [each.status for each in await rig.drained(webhook)] == ["failed", "delivered"]
            endpoint.answer = lambda _: 204
            await deliveries.resend_undelivered(rig.pool, ADMIN, webhook.id)
            first, _ = await rig.drained(webhook)
    assert [attempt.status_code for attempt in first.attempts] == [204, 400]
    ids = [request.headers["webhook-id"] for request in endpoint.requests]
    assert ids[0] == ids[2] == first.notification_id


async def test_three_days_of_failures_disable_the_webhook_and_keep_its_deliveries(rig):
    async with receiver(lambda _: 500) as endpoint:
        webhook = await rig.add(endpoint)
        await rig.enqueue([webhook], "a", 1, 2)
        for table in ("webhook", "webhook_queue"):
            await rig.pool.execute(
                f"UPDATE matchwire.{table} SET failing_since = now() - '73h'::interval"
            )
        async with rig.dispatching():
            found = await rig.state(webhook, lambda found: not found.is_enabled)
    assert (await endpoints.get(rig.pool, webhook.id)).pending == 2
    assert found.disabled_reason == "every attempt has failed for 3 days"


async def test_a_test_message_that_ends_an_outage_starts_the_backlog(rig):
    async with receiver() as endpoint:
        webhook = await rig.add(endpoint)
        await rig.enqueue([webhook], "a", 1)
        await rig.pool.execute(
            "UPDATE matchwire.webhook SET failing_since = now() - '2h'::interval"
        )
        await rig.pool.execute("UPDATE matchwire.webhook_queue SET due_at = now() + '2h'")
        await deliveries.send_test(rig.pool, webhook.id)
        async with rig.dispatching():
            test, waiting = await endpoint.has_accepted(2)
    assert (test["type"], waiting["data"]) == ("webhook.test", ["a", 1])


async def test_a_former_secret_signs_only_during_the_overlap(rig):
    async with receiver() as endpoint, rig.dispatching():
        first = await rig.add(endpoint)
        second = await endpoints.rotate_secret(rig, ADMIN, first.id, timedelta(hours=1))
        await rig.enqueue([first], "a", 1)
        await rig.drained(first)
        third = await endpoints.rotate_secret(rig, ADMIN, first.id, timedelta(0))
        await rig.enqueue([first], "a", 2)
        await rig.drained(first)
    during, after = ((request.body, request.headers) for request in endpoint.requests)
    assert Webhook(first.secret).verify(*during) == Webhook(second.secret).verify(*during)
    assert Webhook(third.secret).verify(*after) == {"data": ["a", 2]}
    with pytest.raises(WebhookVerificationError):
        Webhook(second.secret).verify(*after)
