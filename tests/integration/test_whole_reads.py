"""While matches change, no read endpoint shows a score without its goals."""

import asyncio
import json
import time

from aiokafka import AIOKafkaProducer

from tests.conciliation import caught_up, goal, match, providers
from tests.system import eventually

MATCHES, GOALS = 10, 8


def state(number, goals):
    home = f"Wholly {'abcdefghij'[number] * 4}"
    events = [goal(n, 10 * n + 1, f"Scorer {n}", home) for n in range(goals)]
    at = f"2051-03-{2 * number + 1:02}T15:00"
    return match(home, "Entire", at, str(number), (goals, 0), status="live", events=events)


async def test_documents_and_golden_records_show_a_transaction_whole(gold):
    [provider] = await providers(gold, 1)
    await gold.push(provider, [state(number, 0) for number in range(MATCHES)])
    await caught_up(gold)
    [found] = (await gold.get(f"/api/matches?provider={provider}&provider_id=0"))["items"]
    golden_id, seen = found["match_id"], set()

    async def listed():
        page = await gold.get(f"/api/data/match?provider={provider}")
        return [(d["home_score"], len(d["events"])) for d in (i["document"] for i in page["items"])]

    async def document():
        own = (await gold.get(f"/api/data/match/{provider}/document?key=0"))["document"]
        return [(own["home_score"], len(own["events"]))]

    async def queried():
        own = await gold.get(f"/api/matches/{golden_id}")
        return [(own["home_score"], len(own["events"]))]

    async def side_by_side():
        own = await gold.get(f"/api/golden/match/{golden_id}")
        [score] = (field for field in own["fields"] if field["name"] == "home_score")
        [events] = (each for each in own["collections"] if each["name"] == "events")
        return [(score["value"], events["count"]), (score["values"][0], events["counts"][0])]

    async def poll(read):
        while set(pairs := await read()) != {(GOALS, GOALS)}:
            seen.update(pairs)

    async with asyncio.timeout(90), asyncio.TaskGroup() as readers:
        for read in (listed, document, queried, side_by_side):
            readers.create_task(poll(read))
        for goals in range(1, GOALS + 1):
            await gold.push(provider, [state(number, goals) for number in range(MATCHES)])
    assert len(seen) > 2
    assert [pair for pair in seen if pair[0] != pair[1]] == []


async def test_the_past_is_whole_where_documents_came_within_a_millisecond(gold):
    [provider] = await providers(gold, 1)
    url, topic = f"/api/data/match/{provider}", f"{gold.prefix}.in.{provider}.match"
    async with AIOKafkaProducer(bootstrap_servers=gold.kafka, linger_ms=50) as producer:
        at = time.time_ns() // 10**6
        for goals in range(GOALS + 1):
            document = state(9, goals) | {"kickoff_date": "2052-03-01", "kickoff_time": None}
            await producer.send(
                topic, json.dumps([document]).encode(), partition=0, timestamp_ms=at
            )

    async def is_stored():
        return [row["home_score"] for row in await gold.rows("feed.match", provider)] == [GOALS]

    await eventually(is_stored)
    for span in await gold.rows("history.match", provider):
        query = {"key": 9, "as_of": span["valid_from"].isoformat()}
        then = (await gold.api.get(f"{url}/document", params=query)).json()["document"]
        assert then["home_score"] == len(then["events"])
    for moment in (await gold.get(f"{url}/timeline?key=9"))["items"]:
        scores = [c for c in moment["changes"] if c["table"] == "match" and c["op"] == "u"]
        assert len(scores) == sum(c["table"] == "match_events" for c in moment["changes"])
