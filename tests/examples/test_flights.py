"""examples/flights does what its README says."""

import re
from datetime import date
from pathlib import Path

from tests.conciliation import caught_up, command, follow_readme, tuples

README = Path(__file__).parents[2] / "examples" / "flights" / "README.md"


async def test_two_sources_make_one_star(gold):
    async for _ in follow_readme(gold, "flights"):
        pass
    star = re.search("```sql\n(.*?)```", README.read_text(), re.S)[1]
    assert await tuples(gold.db, star) == [
        (date(2025, 6, 2), "QW101", "CS-QWA", 168, "Madrid", "Spain", 147, 5),
        (date(2025, 6, 2), "QW205", "CS-QWB", 118, "Porto", "Portugal", 97, 0),
        (date(2025, 6, 4), "QW880", "CS-QWA", 168, "Praia", None, 160, 35),
        (date(2025, 6, 9), "QW101", "CS-QWA", 180, "Madrid", "Spain", 171, 20),
        (date(2025, 6, 9), "QW310", "CS-QWB", 118, "Paris", "France", 110, 0),
    ]
    planes = (
        "SELECT registration, seats, is_current FROM warehouse.dim_plane ORDER BY 1, valid_from"
    )
    assert await tuples(gold.db, planes) == [
        ("CS-QWA", 168, False),
        ("CS-QWA", 180, True),
        ("CS-QWB", 118, True),
    ]

    [item] = await gold.review("gate-desk")
    assert "CPV" in item["message"]
    accepted = await command(gold, "review", "accept", item["id"], "--value", "Cape Verde")
    assert accepted.exit_code == 0, accepted.output
    await caught_up(gold)
    assert await tuples(gold.db, "SELECT code, country FROM warehouse.dim_location ORDER BY 1") == [
        ("LIS", "Portugal"),
        ("MAD", "Spain"),
        ("OPO", "Portugal"),
        ("ORY", "France"),
        ("RAI", "Cape Verde"),
    ]
