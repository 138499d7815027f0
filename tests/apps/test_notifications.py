"""From providers' documents to the notifications' topic and to webhooks."""

import json
import os
import signal

from standardwebhooks import Webhook

from benchmarks.identity.made_up import as_they_are
from matchwire.feedtypes import built_in_feed_types
from tests.apps.live_match import LiveMatch, announced
from tests.conciliation import caught_up, command, providers
from tests.system import eventually
from tests.webhook_receiver import receiver


def types(notifications):
    return [each["type"] for each in notifications]


async def test_a_match_is_told_once_on_the_topic_and_to_a_webhook_across_a_crash(gold):
    [provider], game = await providers(gold, 1), LiveMatch(gold)
    await game.send(provider, "scheduled")
    async with receiver(lambda _: 500) as endpoint:
        teams = await game.golden("away_team_id")
        webhook = await gold.call("POST", "/api/webhooks", url=endpoint.url, teams=teams)
        await game.send(provider, minute=1)
        await LiveMatch(gold).send(provider, minute=1)
        await game.send(provider, events=[game.goal("a", 12)], minute=12)
        await game.send(provider, events=[game.goal("a", 12, "Ivo Marr")], minute=13)
        await announced(gold)

        # As if it had died after publishing, and before it could store its position.
        os.kill(gold.stack.services["notify"].pid, signal.SIGKILL)
        await gold.db.execute("DELETE FROM matchwire.position WHERE reader = 'notify.match'")
        await game.send(provider, minute=14)
        await game.send(provider, "finished")
        told = await game.notifications()
        endpoint.answer = lambda _: 204
        await gold.call("POST", f"/api/webhooks/{webhook['id']}/resend")
        assert await endpoint.has_accepted(len(told)) == told
        await gold.call("DELETE", f"/api/webhooks/{webhook['id']}")

    assert [(each["type"], each["data"]["match"]["home_score"]) for each in told] == [
        ("match.started", 0),
        ("event.created", 1),
        ("score.changed", 1),
        ("event.corrected", 1),
        ("event.retracted", 0),
        ("score.changed", 0),
        ("match.finished", 0),
    ]
    assert len({each["data"]["event"]["event_id"] for each in told if "event" in each["data"]}) == 1
    for request in endpoint.requests:
        verified = Webhook(webhook["secret"]).verify(request.body, request.headers)
        assert verified["id"] == request.headers["webhook-id"]


async def test_an_old_season_announces_nothing(gold):
    [provider], game = await providers(gold, 1), LiveMatch(gold)
    await game.send(provider, "scheduled", at="2019-08-10T15:00")
    await game.send(provider, "finished", [game.goal("a", 12)], at="2019-08-10T15:00")
    await game.send(provider, "finished", [game.goal("b", 80)], at="2019-12-26T15:00")
    assert await game.golden("home_score") == [1, 1]
    assert await game.notifications() == []


async def test_a_joining_provider_a_split_a_merge_and_a_rerun_announce_no_goals(gold):
    (first, second), game = await providers(gold), LiveMatch(gold)
    goal = game.goal("a", 12, "Ivo Marr")
    await game.send(first, minute=1)
    await game.send(first, minute=12, home_score=1)
    await game.send(second, events=[goal], minute=13)
    [match_id] = await game.golden("match_id")
    assert (await command(gold, "golden", "split", "match", match_id, second)).exit_code == 0
    await caught_up(gold)
    ids = await game.golden("match_id")
    assert (await command(gold, "golden", "merge", "match", *ids)).exit_code == 0
    await caught_up(gold)

    rules = as_they_are(built_in_feed_types()["match"])
    events = rules["layouts"][0]["collections"]["events"]["fields"]
    events |= {"event_id": "player_name", "type": {"value": "red_card"}}
    published = await gold.publish(second, rules, rerun=True, rebuild=True)
    await gold.finish(published["job_id"])
    await caught_up(gold)

    query = "SELECT type FROM golden.match_events WHERE match_id = $1"
    assert await gold.db.fetchval(query, *await game.golden("match_id")) == "red_card"
    told = types(await game.notifications())
    assert told[:2] == ["match.started", "score.changed"]
    assert not {"match.started", "score.changed", "event.created"}.intersection(told[2:])


async def test_silence_is_announced_once(gold, tmp_path):
    async def set_priority(rules):
        (file := tmp_path / "priority.yaml").write_text(rules)
        assert (await command(gold, "golden", "priority", "match", "--rules", file)).exit_code == 0

    async def is_stale():
        return await game.golden("is_stale") == [True]

    [provider], game = await providers(gold, 1), LiveMatch(gold)
    await game.send(provider, minute=1)
    await set_priority("silence_seconds: 1")
    await eventually(is_stale, "the silence")
    await set_priority("silence_seconds: 120")
    await game.send(provider, "finished")
    assert types(await game.notifications()) == ["match.started", "match.stale", "match.finished"]


async def test_the_commands(gold):
    async def run(*arguments, code=0):
        result = await command(gold, "webhooks", *arguments)
        assert result.exit_code == code, result.output
        return result.output

    async with receiver() as endpoint:
        assert "golden id of a team" in await run("add", endpoint.url, "--team", "Alder", code=2)
        assert "match.started" in await run("add", endpoint.url, "--type", "goal", code=2)
        assert "has notifications" in await run("add", endpoint.url, "--feed-type", "odds", code=2)
        secret = (await run("add", endpoint.url, "--type", "match.stale")).split()[0]
        number = (await run("list")).splitlines()[1].split()[0]
        assert "Delivered: HTTP 204" in await run("test", number)
        [request] = endpoint.requests
        assert Webhook(secret).verify(request.body, request.headers)["type"] == "webhook.test"

        endpoint.answer = lambda _: 404
        assert "not delivered: HTTP 404" in await run("test", number, code=2)
        failed = (await run("log", number, "--status", "failed")).splitlines()[1].split()[0]
        endpoint.answer = lambda _: 204
        rotated = (await run("rotate", number)).split()[0]
        await run("resend", number, failed)
        await endpoint.has_accepted(2)
        assert Webhook(rotated).verify(endpoint.requests[-1].body, endpoint.requests[-1].headers)

    await run("disable", number)
    assert (await run("list")).splitlines()[1].endswith("disabled")
    assert secret not in json.dumps([await gold.get("/api/webhooks"), await gold.get("/api/audit")])
    await run("enable", number)
    await run("remove", number)
    assert f"there is no webhook {number}" in await run("log", number, code=2)
