"""The documents in review that an erasure takes with it."""

import asyncio

from matchwire.messages.envelope import decode_envelope
from matchwire.postgres.database import Connection, Pool, queries
from matchwire.review import holds, items
from matchwire.rules.records import Key
from matchwire_api.feeds import feeds
from matchwire_api.rules import bundles

SQL = queries(__package__, "held.sql")


async def only_about(db: Connection | Pool, provider: str, feed_type: str, key: Key) -> list[str]:
    """The hashes of those with no other root. A list must stay, for the sake of its others."""
    mapper = await bundles.published(db, await feeds.get(db, provider, feed_type))
    found = []
    for digest, envelope in await db.fetch(SQL["documents"], provider, feed_type):
        content = await db.fetchval(SQL["content"], digest) or b""
        meta = decode_envelope(envelope).meta if envelope else {}
        roots = (await asyncio.to_thread(mapper.map, content, meta)).roots
        if {record.key for record in roots.records} == {key} and not roots.unidentified:
            found.append(digest)
    return found


async def drop_root(connection: Connection, feed: feeds.Feed, key: Key) -> None:
    name = feed.provider, feed.feed_type
    await drop(connection, *name, await only_about(connection, *name, key))


async def drop(
    connection: Connection, provider: str, feed_type: str, hashes: list[str] | None
) -> None:
    """With the review items that hold nothing else. None drops all of the feed's."""
    await items.lock(connection)
    chosen = provider, feed_type, hashes
    documents = [each for (each,) in await connection.fetch(SQL["drop_holds"], *chosen)]
    samples = [each for (each,) in await connection.fetch(SQL["drop_items"], *chosen)]
    await connection.execute(SQL["drop_samples"], *chosen)
    await holds.release(connection, documents)
    await connection.execute(holds.SQL["release_bytes"], [*samples, *(hashes or ())])
