"""Real providers' files, from ingest to the topics and tables."""

import gzip
import json
import random
from datetime import UTC, datetime

import pytest
from aiokafka.admin import AIOKafkaAdminClient, NewTopic

from tests.corpus import corpus
from tests.made_up import RULES, game
from tests.system import eventually

MIB = 2**20


async def test_recorded_polls_write_only_what_changed(mw):
    polls = sorted(corpus("football-data-org/live_ned_mar").iterdir())
    options = ("--provider", "Football-Data-Org", "--feed-type", "match", "--wait")
    pushed = await mw.cli("push", *polls, *options)
    # Three polls call the match finished while its shoot-out is level, and the last corrects that.
    assert (pushed.code, pushed.out.count("in PostgreSQL")) == (1, 12), pushed.err
    assert pushed.err.count("match 537418, home_score_shootout: it cannot end level") == 3
    assert await mw.review("football-data-org") == []

    rows = {row["match_id"]: row for row in await mw.rows("feed.match", "football-data-org")}
    changes = await mw.changes("football-data-org")
    assert len(rows) == 104
    assert (rows["537418"]["home_score"], rows["537418"]["away_score"]) == (1, 1)
    assert [change["op"] for change in changes[:104]] == ["c"] * 104
    assert {(c["op"], c["after"]["match_id"]) for c in changes[104:]} == {("u", "537418")}

    again = await mw.cli("push", polls[-1], polls[4], *options)
    assert again.code == 0
    assert await mw.changes("football-data-org") == changes


async def test_a_fixture_from_a_providers_topic_outlives_the_fixture_list(mw):
    provider = await mw.provider("api-football")
    fixture = corpus("api-football/fixture_1208021.json").read_bytes()
    await mw.produce(f"{mw.prefix}.in.{provider}.match", fixture)

    events = await eventually(lambda: mw.rows("feed.match_events", provider, "event_id"))
    [match] = await mw.rows("feed.match", provider)
    assert match["kickoff_time"] == datetime(2024, 8, 16, 19, tzinfo=UTC)
    assert len(events) == 16
    assert len(await mw.rows("feed.match_lineups", provider)) == 40
    [swap] = [e for e in events if e["type"] == "substitution" and "Zirkzee" in e["player_name"]]
    assert "Mount" in swap["related_player_name"]

    await mw.push(provider, corpus("api-football/epl_2024-25_fixtures.json").read_bytes())
    assert len(await mw.rows("feed.match", provider)) == 380
    assert await mw.rows("feed.match_events", provider, "event_id") == events
    assert len(await mw.rows("feed.match_lineups", provider)) == 40

    goalless = json.loads(fixture)
    listed = goalless["response"][0]["events"]
    listed[:] = [event for event in listed if event["type"] != "Goal"]
    await mw.push(provider, goalless)
    [goal] = [event for event in events if event["type"] == "goal"]
    assert await mw.rows("feed.match_events", provider, "event_id") == [
        event for event in events if event != goal
    ]
    deletions = [change for change in await mw.changes(provider) if change["op"] == "d"]
    assert [change["before"]["event_id"] for change in deletions] == [goal["event_id"]]
    [closed] = [row for row in await mw.rows("history.match_events", provider) if row["valid_to"]]
    assert closed["event_id"] == goal["event_id"]


async def test_a_published_rule_alters_the_next_document(mw):
    provider = await mw.provider(RULES)
    document = game(ground="Quay Park", town="Alder")
    pids = {name: service.pid for name, service in mw.stack.services.items()}
    await mw.push(provider, document)
    await mw.publish(provider, RULES.replace("venue_name: ground", "venue_name: town"))
    await mw.push(provider, document)

    first, second = await mw.changes(provider)
    assert (first["after"]["venue_name"], first["source"]["rules_version"]) == ("Quay Park", 1)
    assert (second["after"]["venue_name"], second["source"]["rules_version"]) == ("Alder", 2)
    assert second["changed"] == ["venue_name"]
    assert pids == {name: service.pid for name, service in mw.stack.services.items()}


async def test_a_change_record_is_as_the_contract_says(mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game())
    outcome = await mw.push(provider, game(home_goals=1, incidents=[(1, "G", 12)]))

    records = await mw.records(f"{mw.prefix}.normalized.match")
    created, scored, goal = [r for r in records if json.loads(r.key)["provider"] == provider]
    value, headers = json.loads(scored.value), dict(scored.headers)
    assert json.loads(goal.key) == {
        "provider": provider,
        "table": "match_events",
        "key": {"match_id": "1", "event_id": "1"},
    }
    assert created.partition == scored.partition == goal.partition
    assert (value["op"], value["changed"]) == ("u", ["home_score"])
    assert value["before"] == json.loads(created.value)["after"]
    assert value["after"] == value["before"] | {"home_score": 1}
    assert value["source"]["document_id"] == outcome["document_id"]
    assert value["source"]["version"] > json.loads(created.value)["source"]["version"]
    assert headers["ce_specversion"] == b"1.0"
    assert len({dict(record.headers)["ce_id"] for record in (created, scored, goal)}) == 3


def entity_bomb(_):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return f'<!DOCTYPE a [<!ENTITY e0 "boom">{levels}]><SoccerFeed>&e9;</SoccerFeed>'.encode()


def external_entity(folder):
    (secret := folder / "secret.txt").write_text("not-for-the-feed")
    declared = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    return f"{declared}<SoccerFeed>&x;</SoccerFeed>".encode()


def truncated(_):
    return corpus("api-football/fixture_1208021.json").read_bytes()[:5000]


def error_reply(_):
    return b'{"get": "fixtures", "errors": {"requests": "daily limit reached"}, "response": []}'


@pytest.mark.parametrize(
    ("pack", "good", "make_bad", "cause", "words"),
    [
        ("api-football", "fixture_1208021.json", truncated, "unreadable_document", "JSON"),
        ("api-football", "fixture_1208021.json", error_reply, "no_layout", "daily limit reached"),
        ("opta", "f7_1009316.xml", entity_bomb, "unreadable_document", "entit"),
        ("opta", "f7_1009316.xml", external_entity, "unreadable_document", "entit"),
    ],
)
async def test_a_bad_document_goes_to_review_alone(
    mw, tmp_path, pack, good, make_bad, cause, words
):
    provider, bad = await mw.provider(pack), make_bad(tmp_path)
    first = await mw.send(provider, bad)
    applied = await mw.push(provider, corpus(f"{pack}/{good}").read_bytes())
    rows = await mw.rows("feed.match", provider)
    await mw.push(provider, bad)

    [item] = await mw.review(provider)
    assert (item["cause"], item["count"], item["held_documents"]) == (cause, 2, 2)
    assert words in item["message"]
    assert "not-for-the-feed" not in json.dumps(item)
    assert (await mw.api.get(f"/api/review/{item['id']}/document")).content == bad
    assert ((await mw.outcome(first))["status"], applied["status"]) == ("held", "applied")
    assert len(rows) == 1
    assert await mw.rows("feed.match", provider) == rows
    assert {c["source"]["document_id"] for c in await mw.changes(provider)} == {
        applied["document_id"]
    }


def padded(size, match_id):
    """Of exactly this size, with padding that does not compress to nothing."""
    empty = json.dumps(game(match_id, town="")).encode()
    padding = random.Random(match_id).randbytes(size // 2).hex()[: size - len(empty)]
    return json.dumps(game(match_id, town=padding)).encode()


async def test_16_mib_pass_through_every_hop_and_more_is_refused(mw):
    provider = await mw.provider(RULES)
    await mw.produce(f"{mw.prefix}.in.{provider}.match", padded(16 * MIB, 1))
    await mw.push(provider, padded(16 * MIB, 2))
    await mw.push(provider, gzip.compress(padded(16 * MIB, 3), 1))
    cut = padded(16 * MIB, 4)[:-1] + b","
    held = await mw.push(provider, cut)

    async def all_arrived():
        return len(await mw.rows("feed.match", provider)) == 3

    await eventually(all_arrived)
    assert (await mw.api.get(f"/api/review/{held['review_items'][0]}/document")).content == cut
    for body in (b" " * (16 * MIB + 1), gzip.compress(b" " * (16 * MIB + 1))):
        answer = await mw.ingest.post(f"/feeds/{provider}/match", content=body)
        assert answer.status_code == 413
        assert answer.headers["content-type"] == "application/problem+json"


async def test_a_feed_can_read_a_topic_that_exists(mw):
    provider = await mw.provider(RULES)
    url, topic = f"/api/feeds/{provider}/match/topic", f"scores.{provider}"
    assert (await mw.api.put(url, json={"topic": topic})).status_code == 422
    admin = AIOKafkaAdminClient(bootstrap_servers=mw.kafka)
    await admin.start()
    await admin.create_topics([NewTopic(topic, 2, 1)])
    await admin.close()
    await mw.produce(topic, json.dumps(game(7)).encode(), partition=1)
    await mw.call("PUT", url, topic=topic)

    [row] = await eventually(lambda: mw.rows("feed.match", provider))
    assert row["match_id"] == "7"


async def test_transform_over_http_gives_what_the_command_prints(mw):
    file = corpus("opta/f7_1009316.xml")
    answer = await mw.api.post(
        "/api/transform", data={"provider_name": "OPTA"}, files={"input_json": file.read_bytes()}
    )
    printed = await mw.cli("transform", file, "--provider", "opta", "--feed-type", "match")
    assert answer.json() == {"documents": [json.loads(printed.out)], "problems": []}
    assert answer.json()["documents"][0]["match_id"] == "f1009316"
    assert "opta" in [provider["name"] for provider in await mw.get("/api/providers")]
