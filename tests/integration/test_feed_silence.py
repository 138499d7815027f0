"""When each feed was last heard, and when its silence is a fault."""

from datetime import UTC, datetime, timedelta

from prometheus_client.parser import text_string_to_metric_families

from matchwire_api.status.silence import silence_limit
from tests.made_up import RULES, game
from tests.system import eventually

WITH_STATUS = RULES.replace("match_id: id", "match_id: id\n      status: state")


async def test_a_feed_that_stops_during_a_match_is_silent_until_it_is_heard_again(mw):
    playing, idle = await mw.provider(WITH_STATUS), await mw.provider(WITH_STATUS)
    url, start = f"/api/feeds/{playing}/match", datetime.now(UTC) - timedelta(seconds=1)
    assert (await mw.get(url))["last_heard_at"] is None
    await mw.push(playing, game(state="live"))
    await mw.push(idle, game(state="finished"))
    assert datetime.fromisoformat((await mw.get(url))["last_heard_at"]) > start

    await mw.db.execute(
        """UPDATE matchwire.feed_activity SET last_heard_at = last_heard_at - interval '10 minutes'
        WHERE provider = ANY($1)""",
        [playing, idle],
    )
    await mw.finish((await mw.call("POST", f"{url}/rerun"))["id"])

    async def measured():
        families = text_string_to_metric_families((await mw.api.get("/metrics")).text)
        values = {
            (s.name.removeprefix("matchwire_feed_"), s.labels.get("provider")): s
            for family in families
            for s in family.samples
        }
        heard = values.get(("last_heard_timestamp_seconds", playing))
        return heard and heard.value < start.timestamp() and values

    values = await eventually(measured, "the gauges")
    limit = values["silence_limit_seconds", playing]
    assert (limit.value, limit.labels["in_play"]) == (120, "true")
    assert ("silence_limit_seconds", idle) not in values
    feeds = {feed["provider"]: feed["is_silent"] for feed in await mw.get("/api/feeds")}
    assert (feeds[playing], feeds[idle]) == (True, False)

    assert (await mw.push(playing, game(state="live")))["status"] == "unchanged"
    assert not (await mw.get(url))["is_silent"]
    [activity] = await mw.rows("matchwire.feed_activity", playing)
    assert activity["pauses"] == [activity["longest_pause"]]
    assert activity["longest_pause"] >= 600


def test_a_nightly_pause_is_no_silence_unless_a_match_is_in_play():
    night, week = 9 * 3600, timedelta(days=7)
    polls = [60] * 19 + [night]
    assert silence_limit(polls, night, week, is_in_play=False) > 2 * night
    assert 120 <= silence_limit(polls, night, week, is_in_play=True) < 600
    assert silence_limit([900] * 20, 900, week, is_in_play=True) > 1800
    assert silence_limit([2] * 20, 2, timedelta(minutes=1), is_in_play=False) is None
