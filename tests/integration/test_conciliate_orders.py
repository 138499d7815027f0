"""The league comes out the same in whichever order its providers arrive."""

from itertools import permutations

import pytest

from tests.conciliation import LEAGUE, SERVICES, check_the_league, load_the_league
from tests.system import running_system, user_of


@pytest.mark.chaos
@pytest.mark.parametrize("order", list(permutations(LEAGUE)), ids=" ".join)
async def test_every_order_of_providers(kafka, postgres, tmp_path, order):
    with running_system(kafka, postgres, tmp_path, SERVICES) as stack:
        async with user_of(stack) as user:
            await load_the_league(user, order)
            await check_the_league(user)
            assert await user.db.fetchval("SELECT count(*) FROM golden.match") == 380
            assert await user.db.fetchval("SELECT count(*) FROM warehouse.dim_team") == 20
