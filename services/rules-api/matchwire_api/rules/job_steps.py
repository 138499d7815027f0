"""The steps of the two kinds of job. Each sends a few records to the raw topic."""

import asyncio
import time
from typing import Any

from aiokafka import TopicPartition
from asyncpg import Record

from matchwire.engine.rerun import encode_key_moves
from matchwire.messages.envelope import Envelope, RerunStep, decode_envelope
from matchwire.messages.raw_records import send_document
from matchwire.postgres import database
from matchwire.review import holds, items
from matchwire_api.common.context import Context
from matchwire_api.feeds import feeds, retained
from matchwire_api.feeds.jobs import SQL
from matchwire_api.rules import bundles

_DOCUMENTS_PER_STEP = 25


class JobStep:
    """It is recorded after Kafka has its records. If it is taken twice, they apply once."""

    def __init__(self, context: Context, connection: database.Connection, job: Record) -> None:
        self._context, self._connection, self._job = context, connection, job
        self._deliveries: list[asyncio.Future[Any]] = []

    async def take(self) -> None:
        job = self._job
        if job["sent"] - job["done"] > _DOCUMENTS_PER_STEP:
            return
        if job["kind"] == "replay":
            await self._replay()
        elif job["phase"] == "start":
            await self._send_to_all("start", "start")
            await self._enter("keys" if job["clear"] else "documents")
        elif job["phase"] == "commit":
            await self._commit()
        # All that follows the start gets the new rules, so what lies before it is to be re-run.
        elif starts := await self._outcomes_of("start"):
            await self._rerun(end=max(start["id"] for start in starts))

    async def _replay(self) -> None:
        job, connection = self._job, self._connection
        rows = await connection.fetch(SQL["next_replays"], job["id"], _DOCUMENTS_PER_STEP)
        accepted = await holds.overruled_by(connection, job["id"])
        for row in rows:
            envelope = decode_envelope(row["envelope"])
            envelope.accepted = sorted({*envelope.accepted, *accepted})
            envelope.deletion_confirmed |= row["deletion_confirmed"]
            content = await connection.fetchval(SQL["held_bytes"], row["hash"])
            await self._send(envelope, None, row["raw_partition"], content)
        await asyncio.gather(*self._deliveries)
        # Before the job's row, as the journal locks them.
        await items.lock(connection)
        await connection.execute(SQL["replays_sent"], job["id"], [r["document_id"] for r in rows])
        await connection.execute(SQL["advance"], job["id"], len(rows), 0, 0)
        await connection.execute(SQL["finish"], job["id"])

    async def _rerun(self, end: int) -> None:
        job, connection = self._job, self._connection
        rows = await connection.fetch(SQL["next_retained"], job["id"], end, _DOCUMENTS_PER_STEP)
        fetched = await retained.fetch(self._context, job["feed_type"], rows)
        documents = list(filter(None, fetched))
        if job["phase"] == "keys":
            await self._send_key_moves(documents)
        else:
            for one in documents:
                await self._send(one.envelope, "document", one.partition, one.content)
        await asyncio.gather(*self._deliveries)
        if not job["position"]:
            await connection.execute(SQL["count_retained"], job["id"], end)
        if rows:
            counts = (0, 0) if job["phase"] == "keys" else (len(documents), fetched.count(None))
            position = rows[len(fetched) - 1]["id"]
            await connection.execute(SQL["advance"], job["id"], *counts, position)
        else:
            await self._enter("documents" if job["phase"] == "keys" else "commit")
        if not documents:
            asyncio.get_running_loop().call_later(0.01, self._context.jobs_changed.send)

    async def _send_key_moves(self, documents: list[retained.RetainedDocument]) -> None:
        job, connection = self._job, self._connection
        feed = await feeds.get(connection, job["provider"], job["feed_type"])
        old = await bundles.published(connection, feed, job["rules_version"] - 1)
        new = await bundles.published(connection, feed, job["rules_version"])
        for one in documents:
            name, meta = one.envelope.document_id, one.envelope.meta
            moves = await asyncio.to_thread(
                encode_key_moves, old, new, job["clear"], name, one.content, meta
            )
            await self._send(self._envelope(f"keys-{name}"), "keys", one.partition, moves)

    async def _commit(self) -> None:
        """In rounds, which `position` counts. The last shows that no crash came between."""
        job, connection = self._job, self._connection
        outcomes = await self._outcomes_of(f"commit{job['position']}")
        statuses = {outcome["status"] for outcome in outcomes}
        if "late" in statuses:
            await connection.execute(SQL["restart"], job["id"])
        elif statuses == {"unchanged"}:
            await connection.execute(SQL["finish_rerun"], job["id"])
        elif statuses or not job["position"]:
            await self._send_to_all("commit", f"commit{job['position'] + 1}")
            await connection.execute(SQL["advance"], job["id"], 0, 0, job["position"] + 1)

    async def _enter(self, phase: str) -> None:
        await self._connection.execute(SQL["enter_phase"], self._job["id"], phase)

    async def _outcomes_of(self, name: str) -> list[Record]:
        """Of what `_send_to_all` sent under this name. Empty until every partition has answered."""
        ids = [self._envelope(f"{name}-{at}").document_id for at in self._job["partitions"]]
        outcomes = await self._connection.fetch(SQL["outcomes"], ids)
        return outcomes if len(outcomes) == len(ids) else []

    async def _send_to_all(self, step: RerunStep, name: str) -> None:
        for partition in self._job["partitions"]:
            await self._send(self._envelope(f"{name}-{partition}"), step, partition, b"")
        await asyncio.gather(*self._deliveries)

    def _envelope(self, name: str) -> Envelope:
        job, now = self._job, time.time_ns() // 1000
        return Envelope(
            provider=job["provider"], document_id=f"{job['attempt']}-{name}", arrival=now
        )

    async def _send(
        self, envelope: Envelope, step: RerunStep | None, partition: int, content: bytes
    ) -> None:
        job, envelope.step = self._job, step
        envelope.attempt, envelope.rules_version = job["attempt"], job["rules_version"]
        at = TopicPartition(self._context.topics.raw(job["feed_type"]), partition)
        self._deliveries.append(await send_document(self._context.producer, at, envelope, content))
