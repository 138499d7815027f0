"""Golden matches in play, on real PostgreSQL."""

import asyncio

from matchwire.feedtypes import built_in_feed_types, root_table
from matchwire.golden import rulings
from matchwire.golden.sources import read_trees
from tests.conciliation import goal, live


def scoring(count, **fields):
    goals = [goal(n, 5 * n, f"Scorer {'abcdefghijklmnop'[n] * 4}") for n in range(1, count + 1)]
    return live(count, 0, events=goals, **fields)


async def test_a_root_is_read_whole_while_the_sink_commits(harness):
    await harness.store("a", scoring(0, id="1"))
    root = root_table(built_in_feed_types()["match"])
    waiting = "SELECT FROM pg_locks WHERE relation = 'feed.match_events'::regclass AND NOT granted"
    # The reader waits at the events' table, and meanwhile a goal commits with its score.
    async with harness.db.acquire() as sink, harness.db.acquire() as reader:
        async with sink.transaction():
            await sink.execute("LOCK feed.match_events")
            reading = asyncio.create_task(read_trees(reader, root, ["a/1"]))
            while not await sink.fetch(waiting):
                assert not reading.done()
            await sink.execute(
                """UPDATE feed.match SET home_score = 1;
                INSERT INTO feed.match_events (provider, match_id, event_id, _version)
                VALUES ('a', '1', '1', '9')"""
            )
        tree = (await reading)["a/1"]
    assert tree["match"][0]["home_score"] == len(tree["match_events"])


async def test_a_golden_transaction_names_its_document_and_its_cause(harness):
    async def causes():
        sources = [each[0]["source"] for each in await harness.transactions()]
        return [(source["cause"], source["document_id"]) for source in sources]

    await harness.send("b", scoring(0))
    assert await causes() == [("document", "1")]
    await harness.send("b", scoring(1))
    [changes] = await harness.transactions()
    assert [
        (c["source"]["table"], c["transaction"]["total_order"], c["transaction"]["last"])
        for c in changes
    ] == [("match", 1, False), ("match_events", 2, True)]
    assert changes[-1]["root"] == changes[0]["after"]
    assert {change["source"]["document_id"] for change in changes} == {"2"}

    await harness.send("a", scoring(1, attendance=5))
    assert await causes() == [("link", "3")]
    await harness.send("b", scoring(1, attendance=7, referee_name="Orr"), is_rerun=True)
    assert await causes() == [("rerun", "4")]
    await harness.prefer(priority=["b"])
    assert await causes() == [("rules", "")]
    golden_id = changes[0]["after"]["match_id"]
    new_id = await harness.rule(rulings.split, "match", golden_id, ["b/" + live(0, 0)["match_id"]])
    assert await causes() == [("link", "")] * 2
    await harness.rule(rulings.merge, "match", golden_id, new_id)
    assert await causes() == [("link", "")] * 2


async def test_a_goal_that_is_stored_but_not_yet_queued_is_still_a_live_change(harness):
    await harness.send("a", scoring(0))
    await harness.store("a", scoring(1))
    await harness.db.execute("DELETE FROM matchwire.golden_queue")
    await harness.prefer(priority=["a"])
    source = (await harness.transactions())[-1][0]["source"]
    assert (source["cause"], source["document_id"]) == ("document", "2")
