"""Providers are measured against each other, through the real conciliation."""

import json
from types import SimpleNamespace

import pytest

from benchmarks.identity.rig import new_rig
from matchwire.definitions import load_yaml, parse
from matchwire.feedtypes import built_in_feed_types
from matchwire.rules import Bundle, Mapper, RuleSet
from matchwire_api.common.auth import MATCHWIRE
from matchwire_api.golden import provider_ranking
from matchwire_api.golden.provider_ranking import Valuation

RULES = """
layouts:
  - name: game
    format: json
    fields:
      {match_id: id, competition_name: league, kickoff_time: at, status: status,
       home_team_id: home, home_team_name: home, home_score: "score[0]",
       away_team_id: away, away_team_name: away, away_score: "score[1]"}
"""
TEAMS = ["Alder Quay", "Brindle Town", "Corran Rovers", "Dunmere Athletic", "Elsby", "Farrow"]
SECONDS_LATE = {"quick": 0, "slow": 30, "careless": 10}


async def report(rig, provider, number, sides, scores, league="Coast League"):
    """The scores follow each other by ten minutes, and the last is the result."""
    rule_set, match = parse(RuleSet, load_yaml(RULES)), built_in_feed_types()["match"]
    mapper = Mapper(Bundle(provider="any", rule_set=rule_set, feed_type=match))
    await rig.pool.execute(
        "INSERT INTO matchwire.provider (name) VALUES ($1) ON CONFLICT DO NOTHING", provider
    )
    game = {"id": number, "league": league, "at": f"2026-03-{6 * number + 1:02}T15:00:00Z"}
    game |= {"home": TEAMS[sides[0]], "away": TEAMS[sides[1]]}
    for step, score in enumerate(scores):
        state = {"status": "live" if step < len(scores) - 1 else "finished", "score": score}
        assert not await rig.store(mapper, json.dumps(game | state).encode(), provider)
        await rig.pool.execute(
            """UPDATE history.match SET valid_from = kickoff_time + $3 * interval '1 second'
            WHERE (provider, match_id) = ($1, $2) AND valid_to IS NULL""",
            *(provider, str(number), 600 * step + SECONDS_LATE[provider]),
        )


def values(ranking):
    """Errors, delay, gaps and price."""
    return {each.name: [term.value for term in each.terms] for each in ranking.providers}


async def test_providers_are_measured_against_each_other(postgres):
    async with new_rig(postgres) as rig:
        assert (await provider_ranking.ranking(rig.pool)).providers == []
        await rig.pool.execute(
            """INSERT INTO matchwire.priority_rules
            VALUES ('match', '{"priority": ["careless"], "silence_seconds": 77}', 1)"""
        )
        late_goal = [[0, 0], [0, 0], [0, 0], [1, 0], [1, 0]]
        await report(rig, "quick", 0, (0, 1), late_goal)
        await report(rig, "slow", 0, (1, 0), [score[::-1] for score in late_goal])
        await report(rig, "careless", 0, (0, 1), [[0, 0], [1, 0], [0, 0], [1, 0], [1, 0]])
        await report(rig, "careless", 1, (2, 3), [[0, 0], [2, 0], [2, 0]])
        await report(rig, "careless", 2, (0, 2), [[0, 0]])
        for provider in ("quick", "slow"):
            for number, sides in ((1, (2, 3)), (2, (0, 2)), (3, (1, 3))):
                await report(rig, provider, number, sides, [[0, 0]])
        await report(rig, "quick", 4, (4, 5), [[0, 0]], league="Upland Cup")
        await rig.settle()
        assert await rig.pool.fetchval("SELECT max(home_score) FROM golden.match") == 2

        ranking = await provider_ranking.ranking(rig.pool)
        assert (ranking.matches, ranking.priority) == (5, ["quick", "slow", "careless"])
        assert values(ranking) == {
            "quick": [0, 0, 0, None],
            "slow": [0, 30, 0, None],
            "careless": [pytest.approx(1 / 3), 10, 0.25, None],
        }
        assert [each.cost for each in ranking.providers] == pytest.approx([0, 3, 100 / 3 + 1 + 2.5])
        assert ranking.providers[2].reason == "costs more than quick, mostly for errors"

        # With no price of its own, `slow` must not come out as the cheaper.
        await provider_ranking.set_valuation(rig.pool, MATCHWIRE, Valuation(prices={"quick": 5}))
        priced = await provider_ranking.ranking(rig.pool)
        assert priced.priority == ranking.priority
        assert "the price of slow, careless" in priced.caveats[0]
        prices = {"quick": 5, "slow": 0}
        await provider_ranking.set_valuation(rig.pool, MATCHWIRE, Valuation(prices=prices))
        assert (await provider_ranking.ranking(rig.pool)).priority[0] == "slow"

        context = SimpleNamespace(pool=rig.pool)
        adopted = await provider_ranking.adopt(context, MATCHWIRE, ranking.priority)
        assert (adopted.rules.priority, adopted.rules.silence_seconds) == (ranking.priority, 77)


async def test_two_providers_that_disagree_cannot_be_told_apart_until_a_person_rules(harness):
    rig = harness.rig
    await report(rig, "careless", 0, (0, 1), [[3, 0]])
    await report(rig, "slow", 0, (0, 1), [[1, 0]])
    await rig.settle()
    ranking = await provider_ranking.ranking(rig.pool)
    assert values(ranking) == {name: [None, None, 0, None] for name in ("careless", "slow")}
    assert not any(each.is_chosen for each in ranking.providers)
    assert ranking.caveats[-1] == "It cannot tell whether careless or slow is better."

    [dispute] = await harness.review()
    await harness.decide(dispute, "accepted", "slow")
    ranking = await provider_ranking.ranking(rig.pool)
    assert [(name, own[0]) for name, own in values(ranking).items()] == [
        ("slow", 0),
        ("careless", 1),
    ]
