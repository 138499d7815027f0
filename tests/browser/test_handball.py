"""Follows docs/sports.md: a sport from YAML alone, with two made-up providers."""

import json
import re
import shlex
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest_asyncio
from playwright.async_api import expect

from tests.apps.live_match import announced
from tests.browser.studio import visit, visitor
from tests.conciliation import caught_up, command
from tests.system import user_of

PAGE = (Path(__file__).parents[2] / "docs/sports.md").read_text(encoding="utf-8")
FEED_TYPE, COMMANDS = re.findall(r"^```(?:yaml feed-type|sh)\n(.*?)^```", PAGE, re.M | re.S)
GOALS = [(2, "Ivo Marr", 0), (3, "Otto Pell", 1), (14, "Nils Orr", 0), (15, "Ivo Marr", 0)]


def north(start, goals):
    teams = [{"id": "n41", "name": "HSG Ostrey"}, {"id": "n57", "name": "HC Kilmory"}]
    incidents = [
        {"id": 700 + at, "type": "Goal", "minute": at, "teamId": teams[side]["id"], "player": name}
        for at, name, side in goals
    ]
    home, away = (sum(side == wanted for *_, side in goals) for wanted in (0, 1))
    game = {
        "id": 88012,
        "league": "Fen League",
        "startTime": f"{start:%Y-%m-%dT%H:%M}:00Z",
        "status": "live",
        "homeTeam": teams[0],
        "awayTeam": teams[1],
        "score": {"home": home, "away": away},
        "incidents": incidents,
    }
    return json.dumps({"games": [game]})


def south(start):
    return f"""<spiele>
      <spiel id="S-3301" anpfiff="{start:%Y-%m-%dT%H:%M}:00+00:00" status="laufend">
        <liga>Fen League</liga><heim>Ostrey</heim><gast>Kilmory Handball</gast>
        <ergebnis>2:1</ergebnis><zuschauer>2150</zuschauer>
      </spiel></spiele>"""


async def run(user, folder, line):
    words, _, output = line.partition(" > ")
    done = await command(user, *shlex.split(words)[1:], folder=folder)
    assert done.exit_code == 0, done.output
    if output:
        (folder / output).write_text(done.stdout)


@pytest_asyncio.fixture(loop_scope="session")
async def gold(golden_system):
    async with user_of(golden_system) as user:
        yield user


async def test_from_two_files_to_a_golden_match_a_notification_and_the_match_centre(
    gold, browser, tmp_path
):
    assert len(FEED_TYPE.splitlines()) < 60
    start = datetime.now(UTC) - timedelta(minutes=15)
    (tmp_path / "handball.yaml").write_text(FEED_TYPE)
    (tmp_path / "north.json").write_text(north(start, GOALS[:3]))
    (tmp_path / "south.xml").write_text(south(start + timedelta(minutes=1)))
    for_south = COMMANDS.replace("north.json", "south.xml").replace("north", "south")
    for line in (COMMANDS + for_south).splitlines():
        await run(gold, tmp_path, line)
    await caught_up(gold)
    await gold.push("north", north(start, GOALS).encode(), "handball")
    await caught_up(gold)
    await announced(gold)

    [match] = (await gold.get("/api/matches?feed_type=handball"))["items"]
    assert (match["home_score"], match["away_score"], match["attendance"]) == (3, 1, 2150)
    records = await gold.records(f"{gold.prefix}.notifications.handball")
    told = [json.loads(record.value) for record in records]
    assert [each["type"] for each in told[-2:]] == ["event.created", "score.changed"]
    assert (told[-2]["data"]["event"]["minute"], told[-2]["data"]["match"]["home_score"]) == (15, 3)

    async with visitor(browser, gold) as page:
        await visit(page, "/live")
        await page.get_by_label("Team or competition").fill("ostrey fen league")
        board = page.locator(".scoreboard", has_text="HSG Ostrey")
        await expect(board).to_contain_text(re.compile(r"3.*1", re.S))
        await board.click()
        events = page.get_by_role("group", name="Events").locator("tbody tr")
        await expect(events).to_contain_text([name for _, name, _ in GOALS])
