"""Acts on what people have decided about the service's review items."""

from asyncpg import Record

from matchwire.golden import overrides, rulings
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog, questions
from matchwire_conciliate.overrides import batch
from matchwire_conciliate.questions import SQL


async def act_on_decisions(connection: Connection) -> None:
    for item in await connection.fetch(SQL["decided"]):
        is_accepted, answer = item["status"] == "accepted", None
        if item["cause"] == questions.LINK:
            await _rule_on_link(connection, item, is_accepted=is_accepted)
        elif item["cause"] == questions.OVERRIDE:
            await _rule_on_override(connection, item, is_accepted=is_accepted)
        elif is_accepted:
            await connection.execute(backlog.SQL["retry"], item["feed_type"], item["a"])
        if item["cause"] == questions.SCORE and is_accepted:
            answer = (item["decision"] or item["evidence"]["proposed"]).strip().lower()
        if item["cause"] == questions.SCORE and answer in (None, *item["evidence"]["scores"]):
            await connection.execute(SQL["answer"], item["signature"], answer)
        else:
            # A score is asked about again if the typed value was none of its providers.
            await connection.execute(SQL["forget"], item["signature"])


async def _rule_on_link(connection: Connection, item: Record, *, is_accepted: bool) -> None:
    kind, a, b = item["kind"], item["a"], item["b"]
    ids = {await connection.fetchval(SQL["golden_id"], kind, name) for name in (a, b)} - {None}
    if is_accepted and len(ids) == 2:
        await rulings.merge(connection, kind, *sorted(ids, key=int))
    else:
        await rulings.rule(connection, kind, [a], [b], is_same=is_accepted)


async def _rule_on_override(connection: Connection, item: Record, *, is_accepted: bool) -> None:
    override_id = item["evidence"]["override_id"]
    if is_accepted:
        await overrides.end(connection, override_id, item["decided_by"])
    else:
        await connection.execute(batch.SQL["confirm"], override_id, item["evidence"]["provided"])
