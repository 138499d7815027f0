import pytest

from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.rebuild import clear_tables, key_changes
from matchwire.packs import pack
from tests.unit.cdc.games import FEED_TYPE, RULES, games, started
from tests.unit.rules.support import NOON, changes, mapper_of

BUILT = RULES.replace("{id: id, minute", "{id: {key: [$record.kind, $state]}, minute")


def changed(old, new):
    return key_changes(mapper_of(old, FEED_TYPE).bundle, mapper_of(new, FEED_TYPE).bundle)


@pytest.mark.parametrize(
    ("old", "new", "tables"),
    [
        ("id: id\n", "id: ref\n", ["game"]),
        ("$state]}", "minute]}", ["game_goals"]),
        ("{state: state}", "{state: phase}", ["game_goals"]),
        ("{from: kind,", "{from: type,", ["game_goals"]),
        ("{Shot: shot}", "{Shot: other}", ["game_goals"]),
        ("{Shot: shot}", "{Shot: shot, Header: other}", []),
        ("id: id\n", "id: {from: id, note: Stable}\n", []),
        ("crowd: crowd", "crowd: gate", []),
        ("1: live", "1: finished", []),
        ("name: live", "name: renamed", []),
        ("checks:", "renamed: {'$.games[*].id': '$.games[*].ref'}\nchecks:", []),
        ("lookups:", "  - {name: more, format: xml, fields: {id: a.b}}\nlookups:", []),
    ],
)
def test_which_edits_change_a_key(old, new, tables):
    assert old in BUILT
    assert changed(BUILT, BUILT.replace(old, new)) == tables


def test_a_key_that_changes_with_its_layouts_name_is_found():
    new = RULES.replace("name: live", "name: renamed").replace("id: id\n", "id: ref\n")
    assert changed(RULES, new) == ["game"]


def test_a_feed_type_that_gets_its_first_key_has_nothing_to_rebuild():
    unkeyed = mapper_of(RULES, FEED_TYPE.replace("key: [id]\nfields", "fields"))
    assert key_changes(unkeyed.bundle, mapper_of(RULES, FEED_TYPE).bundle) == []


def test_a_real_packs_keys_can_be_traced():
    bundle = pack("api-football", "match")
    assert key_changes(bundle, bundle) == []


def clear(feed, tables):
    feed.offset += 1
    arrival = Arrival(NOON + 10**9, document_version(0, feed.offset, 1))
    return clear_tables(feed.mapper, tables, feed.state, arrival)


@pytest.mark.parametrize(
    ("table", "keys"), [("game", [("g", "a"), ("g",)]), ("game_goals", [("g", "a")])]
)
def test_cleared_tables_take_old_documents_again(table, keys):
    feed = started()
    feed.send(games(), at=50)
    assert changes(clear(feed, [table])) == [("d", *key) for key in keys]
    feed.restart()
    assert changes(feed.send(games(), at=1)) == [("c", *key) for key in reversed(keys)]


def test_a_clearing_that_is_repeated_after_a_crash_spares_what_came_since():
    feed = started()
    clear(feed, ["game"])
    feed.send(games())
    feed.offset = 1
    assert changes(clear(feed, ["game"])) == []
