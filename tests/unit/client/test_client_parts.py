"""The client's models, its grouping into transactions, and its documents."""

import json

import pytest
from httpx_sse import ServerSentEvent

from matchwire.definitions import parse
from matchwire.feedtypes import FeedType, built_in_feed_types, root_table
from matchwire_client import ChangeRecord, MatchwireClient, models
from matchwire_client.document import MatchDocument, table_layouts
from matchwire_client.stream import read_transactions

TABLES = {t.name: t for kind in built_in_feed_types().values() for t in root_table(kind).walk()}
EXAMPLES = {
    "text": "7",
    "integer": 7,
    "decimal": "1.5",
    "boolean": True,
    "date": "2030-03-02",
    "timestamp": "2030-03-02T15:00:00Z",
}
CRICKET = {
    "name": "game",
    "key": ["match_id"],
    "fields": {"match_id": {}},
    "collections": {
        "innings": {
            "key": ["n"],
            "fields": {"n": {"type": "integer"}, "runs": {"type": "integer"}},
            "collections": {"overs": {"key": ["n"], "fields": {"n": {"type": "integer"}}}},
        }
    },
}


@pytest.mark.parametrize(
    ("model", "table", "more"),
    [
        (models.Match, "match", {"is_stale"}),
        (models.MatchEvent, "match_events", set()),
        (models.LineupEntry, "match_lineups", set()),
        (models.Statistic, "match_statistics", set()),
        (models.PlayerStatistic, "match_player_statistics", set()),
        (models.Price, "odds_prices", set()),
        (models.StandingsRow, "competition_standings", set()),
    ],
)
def test_a_models_fields_are_its_feed_types(model, table, more):
    fields = TABLES[table].definition.fields
    assert model.model_fields.keys() - fields.keys() == more
    row = {name: EXAMPLES[field.type] for name, field in fields.items()}
    assert model.model_validate(row).model_dump(mode="json", exclude=more) == row


@pytest.mark.parametrize(
    "feed_type", [k for k in built_in_feed_types().values() if k.notifications]
)
def test_every_sports_match_can_be_read(feed_type):
    def example(record):
        row = {name: EXAMPLES[field.type] for name, field in record.fields.items()}
        return row | {name: [example(each)] for name, each in record.collections.items()}

    whole = example(feed_type) | {"feed_type": feed_type.name, "position": "1"}
    assert models.WholeMatch.model_validate(whole).match_id == "7"


def test_a_missing_setting_is_named(monkeypatch):
    monkeypatch.delenv("MATCHWIRE_API_KEY", raising=False)
    with pytest.raises(ValueError, match="set MATCHWIRE_API_KEY"):
        MatchwireClient("http://127.0.0.1")
    with pytest.raises(ValueError, match="must start with http"):
        MatchwireClient("127.0.0.1:8000", "key")


def change(version, table="game", before=None, after=None, transaction=None, last=False):
    source = {"provider": "golden", "feed_type": "game", "table": table, "version": str(version)}
    op = "u" if before and after else "d" if before else "c"
    value = {"op": op, "before": before, "after": after, "changed": [], "ts_ms": 0}
    mark = transaction and {"id": transaction, "total_order": 1, "last": last}
    return value | {"source": source, "transaction": mark}


async def test_a_stream_resumes_only_between_transactions():
    async def events():
        marks = [("a", False), ("a", True), ("b", False), (None, False), ("c", False)]
        for n, (transaction, last) in enumerate(marks):
            data = json.dumps(change(n, transaction=transaction, last=last))
            yield ServerSentEvent("change", data, str(n))

    found = [
        (event_id, [each.source.version for each in changes])
        async for event_id, changes in read_transactions(events())
    ]
    # Compaction has removed the end of b, and the connection was lost within c.
    assert found == [("1", ["0", "1"]), ("2", ["2"]), ("3", ["3"])]


def test_changes_reach_nested_collections_and_leave_earlier_matches_alone():
    tables = table_layouts(CRICKET)
    for table in root_table(parse(FeedType, CRICKET)).walk():
        assert tables[table.name].key_columns == table.key
    root = {"golden_id": "7", "match_id": "7"}
    document = MatchDocument({"feed_type": "game", "position": "0"})

    def apply(*arguments, **options):
        document.apply(ChangeRecord.model_validate(change(*arguments, **options)), tables)
        return document.match()

    apply(1, after=root)
    apply(2, "game_innings", after=root | {"n": 2, "runs": 0})
    earlier = apply(3, "game_innings", after=root | {"n": 1, "runs": 0})
    apply(4, "game_innings_overs", after=root | {"innings_n": 2, "n": 1})
    apply(5, "game_innings", root | {"n": 2, "runs": 0}, root | {"n": 2, "runs": 6})
    now = apply(2, "game_innings", after=root | {"n": 2, "runs": 0})
    first = {"n": 1, "runs": 0, "overs": []}
    assert now.innings == [first, {"n": 2, "runs": 6, "overs": [{"n": 1}]}]
    assert earlier.innings == [first, {"n": 2, "runs": 0, "overs": []}]
    assert apply(6, before=root) is None
