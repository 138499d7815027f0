"""One feed's or one caller's work does not stall the others'."""

import asyncio
import json
from unittest.mock import Mock

import pytest

from matchwire.messages.outcomes import decode_outcome
from matchwire.postgres import database
from matchwire.review import items
from matchwire_api.access import accounts
from matchwire_api.common.errors import TooMany
from matchwire_api.common.heavy_work import MAX_WAITING, heavy_work
from tests.made_up import RULES, game


async def providers_apart(mw):
    found = {}
    while len(found) < 2:
        provider = await mw.provider(RULES)
        found[(await mw.get(f"/api/feeds/{provider}/match"))["partitions"][0]] = provider
    return found.values()


async def test_a_goal_passes_another_feeds_large_document_and_that_feed_keeps_its_order(mw):
    slow, live = await providers_apart(mw)
    await mw.push(live, game())
    too_many = json.dumps(game()).encode().replace(b"[]", b"[" + b"{}," * 200_000 + b"{}]")
    sent = [await mw.send(slow, too_many), await mw.send(slow, game())]
    sent.insert(0, await mw.send(live, game(home_goals=1)))
    assert [(await mw.outcome(each))["status"] for each in sent] == ["applied", "held", "applied"]
    query = """SELECT document_id FROM matchwire.outcome WHERE document_id = ANY($1)
        ORDER BY finished_at, id"""
    assert [row[0] for row in await mw.db.fetch(query, sent)] == sent


async def test_feeds_in_different_partitions_have_their_outcomes_in_different_ones(mw):
    providers = list(await providers_apart(mw))
    for provider in providers * 2:
        await mw.push(provider, game())
    places = [
        (outcome.envelope.provider, record.partition)
        for record in await mw.records(f"{mw.prefix}.outcomes")
        if (outcome := decode_outcome(record.value)[0]).envelope.provider in providers
    ]
    assert len(places) == 4
    assert len(set(places)) == len({partition for _, partition in places}) == 2


async def test_stalled_uploads_do_not_block_their_providers_pushes(mw):
    provider, url = await mw.provider(RULES), mw.ingest.base_url
    start = (
        f"POST /feeds/{provider}/match HTTP/1.1\r\nHost: {url.host}\r\nContent-Length: {2**24}\r\n"
        f"Authorization: {mw.ingest.headers['Authorization']}\r\n\r\n["
    )
    stalled = [(await asyncio.open_connection(url.host, url.port))[1] for _ in range(6)]
    for upload in stalled:
        upload.write(start.encode())
        await upload.drain()
    for goals in (1, 2):
        assert (await mw.push(provider, game(home_goals=goals)))["status"] == "applied"
    for upload in stalled:
        upload.close()


async def test_a_login_with_an_unknown_name_computes_no_hash(monkeypatch):
    monkeypatch.setattr(accounts, "_hasher", hasher := Mock())
    assert await accounts._verify(None, "a guess") is False
    assert hasher.mock_calls == []


async def test_good_documents_are_journalled_while_the_review_lock_is_held(mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game())
    async with database.transaction(mw.db) as connection:
        await items.lock(connection)
        assert (await mw.push(provider, game(home_goals=1)))["status"] == "applied"


async def test_ever_new_member_names_end_in_one_item(mw):
    provider = await mw.provider(RULES)
    names = [f"note_{a}{b}" for a in "abcdefgh" for b in "abcdefghij"]
    for name in names:
        last = await mw.send(provider, game(**{name: 1}))
    await mw.outcome(last)
    query = "SELECT message FROM matchwire.review_item WHERE provider = $1 ORDER BY id"
    messages = [message for (message,) in await mw.db.fetch(query, provider)]
    assert (len(messages), "ever more fields are new" in messages[-1]) == (51, True)


async def test_whole_documents_are_mapped_one_at_a_time_and_only_so_many_wait():
    inside, release = [], asyncio.Event()

    async def work():
        async with heavy_work():
            inside.append(1)
            await release.wait()

    callers = [asyncio.create_task(work()) for _ in range(MAX_WAITING + 1)]
    await asyncio.sleep(0)
    with pytest.raises(TooMany):
        await work()
    assert len(inside) == 1
    release.set()
    await asyncio.gather(*callers)
    assert len(inside) == MAX_WAITING + 1
