"""Carries jobs out, a few documents at a time, so that live ones never wait long behind them."""

import asyncio
import time
from typing import Any

from aiokafka import TopicPartition
from asyncpg import Record

from matchwire.messages.envelope import Envelope, decode_envelope
from matchwire.messages.raw_records import send_document
from matchwire.postgres import database
from matchwire.review import items
from matchwire_api.common.context import Context
from matchwire_api.feeds import retained
from matchwire_api.feeds.jobs import SQL

_STEP = 25


async def advance_jobs(context: Context) -> float:
    """Takes the next step of each unfinished job that no other replica is working on."""
    unfinished = await context.pool.fetch(SQL["unfinished"])
    for (job_id,) in unfinished:
        async with database.transaction(context.pool) as connection:
            if await connection.fetchval(SQL["claim"], job_id):
                [job] = await connection.fetch(SQL["job_with_partitions"], job_id)
                await _JobStep(context, connection, job).take()
    return 0.25 if unfinished else 1


class _JobStep:
    """It is recorded after Kafka has its documents. If it is taken twice, they apply once."""

    def __init__(self, context: Context, connection: database.Connection, job: Record) -> None:
        self._context, self._connection, self._job = context, connection, job
        self._deliveries: list[asyncio.Future[Any]] = []

    async def take(self) -> None:
        job = self._job
        if job["sent"] - job["done"] > _STEP:
            return
        if job["kind"] == "replay":
            await self._replay()
        elif not job["marks_sent"]:
            await self._mark()
        else:
            await self._rerun()

    async def _replay(self) -> None:
        rows = await self._connection.fetch(SQL["next_replays"], self._job["id"], _STEP)
        for row in rows:
            envelope = decode_envelope(row["envelope"])
            envelope.deletion_confirmed |= row["deletion_confirmed"]
            content = await self._connection.fetchval(SQL["held_bytes"], row["hash"])
            await self._send(envelope, row["raw_partition"], content)
        await asyncio.gather(*self._deliveries)
        # Before the job's row, as the journal locks them.
        await items.lock(self._connection)
        sent = [row["document_id"] for row in rows]
        await self._connection.execute(SQL["replays_sent"], self._job["id"], sent)
        await self._advance(len(rows), 0, 0)

    async def _mark(self) -> None:
        """All that follows a mark gets the new rules, so what lies before it is to be re-run."""
        job = self._job
        for partition in job["partitions"]:
            mark = Envelope(
                provider=job["provider"],
                document_id=f"{job['attempt']}-{partition}",
                arrival=time.time_ns() // 1000,
                clear=job["clear"],
            )
            await self._send(mark, partition, b"")
        await asyncio.gather(*self._deliveries)
        await self._connection.execute(SQL["marks_sent"], job["id"])

    async def _rerun(self) -> None:
        job, connection = self._job, self._connection
        [(marks, end)] = await connection.fetch(SQL["marks"], job["attempt"])
        if marks < len(job["partitions"]):
            return
        feed = job["provider"], job["feed_type"]
        rows = await connection.fetch(SQL["next_retained"], *feed, job["position"], end, _STEP)
        documents = await retained.fetch(self._context, job["feed_type"], rows)
        for document in filter(None, documents):
            await self._send(document.envelope, document.partition, document.content)
        await asyncio.gather(*self._deliveries)
        if not job["position"]:
            await connection.execute(SQL["count_retained"], job["id"], end)
        if rows:
            position = rows[len(documents) - 1]["id"]
            await self._advance(len(self._deliveries), documents.count(None), position)
        else:
            # Outcomes that were dropped meanwhile count as expired.
            await self._advance(0, max(0, job["total"] - job["sent"] - job["expired"]), end)
        if rows and not self._deliveries:
            asyncio.get_running_loop().call_later(0.01, self._context.jobs_changed.send)

    async def _advance(self, sent: int, expired: int, position: int) -> None:
        await self._connection.execute(SQL["advance"], self._job["id"], sent, expired, position)
        await self._connection.execute(SQL["finish"], self._job["id"])

    async def _send(self, envelope: Envelope, partition: int, content: bytes) -> None:
        job = self._job
        envelope.attempt, envelope.rules_version = job["attempt"], job["rules_version"]
        at = TopicPartition(self._context.topics.raw(job["feed_type"]), partition)
        self._deliveries.append(await send_document(self._context.producer, at, envelope, content))
