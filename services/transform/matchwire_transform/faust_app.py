"""The Faust app of a feed type. Only this module uses Faust's internals."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Protocol

import faust
from faust.auth import OAuthCredentials
from faust.contrib.asgi import faust_app_running
from faust.transport.drivers import aiokafka as driver
from faust.types import TP

from matchwire.kafka.security import connection_options
from matchwire.kafka.topics import Topics
from matchwire.service.runner import exit_process
from matchwire.service.settings import Settings

# Faust counts its buffers in documents, and one can have 16 MiB.
_PREFETCHED_DOCUMENTS = 8


class PartitionOwner(Protocol):
    async def assign(self, partitions: set[int]) -> None:
        """Claims the partitions and restores their state. No record is handled until it returns.

        An exception ends the process.
        """

    async def revoke(self) -> None:
        """Returns once all that was applied is committed, and no partition is owned."""

    async def handle(self, message: Any, ack: Callable[[], object]) -> None:
        """Queues one raw record. Call in offset order; `ack` runs once its changes are durable.

        It may wait for room. An exception ends the process, with the offset uncommitted.
        """


class _Consumer(driver.Consumer):
    def on_buffer_full(self, tp: TP) -> None:
        """Faust would sleep a whole second. The full queue holds the fetcher back well enough."""


class _StateTable(faust.Table[Any, Any]):
    """Ties the state to the group: sticky assignment, and no document before it is restored.

    The owner reads the changelog itself. Faust's recovery would wait for ever on the fence's
    marker, and only logs a record that it fails to apply.
    """

    owner: PartitionOwner
    raw_topic: str

    async def on_recovery_completed(self, active_tps: set[TP], standby_tps: set[TP]) -> None:
        assigned = self.app.consumer.assignment()
        try:
            await self.owner.assign({tp.partition for tp in assigned if tp.topic == self.raw_topic})
        except Exception as error:
            exit_process(error)  # Faust would drop it, and start the stream with no state.


def _credentials(settings: Settings) -> Any:
    options = connection_options(settings)
    if tokens := options.get("sasl_oauth_token_provider"):
        return OAuthCredentials(oauth_cb=tokens, ssl_context=options.get("ssl_context"))
    if "sasl_mechanism" in options:
        return faust.SASLCredentials(
            username=options["sasl_plain_username"],
            password=options["sasl_plain_password"],
            mechanism=options["sasl_mechanism"],
            ssl_context=options.get("ssl_context"),
        )
    return faust.SSLCredentials(options["ssl_context"]) if "ssl_context" in options else None


def build_app(settings: Settings, feed_type: str, owner: PartitionOwner) -> faust.App:
    topics, timeout = Topics(settings.prefix), settings.session_timeout_seconds
    app = faust.App(
        topics.group("transform", feed_type),
        broker=[f"kafka://{server.strip()}" for server in settings.need("kafka").split(",")],
        broker_credentials=_credentials(settings),
        datadir=Path(settings.need("state_dir")) / "faust",
        store="memory://",
        Table=_StateTable,
        web_enabled=False,
        key_serializer="raw",
        value_serializer="raw",
        topic_allow_declare=False,
        topic_disable_leader=True,
        table_standby_replicas=0,
        recovery_consistency_check=False,
        stream_recovery_delay=0,
        stream_wait_empty=False,
        stream_buffer_maxsize=_PREFETCHED_DOCUMENTS,
        broker_max_poll_records=_PREFETCHED_DOCUMENTS,
        broker_session_timeout=timeout,
        broker_heartbeat_interval=min(1, timeout / 3),
        broker_commit_interval=1,
        consumer_auto_offset_reset="earliest",
        consumer_metadata_max_age_ms=5000,
    )
    app.transport.Consumer = _Consumer  # type: ignore[misc]
    changelog = app.topic(topics.normalized(feed_type), acks=False)
    table: Any = app.Table("state", changelog_topic=changelog)
    table.owner, table.raw_topic = owner, topics.raw(feed_type)
    app.tables.recovery.need_recovery = lambda: False  # type: ignore[attr-defined]

    async def revoke(*_: Any, **__: Any) -> None:
        await owner.revoke()

    async def transform(stream: Any) -> None:
        async for event in stream.noack().events():
            try:
                await owner.handle(event.message, event.ack)
            except Exception as error:
                exit_process(error)  # Faust would commit the offset and go on.

    app.on_partitions_revoked.connect(revoke, weak=False)
    app.agent(app.topic(topics.raw(feed_type)), name="transform", concurrency=1)(transform)
    return app


@asynccontextmanager
async def running(app: faust.App) -> AsyncIterator[None]:
    async with faust_app_running(app, discover=False, stop_timeout=5):
        yield


def crash_of(app: faust.App) -> BaseException | None:
    """A crashed app leaves its process alive, and says nothing."""
    return (app.crash_reason or RuntimeError("Faust crashed")) if app.crashed else None
