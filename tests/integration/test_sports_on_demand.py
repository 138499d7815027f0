"""A built-in sport has no tables or workers until it is used."""

from importlib.resources import files

from tests.conciliation import command
from tests.system import eventually

SAMPLES = files("matchwire.packs")


async def has_table(user, name):
    return await user.db.fetchval("SELECT to_regclass($1) IS NOT NULL", f"feed.{name}")


def sample(provider, feed_type):
    found = (SAMPLES / provider / "samples").iterdir()
    return min((each for each in found if each.name.startswith(feed_type)), key=str).read_bytes()


async def test_a_push_starts_a_sport(gold):
    assert not await has_table(gold, "golf")
    await gold.push("espn", sample("espn", "golf"), "golf")
    assert await eventually(lambda: gold.rows("feed.golf_competitors", "espn"))


async def test_a_record_on_a_packs_topic_starts_a_sport(gold):
    assert not await has_table(gold, "cricket")
    await gold.produce(f"{gold.prefix}.in.cricsheet.cricket", sample("cricsheet", "cricket"))
    await eventually(lambda: has_table(gold, "cricket"))
    assert await eventually(lambda: gold.rows("feed.cricket", "cricsheet"))


async def test_a_feed_type_of_ones_own_takes_an_unused_name(gold, tmp_path):
    own = "name: tennis\nkey: [court]\nfields: {court: {}, booked_by: {}}\n"
    (tmp_path / "tennis.yaml").write_text(own)
    assert (
        await command(gold, "feed-types", "import", "tennis.yaml", folder=tmp_path)
    ).exit_code == 0
    rules = {
        "layouts": [
            {"name": "main", "format": "json", "fields": {"court": "n", "booked_by": "who"}}
        ]
    }
    provider = await gold.provider(rules, "tennis")
    await gold.push(provider, {"n": 4, "who": "Ivo Marr"}, "tennis")
    [row] = await eventually(lambda: gold.rows("feed.tennis", provider))
    assert (row["court"], row["booked_by"]) == ("4", "Ivo Marr")
