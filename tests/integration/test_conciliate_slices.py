"""A live change is composed in slices, with the result of composing the whole match."""

from random import Random

import pytest

from matchwire.golden import rulings
from matchwire_conciliate import slices, survivorship, worker
from matchwire_conciliate.sports.match_resolver import MatchResolver
from tests.conciliation import goal, let_time_pass, live

PLAYERS = [("Alder", "Ash"), ("Alder", "Birch"), ("Corve", "Cedar"), ("Corve", "Dale")]
NAMES = [f"figure_{number}" for number in range(10)]
LINEUPS = [{"team_id": team, "player_id": name, "player_name": name} for team, name in PLAYERS]
FIGURES = "SELECT name, sum(value) FROM golden.match_player_statistics GROUP BY 1 ORDER BY 1"


def snapshot(figures, minute, goals=0, **fields):
    rows = [
        {"team_id": team, "player_id": player, "name": name, "value": value}
        for (team, player, name), value in figures.items()
    ]
    events = [goal(n, 3 + 9 * n, "Ash", player_id="Ash") for n in range(goals)]
    parts = {"lineups": LINEUPS, "player_statistics": rows, "events": events}
    return live(goals, 0, minute=minute, **parts | fields)


def all_figures(value):
    return {(*player, name): value for player in PLAYERS for name in NAMES}


async def start(harness):
    for minute in (1, 2):
        for provider, value in (("a", 1), ("b", 100)):
            await harness.send(provider, snapshot(all_figures(value), minute))
    await harness.transactions()


@pytest.fixture
def composed_rows(monkeypatch):
    """The tables of the items that survivorship merges."""
    tables, merge = [], survivorship._by_priority
    monkeypatch.setattr(
        survivorship,
        "_by_priority",
        lambda table, *rest: tables.append(table.name) or merge(table, *rest),
    )
    return tables


async def test_a_changed_figure_costs_only_its_slice(harness, composed_rows):
    await start(harness)
    composed_rows.clear()
    await harness.store("a", snapshot(all_figures(1) | {("Alder", "Ash", "figure_3"): 7}, 3))
    await harness.rig.worker.process_batch()
    assert not await harness.rig.worker.process_batch(), "the warehouse has nothing to do"
    assert composed_rows == ["match_player_statistics"] * len(PLAYERS)
    [changes] = await harness.transactions()
    assert [(each["source"]["table"], each["changed"]) for each in changes] == [
        ("match", ["minute"]),
        ("match_player_statistics", ["value"]),
    ]
    assert await harness.rows(FIGURES) == [(n, 10 if n == "figure_3" else 4) for n in NAMES]
    assert await harness.rows("SELECT count(*) FROM golden.match_lineups") == [(4,)]


async def test_unchanged_slices_follow_when_their_provider_falls_silent(harness):
    await harness.prefer(priority=["a", "b"])
    await start(harness)
    await let_time_pass(harness.db, 3600)
    await harness.send("b", snapshot(all_figures(100), 60))
    assert await harness.rows(FIGURES) == [(name, 400) for name in NAMES]


async def test_a_document_that_is_stored_while_the_slices_are_found_shows_whole(
    harness, monkeypatch
):
    await start(harness)
    read_slices = slices.read_slices

    async def overtaken(*arguments):
        monkeypatch.undo()
        found = await read_slices(*arguments)
        await harness.store("a", snapshot(all_figures(2), 4))
        return found

    monkeypatch.setattr(slices, "read_slices", overtaken)
    await harness.store("a", snapshot(all_figures(1), 3))
    await harness.rig.worker.process_batch()
    assert await harness.rows("SELECT minute FROM golden.match") == [(4,)]
    assert await harness.rows(FIGURES) == [(name, 8) for name in NAMES]


async def test_a_member_that_is_deleted_before_the_second_read_leaves_no_partial_tree(
    harness, monkeypatch
):
    await start(harness)
    read_trees = slices.read_trees
    documents = [snapshot(all_figures(1), 4), snapshot({}, 5, deleted=True)]

    async def overtaken(*arguments):
        await harness.store("a", documents.pop(0))
        return await read_trees(*arguments)

    monkeypatch.setattr(slices, "read_trees", overtaken)
    await harness.store("a", snapshot(all_figures(1), 3))
    await harness.rig.worker.process_batch()
    assert await harness.rows("SELECT minute FROM golden.match") == [(2,)]
    assert await harness.rows(FIGURES) == [(name, 400) for name in NAMES]


async def test_a_stale_match_costs_nothing_while_it_stays_silent(harness):
    await start(harness)
    await let_time_pass(harness.db, 3600)
    await harness.settle()
    assert await harness.rows("SELECT is_stale FROM golden.match") == [(True,)]
    await let_time_pass(harness.db, 86_400)
    assert not await harness.rig.worker.process_batch()


async def test_a_goal_reaches_the_golden_match_before_the_warehouse(harness, monkeypatch):
    await start(harness)
    monkeypatch.setattr(MatchResolver, "resolve_matches", None)
    monkeypatch.setattr(worker.BacklogWorker, "_process_alone", None)
    await harness.store("a", snapshot(all_figures(1), 4, goals=1))
    scores = (
        "SELECT own.home_score, fact.home_score FROM golden.match own, warehouse.fact_match fact"
    )
    await harness.rig.worker.process_batch()
    assert await harness.rows(scores) == [(1, 0)]
    await harness.settle()
    assert await harness.rows(scores) == [(1, 1)]
    assert await harness.rows("SELECT minute FROM warehouse.fact_event") == [(3,)]


@pytest.mark.parametrize("seed", range(3))
async def test_composing_whole_matches_afterwards_changes_nothing(harness, seed):
    random, goals = Random(seed), 0
    figures = {"a": all_figures(1), "b": all_figures(100)}
    await start(harness)
    for minute in range(3, 33):
        goals += random.random() < 0.1
        for provider in random.sample(sorted(figures), random.choice((1, 2))):
            for _ in range(random.randrange(4)):
                player = random.choice([*PLAYERS * 8, ("Corve", "Elm")])
                key = (*player, random.choice([*NAMES[:3], "rare", "rarer"]))
                if random.random() < 0.1:
                    figures[provider].pop(key, None)
                else:
                    figures[provider][key] = random.choice((None, minute, minute + 1))
            shots = [{"team_id": "Alder", "name": "shots", "value": minute // 4}]
            await harness.store(
                provider, snapshot(figures[provider], minute, goals, statistics=shots)
            )
        await harness.settle()
        if minute % 10 == 2:
            assert await harness.transactions()
            await harness.rule(rulings.recompose_all, "match")
            assert await harness.transactions() == []
