"""The same hops with no work on them: HTTP, Kafka, a consumer, Kafka, a consumer, PostgreSQL.

It never reads a document. Only the URL's match id and minute travel beyond the first topic.
"""

import asyncio
import sys

import asyncpg
import cramjam
import uvloop
from aiohttp import web
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

hop, kafka, prefix, address = sys.argv[1:]
_UPSERT = """
    INSERT INTO relayed VALUES ($1, $2)
    ON CONFLICT (match_id) DO UPDATE SET minute = excluded.minute"""


def producer(**options: object) -> AIOKafkaProducer:
    return AIOKafkaProducer(bootstrap_servers=kafka, enable_idempotence=True, **options)


def consumer(topic: str) -> AIOKafkaConsumer:
    return AIOKafkaConsumer(topic, bootstrap_servers=kafka, auto_offset_reset="earliest")


async def receive() -> None:
    async def push(request: web.Request) -> web.Response:
        key = request.query["mark"].encode()
        packed = bytes(cramjam.zstd.compress(await request.read(), level=3))
        await out.send_and_wait(f"{prefix}.first", packed, key)
        return web.Response(status=202)

    async with producer(max_batch_size=2**19) as out:
        app = web.Application()
        app.router.add_post("/", push)
        await (runner := web.AppRunner(app, access_log=None)).setup()
        await web.TCPSite(runner, "127.0.0.1", int(address)).start()
        print("ready", flush=True)
        await asyncio.Event().wait()


async def forward() -> None:
    async with consumer(f"{prefix}.first") as records, producer() as out:
        print("ready", flush=True)
        async for record in records:
            await out.send(f"{prefix}.second", record.key)


async def store() -> None:
    connection = await asyncpg.connect(address)
    async with consumer(f"{prefix}.second") as records:
        print("ready", flush=True)
        while True:
            for batch in (await records.getmany(timeout_ms=1000)).values():
                marks = (record.value.decode().split(":") for record in batch)
                await connection.executemany(_UPSERT, [(id_, int(at)) for id_, at in marks])


uvloop.run({"receive": receive, "forward": forward, "store": store}[hop]())
