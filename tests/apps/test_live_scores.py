"""examples/live-scores, as its own processes, against the demo's match day."""

import asyncio
import json
import os
import signal
import sys
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

import httpx
import pytest
from lxml import html

from matchwire_cli.simulator.documents import csv_results, json_snapshot, xml_snapshot
from matchwire_cli.simulator.match_day import FULL_TIME, match_day
from matchwire_client import Notification
from tests.apps.live_match import announced
from tests.conciliation import caught_up
from tests.system import PATIENCE_SECONDS, eventually, without_settings

EXAMPLE = Path(__file__).parents[2] / "examples" / "live-scores"
MATCHES = match_day(datetime.now(UTC).date())


@pytest.mark.parametrize("name", ["goal_notifier.py", "scoreboard.py"])
def test_each_program_has_under_60_lines(name):
    assert len((EXAMPLE / name).read_text().splitlines()) < 60


@asynccontextmanager
async def running(environment, folder, name, *arguments):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, EXAMPLE / name, *arguments),
        env=without_settings() | environment,
        cwd=folder,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        yield process
    finally:
        process.terminate()
        await process.wait()


async def lines_of(process, count):
    async with asyncio.timeout(PATIENCE_SECONDS):
        return [(await process.stdout.readline()).decode().strip() for _ in range(count)]


async def shows(boards, *cells):
    """Reads the page's updates until one has a row with these cells, the teams' names aside."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        async for line in boards:
            table = html.fromstring(f"<table>{json.loads(line[6:]) if line else ''}</table>")
            rows = [[cell.text_content() for cell in row] for row in table]
            if cells in [tuple(row[::2]) for row in rows]:
                return
    pytest.fail("the scoreboard has ended")


def scorers(minute):
    goals = (each for each in MATCHES[0].standing(minute) if each.kind == "goal")
    return ", ".join(each.team.player_name(each.shirt) for each in goals)


async def test_each_goal_is_announced_once_and_the_cancelled_one_retracted_once(gold, tmp_path):
    packs = ("api-football", "opta", "football-data-co-uk")
    by_json, by_xml, by_csv = [await gold.provider(pack) for pack in packs]
    key = (await gold.call("POST", "/api/keys", name="live-scores", role="viewer"))["key"]
    settings = {"MATCHWIRE_API_URL": str(gold.api.base_url), "MATCHWIRE_API_KEY": key}
    minutes = iter(range(FULL_TIME + 1))

    async def play_until(last):
        for minute in minutes:
            await gold.send(by_json, json_snapshot(MATCHES, minute))
            for match in MATCHES if minute % 2 else ():
                await gold.send(by_xml, xml_snapshot(match, minute))
            if minute == last:
                return await caught_up(gold)

    async def is_following():
        return (tmp_path / "goals.checkpoint").exists()

    await announced(gold)
    async with running(settings, tmp_path, "scoreboard.py", "0") as scoreboard:
        [address] = await lines_of(scoreboard, 1)
        async with (
            httpx.AsyncClient(base_url=address.split()[1], timeout=None, trust_env=False) as site,
            site.stream("GET", "/rows") as updates,
        ):
            assert "<h1>Live scores</h1>" in (await site.get("/")).text
            boards = updates.aiter_lines()
            async with running(settings, tmp_path, "goal_notifier.py") as notifier:
                await eventually(is_following, "the notifier")
                await play_until(1)
                await play_until(31)
                said = await lines_of(notifier, 4)
                await shows(boards, "31'", "1-1", scorers(31))
            assert (notifier.returncode, await notifier.stdout.read()) == (0, b"")

            os.kill(gold.stack.services["notify"].pid, signal.SIGTERM)
            await play_until(35)
            await shows(boards, "35'", "1-0", scorers(35))
            await play_until(60)
            async with running(settings, tmp_path, "goal_notifier.py") as notifier:
                await play_until(FULL_TIME)
                await gold.send(by_csv, csv_results(MATCHES))
                await caught_up(gold)
                await shows(boards, "finished", "2-1", scorers(FULL_TIME))
                await announced(gold)
                said += await lines_of(notifier, 6)
            said += (await notifier.stdout.read()).decode().splitlines()

    # The notifier may have been stopped before a surplus one, so the topic is counted too.
    records = await gold.records(f"{gold.prefix}.notifications.match")
    told = [Notification.model_validate_json(record.value) for record in records]
    homes = tuple(match.home.name for match in MATCHES)
    own = [each for each in told if each.match.home_team_name.startswith(homes) and each.event]
    assert sum(each.event.is_goal and each.type != "event.corrected" for each in own) == len(said)

    def words(word, each):
        return f"{word}: {each.minute}' {each.team.player_name(each.shirt)}"

    goals = [each for match in MATCHES for each in match.incidents if each.kind == "goal"]
    [cancelled] = [each for each in goals if each.cancelled_in <= FULL_TIME]
    said = [line.partition(". ")[0] for line in said]
    assert sorted(said) == sorted([*(words("GOAL", g) for g in goals), words("NO GOAL", cancelled)])
    assert said.index(words("GOAL", cancelled)) < said.index(words("NO GOAL", cancelled))
