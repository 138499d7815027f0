"""A running system with conciliation, a quicker rig without Kafka, and made-up matches."""

import asyncio
import json
import re
import shlex
from collections import defaultdict
from contextlib import chdir
from pathlib import Path

import pytest
from typer.testing import CliRunner

from benchmarks.identity.made_up import as_they_are, built_in_mapper
from benchmarks.identity.rig import new_rig
from matchwire.definitions import parse
from matchwire.feedtypes import built_in_feed_types
from matchwire.golden import rulings
from matchwire.golden.priority_model import PriorityRules
from matchwire.postgres import database
from matchwire_cli.main import app
from tests.corpus import corpus
from tests.system import PIPELINE, eventually, running_system, user_of

SERVICES = (*PIPELINE, "conciliate", "notify")
LEAGUE = {
    "api-football": "epl_2024-25_fixtures.json",
    "football-data-co-uk": "epl_2024-25.csv",
    "openfootball": "epl_2024-25.json",
}


@pytest.fixture(scope="session")
def golden_system(kafka, postgres, tmp_path_factory):
    """Shared, so each test uses teams of its own."""
    with running_system(kafka, postgres, tmp_path_factory.mktemp("golden"), SERVICES) as stack:
        yield stack


@pytest.fixture
async def gold(golden_system):
    async with user_of(golden_system) as user:
        yield user


async def providers(user, count=2):
    rules = as_they_are(built_in_feed_types()["match"])
    return sorted([await user.provider(rules) for _ in range(count)])


async def caught_up(user):
    async def no_lag():
        lags = (await user.get("/api/status"))["lags"]
        return not any(lag["transform"] or lag["sink"] or lag["conciliate"] for lag in lags)

    await eventually(no_lag, "conciliation")


async def command(user, *arguments, folder="."):
    """Runs `matchwire` in this process, which is quicker."""

    def run():
        with chdir(folder):
            return CliRunner().invoke(app, list(map(str, arguments)), env=user.stack.env)

    return await asyncio.to_thread(run)


async def follow_readme(user, example):
    """Runs an example's commands, and yields after each `golden wait`."""
    folder = Path(__file__).parents[1] / "examples" / example
    for line in re.search("```sh\n(.*?)```", (folder / "README.md").read_text(), re.S)[
        1
    ].splitlines():
        loop = re.fullmatch("for file in (.*); do (.*); done", line)
        files = sorted(folder.glob(loop[1])) if loop else []
        for each in [loop[2].replace("$file", shlex.quote(str(f))) for f in files] or [line]:
            result = await command(user, *shlex.split(each, comments=True)[1:], folder=folder)
            assert result.exit_code == ("# exits 1" in line), f"{each}: {result.output}"
        if "golden wait" in line:
            yield


async def let_time_pass(db, seconds):
    """As far as silence goes."""
    for table, column in (
        ("live_delivery", "delivered_at"),
        ("golden_root", "changed_at"),
        ("golden_timer", "due_at"),
    ):
        earlier = f"{column} - make_interval(secs => $1)"
        await db.execute(f"UPDATE matchwire.{table} SET {column} = {earlier}", seconds)


async def cancel_timers(user):
    """Keeps earlier tests' live matches from going stale, which would add golden changes."""
    await user.db.execute("TRUNCATE matchwire.golden_timer")
    await caught_up(user)


async def tuples(db, query, *arguments):
    return [tuple(row) for row in await db.fetch(query, *arguments)]


async def load_the_league(user, order):
    for provider in order:
        await user.push(provider, corpus(f"{provider}/{LEAGUE[provider]}").read_bytes())
        await caught_up(user)


async def check_the_league(user):
    """20 teams and 380 matches, each with one id from each of the three providers."""
    sizes = """
        SELECT kind, count(*), bool_and(providers = $1) FROM (
            SELECT kind, array_agg(provider ORDER BY provider) AS providers
            FROM golden.xref WHERE provider = ANY($1) AND golden_id IN (
                SELECT unnest(ARRAY[match_id, competition_id, home_team_id]) FROM golden.match
                WHERE competition_name LIKE '%Premier League')
            GROUP BY kind, golden_id) linked
        GROUP BY kind ORDER BY kind"""
    found = await tuples(user.db, sizes, sorted(LEAGUE))
    assert found == [("competition", 1, True), ("match", 380, True), ("team", 20, True)]
    agreeing = """
        SELECT count(*) FROM feed.match own
        JOIN golden.xref ON (kind, xref.provider, provider_id) = ('match', own.provider, match_id)
        JOIN golden.match USING (golden_id, kickoff_date, home_score, away_score)
        WHERE own.provider = ANY($1) AND own.season = 2024"""
    assert await user.db.fetchval(agreeing, list(LEAGUE)) == 3 * 380
    for provider in LEAGUE:
        assert await user.review(provider) == []


def match(home, away, at="2030-03-02T15:00", id=None, score=None, **fields):
    """A standard document whose teams have their names as ids."""
    status = {"status": "finished", "home_score": score[0], "away_score": score[1]} if score else {}
    return {
        "match_id": id or f"{home}-{away}-{at[:10]}",
        "competition_name": "Coast League",
        "kickoff_date": at[:10],
        "kickoff_time": f"{at}:00Z" if "T" in at else None,
        "status": "scheduled",
        "home_team_id": home,
        "home_team_name": home,
        "away_team_id": away,
        "away_team_name": away,
        **status,
        **fields,
    }


def live(home, away, **fields):
    return match("Alder", "Corve", score=(home, away), **{"status": "live"} | fields)


def goal(number, minute, player, team="Alder", **fields):
    return {
        "event_id": str(number),
        "type": "goal",
        "minute": minute,
        "team_id": team,
        "player_name": player,
    } | fields


class ConciliationHarness:
    """Sends made-up documents to a rig, and waits for each."""

    def __init__(self, rig):
        self.rig, self.db = rig, rig.pool

    async def send(self, provider, *documents, mapper=None, feed_type="match", **options):
        await self.store(
            provider, *documents, mapper=mapper or built_in_mapper(feed_type), **options
        )
        await self.settle()

    async def store(self, provider, *documents, mapper=None, **options):
        """As far as the sink and the backlog."""
        content, mapper = json.dumps(documents).encode(), mapper or built_in_mapper("match")
        assert not await self.rig.store(mapper, content, provider, **options)

    async def settle(self):
        await self.rig.settle()
        assert "conciliation_failed" not in [item["cause"] for item in await self.review()]

    async def linked(self, kind):
        """The groups of several members, each as `provider/id`."""
        groups = await self.rig.groups(kind)
        return sorted(sorted(map("/".join, group)) for group in groups if len(group) > 1)

    async def id_of(self, kind, member):
        query = (
            "SELECT golden_id FROM golden.xref WHERE (kind, provider, provider_id) = ($1, $2, $3)"
        )
        return await self.db.fetchval(query, kind, *member.split("/", 1))

    async def rows(self, query, *arguments):
        return await tuples(self.db, query, *arguments)

    async def transactions(self):
        """Takes the golden change records out of the outbox, grouped by transaction."""
        found = defaultdict(list)
        query = "DELETE FROM matchwire.golden_outbox RETURNING version, value"
        for _, value in sorted(await self.rows(query)):
            change = json.loads(value)
            found[change["transaction"]["id"]].append(change)
        return list(found.values())

    async def changes(self, table):
        """Takes all change records out of the outbox, and returns those of one table."""
        found = (change for each in await self.transactions() for change in each)
        return [change for change in found if change["source"]["table"] == table]

    async def review(self):
        query = "SELECT * FROM matchwire.review_item WHERE status = 'open' ORDER BY id"
        return await self.db.fetch(query)

    async def decide(self, item, status, value=None):
        query = """UPDATE matchwire.review_item SET status = $2, decision = $3, decided_by = 'bo'
            WHERE id = $1"""
        await self.db.execute(query, item["id"], status, value)
        await self.settle()

    async def rule(self, action, *arguments):
        async with database.transaction(self.db) as connection:
            result = await action(connection, *arguments)
        await self.settle()
        return result

    async def prefer(self, feed_type="match", **rules):
        await self.db.execute(
            """INSERT INTO matchwire.priority_rules AS old VALUES ($1, $2, 1)
            ON CONFLICT (feed_type) DO UPDATE SET rules = $2, revision = old.revision + 1""",
            *(feed_type, parse(PriorityRules, rules).as_written()),
        )
        await self.rule(rulings.recompose_all, feed_type)


@pytest.fixture
async def harness(postgres):
    async with new_rig(postgres) as rig:
        yield ConciliationHarness(rig)
