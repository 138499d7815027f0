"""Providers are measured against golden records that the real conciliation has made."""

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
TEAMS = ["Alder Quay", "Brindle Town", "Corran Rovers", "Dunmere Athletic"]
FINAL_SCORES = {(0, 1): [2, 0], (2, 3): [0, 1], (0, 2): [0, 0], (1, 3): [0, 0]}
SECONDS_LATE = {"quick": 0, "slow": 30, "careless": 10}


async def play(rig):
    """`slow` swaps one match's sides. `careless` misses one and errs in one."""
    rule_set, match = parse(RuleSet, load_yaml(RULES)), built_in_feed_types()["match"]
    mapper = Mapper(Bundle(provider="any", rule_set=rule_set, feed_type=match))
    for provider in SECONDS_LATE:
        await rig.pool.execute("INSERT INTO matchwire.provider (name) VALUES ($1)", provider)
        for number, (sides, final) in enumerate(FINAL_SCORES.items()):
            scores = [[min(n, goals) for goals in final] for n in range(sum(final) + 1)]
            states = [("live", score) for score in scores] + [("finished", final)]
            if provider == "careless":
                states = {2: [("finished", [1, 0])], 3: []}.get(number, states)
            order = slice(None, None, -1 if provider == "slow" and number == 0 else 1)
            home, away = (TEAMS[side] for side in sides[order])
            game = {"id": number, "league": "Coast League", "home": home, "away": away}
            for status, score in states:
                state = {"at": f"2026-03-{7 * number + 1:02}T15:00:00Z", "status": status}
                document = json.dumps(game | state | {"score": score[order]}).encode()
                assert not await rig.store(mapper, document, provider)
    await rig.pool.execute(
        """INSERT INTO matchwire.priority_rules
        VALUES ('match', '{"priority": ["slow"], "silence_seconds": 77}', 1)"""
    )
    await rig.settle()
    # The states arrived within moments. Here each follows ten minutes after the one before.
    await rig.pool.execute(
        """UPDATE history.match SET valid_to = NULL, valid_from = kickoff_time + make_interval(
            mins => 10 * (home_score + away_score + (status = 'finished')::int)::int,
            secs => ($1::json ->> provider)::int)""",
        SECONDS_LATE,
    )


async def test_providers_are_ranked_and_the_ranking_becomes_the_priority(postgres):
    async with new_rig(postgres) as rig:
        assert (await provider_ranking.ranking(rig.pool)).providers == []
        await play(rig)
        ranking = await provider_ranking.ranking(rig.pool)
        assert ranking.matches == 4
        # Errors, delay, gaps and price.
        assert {each.name: [term.value for term in each.terms] for each in ranking.providers} == {
            "quick": [0, 0, 0, 0],
            "slow": [0, 30, 0, 0],
            "careless": [pytest.approx(1 / 3), 10, 0.25, 0],
        }
        assert [each.cost for each in ranking.providers] == pytest.approx([0, 3, 100 / 3 + 1 + 2.5])
        assert ranking.providers[2].reason == "costs more than quick, mostly for errors"

        adopted = await provider_ranking.adopt(SimpleNamespace(pool=rig.pool), MATCHWIRE)
        assert adopted.rules.priority == ["quick", "slow", "careless"]
        assert adopted.rules.silence_seconds == 77

        await provider_ranking.set_valuation(rig.pool, MATCHWIRE, Valuation(prices={"quick": 5}))
        assert (await provider_ranking.ranking(rig.pool)).priority == ["slow", "quick", "careless"]
