"""One thing under several keys or dates is one golden record, on real PostgreSQL."""

from pathlib import Path

import pytest

from benchmarks.identity.made_up import mapper_for
from matchwire.definitions import parse
from matchwire.feedtypes import FeedType
from matchwire.golden import rulings
from matchwire.packs import pack
from matchwire.rules import Mapper
from tests.conciliation import goal, match
from tests.corpus import corpus

FAULTS = Path(__file__).parents[1] / "unit/packs/faults"
IDS = """SELECT match_id, competition_id, home_team_id, away_team_id, event_id, player_id
    FROM golden.match JOIN golden.match_events USING (match_id)"""


def keyed(key):
    """One match, with every id made of `key`."""
    events = [goal(key, 5, "Ivo Marrek", f"{key}h", player_id=f"{key}p")]
    ids = {"home_team_id": f"{key}h", "away_team_id": f"{key}a", "competition_id": f"{key}c"}
    return match("Alder", "Corve", id=key, score=(1, 0), events=events) | ids


def deletion(key):
    return {"match_id": key, "deleted": True}


def meeting(day, **fields):
    return match("Alder", "Corve", f"{day}T15:00", season=2029, **fields)


async def know_the_teams(harness):
    for provider in "ab":
        await harness.send(provider, match("Corve", "Alder", "2029-08-11T15:00", season=2029))


@pytest.mark.parametrize("is_one_batch", [True, False])
async def test_a_rebuild_that_changes_every_key_changes_nothing_golden(harness, is_one_batch):
    await harness.send("a", keyed("old"))
    before, _ = await harness.rows(IDS), await harness.transactions()
    await (harness.store if is_one_batch else harness.send)("a", keyed("new"), is_rerun=True)
    await harness.send("a", deletion("old"), is_rerun=True)
    assert await harness.rows(IDS) == before
    assert (await harness.transactions(), await harness.review()) == ([], [])
    assert await harness.rows("SELECT count(*) FROM golden.xref") == [(5,)]


@pytest.mark.parametrize("step", [1, -1], ids=["deleted first", "created first"])
async def test_a_match_that_its_provider_recreates_keeps_its_id(harness, step):
    await harness.send("a", keyed("old"))
    [before] = await harness.rows(IDS)
    for document in (deletion("old"), keyed("old") | {"match_id": "new"})[::step]:
        await harness.send("a", document)
    assert (await harness.rows(IDS), await harness.review()) == ([before], [])


async def test_a_split_outlasts_a_new_key(harness):
    for provider in "ab":
        await harness.send(provider, match("Alder", "Corve", id="old"))
    own = await harness.rule(
        rulings.split, "match", await harness.id_of("match", "a/old"), ["b/old"]
    )
    await harness.send("b", match("Alder", "Corve", id="new"), deletion("old"), is_rerun=True)
    assert (await harness.id_of("match", "b/new"), await harness.linked("match")) == (own, [])


async def test_an_id_takes_over_from_the_name_that_stood_in_for_it(harness):
    query = "SELECT competition_id, home_team_id FROM golden.match"
    await harness.send("a", match("Alder", "Corve", id="1"))
    before = await harness.rows(query)
    await harness.send("a", match("Alder FC", "Corve", id="1", competition_id="co.1"))
    assert await harness.rows(query) == before


async def test_a_users_record_keeps_its_id_when_new_rules_change_its_key(harness):
    written = {"name": "guest", "key": ["number"], "fields": {"number": {}, "email": {}}}
    guest = parse(FeedType, written | {"conciliation": {"match_on": ["email"]}})
    await harness.rig.define(guest)
    row, mapper = {"number": "1", "email": "kai@example.com"}, mapper_for(guest)
    await harness.send("a", row, mapper=mapper)
    before = await harness.id_of("guest", "a/1")
    rebuilt = row | {"number": "g1"}, row | {"deleted": True}
    await harness.send("a", *rebuilt, mapper=mapper, is_rerun=True)
    assert await harness.rows("SELECT golden_id, number FROM golden.guest") == [(before, "g1")]


async def test_a_match_that_a_provider_lists_twice_goes_to_review(harness):
    mapper = Mapper(pack("openligadb", "match"))
    for number in (1, 2):
        await harness.rig.store(
            mapper, (FAULTS / f"openligadb-recreated-{number}.json").read_bytes()
        )
        await harness.settle()
    [item] = await harness.review()
    assert [each["provider_id"] for each in item["evidence"]["candidates"]] == ["8", "9"]
    await harness.decide(item, "accepted")
    assert await harness.rows("SELECT home_score FROM golden.match") == [(2,)]
    assert await harness.rows("SELECT minute FROM golden.match_events ORDER BY 1") == [(9,), (60,)]


async def test_espns_hockey_and_baseball_teams_are_no_football_teams(harness):
    mapper = Mapper(pack("espn", "match"))
    files = [*corpus("../corpus-sports/espn").glob("[mn][lh][bl]_*")]
    assert len(files) == 3
    for file in files:
        assert await harness.rig.store(mapper, file.read_bytes())
    await harness.settle()
    assert await harness.rows("TABLE golden.xref") == []


@pytest.mark.parametrize("played_on", ["2030-04-24", "2029-12-05"], ids=["later", "earlier"])
@pytest.mark.parametrize("step", [1, -1], ids=["fixture first", "result first"])
async def test_a_fixture_and_the_only_played_meeting_are_one(harness, played_on, step):
    await know_the_teams(harness)
    sent = ("a", meeting("2029-12-15", round="16")), ("b", meeting(played_on, score=(2, 1)))
    for provider, document in sent[::step]:
        await harness.send(provider, document)
    moved = "SELECT kickoff_date::text, status, home_score FROM golden.match WHERE round = '16'"
    assert await harness.rows(moved) == [(played_on, "finished", 2)]
    assert await harness.rows("SELECT count(*) FROM golden.match") == [(2,)]
    assert await harness.review() == []


@pytest.mark.parametrize(
    "played",
    [
        [meeting("2029-11-03", score=(2, 1), competition_name="Coast Cup")],
        [meeting("2029-11-03", score=(2, 1)) | {"season": 2028}],
        [meeting("2029-11-03", score=(2, 1), round="9")],
        [meeting("2029-11-03", score=(2, 1)), meeting("2030-02-02", score=(0, 0))],
        [meeting("2029-08-25", score=(2, 1))],
    ],
    ids=["cup", "season", "round", "two meetings", "months before"],
)
async def test_a_fixture_is_not_another_meeting(harness, played):
    await know_the_teams(harness)
    await harness.send("a", meeting("2029-12-15", round="16"))
    for document in played:
        await harness.send("b", document)
    assert len(await harness.linked("match")) == 1


async def test_a_name_links_a_team_of_friendlies_only_while_no_other_has_it(harness):
    friendly = match("Alder", "Garth", "2030-07-20", competition_name="Club Friendlies")
    await harness.send("a", match("Alder", "Corve"))
    await harness.send("b", friendly)
    assert await harness.linked("team") == [["a/Alder", "b/Alder"]]
    await harness.send("c", match("Alder", "Tarn", "2030-05-04", competition_name="Gold Division"))
    assert (await harness.linked("team"), await harness.review()) == ([], [])
