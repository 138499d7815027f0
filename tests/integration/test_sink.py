"""The sink on its real servers, with a change log that the tests write record by record."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from matchwire.kafka import clients
from matchwire.kafka.topic_admin import TopicAdmin
from matchwire.kafka.topic_specs import TopicSpec
from matchwire.messages.change_records import change_messages
from matchwire.postgres import database
from matchwire.postgres.table_schema import migrate_tables
from matchwire.postgres.topic_reader import TopicReader
from matchwire.review import items
from matchwire.service import retry
from matchwire.service.settings import Settings
from matchwire_sink import loader, rebuild
from tests.system import eventually, new_database, unique
from tests.unit.cdc.games import FEED_TYPE, RULES, game
from tests.unit.rules.support import Feed, mapper_of

NO_LATE_GOALS = "ALTER TABLE feed.game_goals ADD CONSTRAINT sane CHECK (minute < 200)"
ANY_GOALS = "ALTER TABLE feed.game_goals DROP CONSTRAINT sane"


class Rig:
    def __init__(self, settings, pool, producer):
        self.settings, self.pool, self.producer = settings, pool, producer
        self.feed = Feed(mapper_of(RULES, FEED_TYPE))

    async def new_topic(self):
        self.topic = unique("changes")
        async with clients.admin(self.settings) as admin:
            await TopicAdmin(admin, self.settings).create([TopicSpec(self.topic, 1, {})])

    def transaction(self, id_, *minutes, **values):
        """Of a game that has a goal in each of these minutes."""
        goals = [{"id": f"goal{n}", "minute": at, "kind": "Shot"} for n, at in enumerate(minutes)]
        document = {"games": [game(id_, score=len(goals), goals=goals, **values)]}
        changes = self.feed.send(document).changes
        return change_messages(changes, self.feed.mapper.bundle, unique("d"), self.feed.offset)

    async def write(self, messages):
        """Returns the offset after them."""
        for one in messages:
            sent = await self.producer.send_and_wait(
                self.topic, one.value, one.key, headers=one.headers
            )
        return sent.offset + 1

    async def load(self, messages):
        await self.passes(await self.write(messages))

    async def passes(self, offset):
        async def look():
            return await self.pool.fetchval("SELECT next_offset FROM matchwire.position") == offset

        await eventually(look, f"the position {offset}")

    @asynccontextmanager
    async def sink(self):
        self.reader = TopicReader(self.settings, self.pool, "sink.game", self.topic)
        run = loader.Loader(self.pool, self.reader, "game").run
        task = asyncio.create_task(retry.isolate_sql_errors(run, "sink.game"))
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def games(self):
        """Each game's score, and the minutes of its goals."""
        rows = await self.pool.fetch("""
            SELECT id, score, array(
                SELECT minute FROM feed.game_goals WHERE game_id = game.id ORDER BY 1)
            FROM feed.game""")
        return {id_: (score, minutes) for id_, score, minutes in rows}

    async def decide(self, status, standing=False):
        async with database.transaction(self.pool) as connection:
            query = "SELECT id FROM matchwire.review_item WHERE status = 'open'"
            [(item_id,)] = await connection.fetch(query)
            await items.decide(connection, item_id, status, "editor", None, standing=standing)

        async def is_applied():
            query = "SELECT FROM matchwire.refused_change WHERE item_id = $1"
            return not await self.pool.fetch(query, item_id)

        await eventually(is_applied, "the decision")

    async def rebuild(self):
        async with clients.consumer(self.settings) as reader:
            return await rebuild.rebuild(self.pool, reader, self.topic, "game")


@pytest.fixture
async def rig(kafka, postgres, monkeypatch):
    monkeypatch.setattr(loader, "_DECISION_SECONDS", 0.1)
    monkeypatch.setattr(retry, "_RESTART_SECONDS", 0.1)
    settings = Settings(kafka=kafka, database_url=new_database(postgres), prefix=unique("mw"))
    async with database.pool(settings) as pool, clients.producer(settings) as producer:
        rig = Rig(settings, pool, producer)
        await rig.new_topic()
        async with pool.acquire() as connection:
            await database.migrate(connection)
            await migrate_tables(connection, rig.feed.mapper.root)
            await connection.execute(
                "INSERT INTO matchwire.feed_type (name, definition, partitions) "
                "VALUES ('game', $1, 1)",
                rig.feed.mapper.bundle.feed_type.as_written(),
            )
        yield rig


async def test_half_a_transaction_never_shows_through_a_restart_and_a_rebuild(rig):
    start = await rig.write(rig.transaction("a"))
    score, goal = rig.transaction("a", 10)
    await rig.write([score])
    async with rig.sink():
        await rig.passes(start)
        assert await rig.games() == {"a": (0, [])}
    await rig.rebuild()
    assert await rig.games() == {"a": (0, [])}
    async with rig.sink():
        await rig.load([goal])
    assert await rig.games() == {"a": (1, [10])}


async def test_it_waits_for_no_end_that_was_compacted_or_never_marked(rig):
    game_created, _goal_compacted = rig.transaction("a", 10)
    released = [
        one._replace(value=json.dumps(json.loads(one.value) | {"transaction": None}).encode())
        for one in rig.transaction("b", 20)
    ]
    async with rig.sink():
        await rig.load([game_created, *rig.transaction("a", 11), released[0]])
    assert await rig.games() == {"a": (1, [11]), "b": (1, [])}


async def test_a_refused_row_holds_its_root_alone_until_it_is_deleted_or_decided(rig):
    await rig.pool.execute(NO_LATE_GOALS)
    send = rig.transaction
    await rig.write([*send("a", 10), *send("a", 10, 999), *send("b", 5), *send("c", 998)])
    async with rig.sink():
        await rig.load(send("a", 10, 999, crowd=1))
        assert await rig.games() == {"a": (1, [10]), "b": (1, [5])}

        await rig.load(send("a", 10, crowd=2))
        assert await rig.pool.fetchval("SELECT crowd FROM feed.game WHERE id = 'a'") == 2
        await rig.decide("accepted")  # The constraint is still there.
        assert "c" not in await rig.games()
        await rig.pool.execute(ANY_GOALS)
        await rig.decide("accepted")
    assert await rig.games() == {"a": (1, [10]), "b": (1, [5]), "c": (1, [998])}


async def test_ignore_writes_the_rest_and_a_standing_one_holds_nothing(rig):
    await rig.pool.execute(NO_LATE_GOALS)
    async with rig.sink():
        await rig.load(rig.transaction("a", 10, 999))
        await rig.decide("ignored", standing=True)
        await rig.load(rig.transaction("b", 998, 20))
    assert await rig.games() == {"a": (2, [10]), "b": (2, [20])}
    assert not await rig.pool.fetch("TABLE matchwire.refused_change")


async def test_a_change_that_the_first_release_held_gives_way_to_its_deletion(rig):
    await rig.pool.execute(NO_LATE_GOALS)
    async with rig.sink():
        await rig.load(rig.transaction("a", 999))
    await rig.pool.execute("UPDATE matchwire.refused_change SET root = NULL, document_id = NULL")
    async with rig.sink():
        await rig.load(rig.transaction("a"))
        await rig.pool.execute(ANY_GOALS)
        await rig.decide("accepted")
    assert await rig.games() == {"a": (0, [])}


async def test_a_missing_column_is_logged_with_its_traceback_and_loses_nothing(rig, caplog):
    async def logged():
        return [record for record in caplog.records if record.name == retry.log.name]

    await rig.pool.execute("ALTER TABLE feed.game RENAME score TO lost")
    end = await rig.write(rig.transaction("a", 10))
    async with rig.sink():
        record, *_ = await eventually(logged)
        assert (record.levelname, record.exc_info[1].sqlstate) == ("ERROR", "42703")
        await rig.pool.execute("ALTER TABLE feed.game RENAME lost TO score")
        await rig.passes(end)
    assert await rig.games() == {"a": (1, [10])}
    assert not await rig.pool.fetch("TABLE matchwire.review_item")


async def test_a_rebuild_refuses_a_log_that_was_lost_though_the_sink_has_followed_it(rig):
    async with rig.sink():
        await rig.load([*rig.transaction("a", 10), *rig.transaction("b", 20)])
    await rig.new_topic()
    await rig.write(rig.transaction("c"))
    async with rig.sink():
        await rig.passes(1)
    with pytest.raises(rebuild.IncompleteLogError, match=r"lost 2 of the rows of feed\.game$"):
        await rig.rebuild()
    assert await rig.games() == {"a": (1, [10]), "b": (1, [20]), "c": (0, [])}
