import pytest

from matchwire.packs import pack
from matchwire.rules.key_changes import key_changes
from tests.unit.cdc.games import FEED_TYPE, RULES
from tests.unit.rules.support import mapper_of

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
