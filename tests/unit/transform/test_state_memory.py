"""The memory that the state counts is the memory that it takes."""

import gc
import json
import tracemalloc

import pytest

from benchmarks.engine import Engine
from matchwire.engine import cache_table
from matchwire_transform import state
from tests.made_up import RULES, game
from tests.unit.engine.test_budgets import mapper_of

LIMIT = 2_000_000


@pytest.fixture
def no_garbage_collection():
    """As in the services, where what has lived for a while is looked at very rarely."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("no_garbage_collection")
def test_a_backfill_stays_within_the_limit_as_its_lists_leave_the_cache(tmp_path, monkeypatch):
    gc.collect()
    monkeypatch.setattr(state, "bytes_in_memory", LIMIT)
    monkeypatch.setattr(cache_table, "MAX_BYTES", LIMIT // 10)
    engine = Engine(mapper_of(RULES.replace("when: $.id", "each: $.games[*]")), tmp_path)
    incidents = [(number, "Y", number) for number in range(10)]

    def store(page):
        games = [game(10 * page + number, incidents) for number in range(10)]
        return engine.process_and_store(json.dumps({"games": games}).encode())

    store(0)
    tracemalloc.start()
    try:
        assert {len(store(page).changes) for page in range(1, 40)} == {110}
        taken, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert LIMIT / 2 < taken < LIMIT
