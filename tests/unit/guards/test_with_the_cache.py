"""Cached records and shared watermarks change nothing about what the guards do."""

import json
import random

import pytest

from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from tests.unit.engine.twins import Twins
from tests.unit.guards.matches import KICKOFF, mapper
from tests.unit.guards.test_match_days import garbled, true_states


@pytest.mark.parametrize("stamped", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_list_of_garbled_matches_gives_the_same_with_and_without_the_cache(seed, stamped):
    rng, twins = random.Random(seed), Twins()
    day, listed = {match_id: true_states(rng, match_id) for match_id in "pqrstu"}, {}
    for minute in range(0, 200, 2):
        for match_id, states in day.items():
            if match_id not in listed or rng.random() < 0.2:
                true = states[max(written for written in states if written <= minute)]
                listed[match_id] = rng.choice([true, garbled(rng, states, minute)])
        time = (int(KICKOFF.timestamp()) + 60 * minute) * 10**6
        content = json.dumps({"matches": list(listed.values())}).encode()
        arrival = Arrival(time, document_version(0, minute, 0))
        twins.send(mapper(stamped=stamped), content, None, arrival, crashes=rng.random() < 0.03)
    assert twins.reused > 1000
