"""The match centre, the match page, and merging from there."""

import pytest_asyncio
from playwright.async_api import expect

from tests.browser.mapper import confirm
from tests.browser.studio import (
    choose,
    connected,
    fits_a_phone,
    leave_each_way,
    press,
    serious_violations,
    visit,
    visitor,
)
from tests.conciliation import caught_up, goal, match, providers
from tests.system import user_of

LATE = "2033-05-07T22:30"
PLAYED = {"score": (2, 0), "winner": "home", "competition_name": "Fen Shield"}
DETAILS = {
    "events": [
        goal(1, 90, "Ivo Marr", "Wenlow", extra_minute=4, player_id="9"),
        goal(2, 12, "Otto Pell", "Wenlow", player_id="7"),
    ],
    "player_statistics": [
        {"team_id": "Wenlow", "player_id": "9", "name": f"figure_{number}", "value": number}
        for number in range(210)
    ],
}


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def season(golden_system):
    """The second provider has one match only, with home and away swapped."""
    async with user_of(golden_system) as mw:
        first, second = await providers(mw)
        later = [
            match("Wenlow", "Yarde", "2033-05-14T12:00", "w2", competition_name="Fen Shield"),
            match("Yarde", "Tarvin", "2033-05-21T12:00", "w3", competition_name="Fen Shield"),
        ]
        await mw.push(first, [match("Wenlow", "Tarvin", LATE, "w1", **PLAYED, **DETAILS), *later])
        await caught_up(mw)
        swapped = PLAYED | {"score": (0, 2), "winner": "away"}
        await mw.push(second, [match("Tarvin", "Wenlow", LATE, "t1", **swapped)])
        await caught_up(mw)
        yield mw, second


async def test_matches_are_found_by_day_words_and_provider_and_open(browser, season):
    mw, second = season
    async with visitor(browser, mw, timezone_id="Asia/Tokyo") as page:
        await visit(page, "/live?day=2033-05-14")
        boards = page.locator(".scoreboard", has_text="Fen Shield")
        await expect(boards).to_contain_text(["Yarde"])
        await press(page, "Earlier matches")
        await expect(boards).to_contain_text(["Sun 8 May 2033, 07:30 JST"])
        assert await serious_violations(page) == []
        await fits_a_phone(page)
        await page.get_by_label("Team or competition").fill("tarv")
        await expect(boards).to_contain_text(["Yarde", "Wenlow"])
        await choose(page, "Provider", second)
        await expect(boards).to_have_count(1)
        await boards.click()

        events = page.get_by_role("group", name="Events").locator("tbody tr")
        await expect(events).to_contain_text(["12goalOtto PellWenlow", "90+4goalIvo MarrWenlow"])
        figures = page.get_by_role("group", name="Player statistics")
        await press(figures, "200 of 210 rows. Show more")
        await expect(figures.locator("tbody tr", has_text="Ivo Marr")).to_have_count(210)

        await expect(page.get_by_text(f"{second} has home and away swapped")).to_be_visible()
        await expect(page.locator(".golden-sides .differs")).to_have_count(0)
        await page.get_by_label("Filter the changes").fill("marr figure_207")
        changes = page.get_by_role("group", name="Timeline").locator("tbody tr")
        await expect(changes).to_contain_text(["Ivo Marr, Wenlow, figure_207"])
        await expect(changes).to_have_count(1)
        await fits_a_phone(page)


async def test_merging_unrelated_matches_shows_both_and_warns(browser, season):
    mw, _ = season
    one, other = (m["match_id"] for m in (await mw.get("/api/matches?q=yarde"))["items"])
    async with visitor(browser, mw) as page:
        await visit(page, f"/golden/match/{one}")
        await leave_each_way(page, "Merge")
        await press(page, "Merge")
        await page.get_by_label("Name or id").fill(other)
        await page.get_by_role("radio", name="Yarde v Tarvin").click()
        dialog = page.get_by_role("dialog")
        await expect(dialog.get_by_role("row", name="2033-05-14 2033-05-21")).to_be_visible()
        await expect(dialog).to_contain_text("They are between different teams.")
        await press(page, "Merge them")
        await expect(dialog.get_by_role("alert")).to_contain_text("tick the box")
    assert len((await mw.get("/api/matches?q=yarde"))["items"]) == 2


async def test_an_editor_corrects_a_scorer_and_a_kickoff_adds_an_event_and_undoes(browser, season):
    mw, _ = season
    [played] = (await mw.get("/api/matches?q=wenlow+tarvin"))["items"]

    async def save(page, label):
        await page.get_by_label("Reason").fill("Seen on TV")
        await confirm(page, label)

    async with visitor(browser, mw, timezone_id="Asia/Tokyo") as page:
        await visit(page, f"/matches/{played['match_id']}")
        await leave_each_way(page, "Correct", "Add an event")
        await press(page, "Correct")
        await choose(page, "What is wrong", "Otto Pell")
        await choose(page, "Field", "Player name")
        await page.get_by_label("Player name").fill("Teo Lund")
        await save(page, "Save the correction")
        await press(page, "Correct")
        await choose(page, "Field", "Kickoff time")
        await page.get_by_label("Kickoff time").fill("2033-05-08T08:00")
        await save(page, "Save the correction")
        await press(page, "Add an event")
        await choose(page, "Type", "Red card")
        await page.get_by_label("Minute", exact=True).fill("31")
        await choose(page, "Team", "Tarvin")
        await save(page, "Add the event")
        events = page.get_by_role("group", name="Events").locator("tbody tr")
        rows = ["12goalTeo LundWenlow", "31red cardTarvin", "90+4goalIvo MarrWenlow"]
        await expect(events).to_have_text(rows)
        stored = await mw.get(url := f"/api/matches/{played['match_id']}")
        assert stored["kickoff_time"] == "2033-05-07T23:00:00Z"

        await visit(page, "/overrides")
        await fits_a_phone(page)
        for words in ("is “Teo Lund”, not “Otto Pell”", "Kickoff time", "added red_card, 31"):
            entry = page.locator(".entry-card", has_text="Wenlow").filter(has_text=words)
            await press(entry, "Undo")
            await confirm(page, "Undo it")
            await expect(entry).to_have_count(0)
        await caught_up(mw)
        assert [e["player_name"] for e in (await mw.get(url))["events"]] == [
            "Otto Pell",
            "Ivo Marr",
        ]


async def test_a_team_gets_a_display_name(browser, season):
    mw, _ = season
    [team] = (await mw.get("/api/teams?q=yarde"))["items"]
    async with visitor(browser, mw) as page:
        await visit(page, f"/golden/team/{team['id']}")
        await press(page, "Display name")
        await page.get_by_role("textbox", name="Name").fill("Yarde Athletic")
        await press(page, "Save the name")
        await expect(page.get_by_role("heading", name="Yarde Athletic")).to_be_visible()
    await caught_up(mw)
    later = (await mw.get("/api/matches?q=yarde+tarvin"))["items"]
    assert later[0]["home_team_name"] == "Yarde Athletic"


async def test_a_price_with_a_comma_is_refused_in_plain_words(browser, season):
    async with visitor(browser, season[0]) as page:
        await visit(page, "/plans/ranking/providers")
        await leave_each_way(page, "Use as priority", "Costs and prices")
        await press(page, "Costs and prices")
        await page.get_by_label("Price of a match from").first.fill("0,50")
        await press(page, "Save")
        await expect(page.get_by_role("alert")).to_contain_text("a number with a point")


async def test_an_admin_erases_a_test_match_and_then_its_provider(browser, season):
    mw, _ = season
    [provider] = await providers(mw, 1)
    await mw.push(provider, [match("Dummy", "Trial", LATE, "1"), match("Zeal", "Ure", LATE, "2")])
    await caught_up(mw)
    [trial] = (await mw.get("/api/matches?q=dummy+trial"))["items"]

    async def erase(page, what, lands_on):
        await leave_each_way(page, f"Erase this {what}")
        await press(page, f"Erase this {what}")
        await expect(page.get_by_role("row", name="Golden records 1")).to_be_visible()
        await press(page, "Erase it")
        await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("to confirm")
        await page.get_by_label("Provider's name").fill(provider)
        await press(page, "Erase it")
        await page.wait_for_url(lands_on)

    async with visitor(browser, mw) as page:
        await visit(page, f"/matches/{trial['match_id']}")
        await page.get_by_role("link", name="The whole record").click()
        await page.wait_for_url("**/live/match/**")
        await connected(page)
        await erase(page, "match", "**/live/match?provider=*")
        assert [row["match_id"] for row in await mw.rows("feed.match", provider)] == ["2"]
        await visit(page, f"/feeds/{provider}/match")
        await erase(page, "provider", "**/feeds")
    assert (await mw.get("/api/matches?q=zeal+ure"))["items"] == []
