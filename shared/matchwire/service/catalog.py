"""What ingest and transform must know from rules-api, and their cached copy of it."""

import asyncio
import logging
import zlib
from collections.abc import Awaitable, Callable
from pathlib import Path

import httpx
import msgspec

from matchwire.service.message_limits import MAX_MESSAGE_BYTES, document_limit
from matchwire.service.settings import Settings

log = logging.getLogger(__name__)

LONG_POLL_SECONDS = 4


class CatalogFeed(msgspec.Struct, frozen=True):
    provider: str
    feed_type: str
    partitions: tuple[int, ...]
    """Of the raw topic. More than one if the feed is sharded."""
    version: int
    """The published rules; 0 where there are none."""
    digest: str
    """Of the published bundle. A version alone would not tell two databases apart."""
    topic: str | None
    """The provider's topic to relay."""

    def partition_for(self, message_key: bytes | None) -> int:
        return self.partitions[zlib.crc32(message_key or b"") % len(self.partitions)]


class Catalog(msgspec.Struct):
    revision: int
    providers: list[str]
    feed_types: list[str]
    """Those that stream."""
    feeds: dict[str, CatalogFeed]
    """By `feed_name`."""
    push_keys: dict[str, str | None]
    """For each key's hash, its provider; None if it may push for all."""
    max_message_bytes: int = MAX_MESSAGE_BYTES
    on_demand: list[str] = []
    """The feed types that stream once a feed of theirs is opened."""


def feed_name(provider: str, feed_type: str) -> str:
    return f"{provider}/{feed_type}"


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(content)
    partial.replace(path)


class CatalogFollower:
    """Follows rules-api. While that is down, the last catalog seen stays in force."""

    def __init__(
        self, settings: Settings, prepare: Callable[[Catalog], Awaitable[None]] | None = None
    ) -> None:
        """`prepare` gets each catalog before it comes into force, and may raise HTTPError."""
        self.client = httpx.AsyncClient(
            base_url=settings.need("api_url"),
            headers={"Authorization": f"Bearer {settings.need('service_key')}"},
            timeout=LONG_POLL_SECONDS + 10,
            trust_env=False,
        )
        self.current: Catalog | None = None
        self._file = Path(settings.need("state_dir")) / "catalog.json"
        self._prepare = prepare
        self._changed = asyncio.Condition()
        self._adopting = asyncio.Lock()

    @property
    def max_document_bytes(self) -> int:
        """As the cluster allows."""
        return document_limit(self.current.max_message_bytes if self.current else MAX_MESSAGE_BYTES)

    async def follow(self) -> None:
        try:
            await self._adopt(self._file.read_bytes(), None)
        except (FileNotFoundError, msgspec.DecodeError, httpx.HTTPError):
            log.info("there are no cached rules; waiting for rules-api")
        reachable = True
        while True:
            try:
                await self.refresh(wait=True)
                reachable = True
            except httpx.HTTPError as error:
                if reachable:
                    log.warning("rules-api does not answer; using the cached catalog: %r", error)
                reachable = False
                await asyncio.sleep(0.25)

    async def refresh(self, *, wait: bool = False) -> None:
        """Returns with a catalog at least as new as the call. Raises HTTPError.

        With `wait`, rules-api answers only after a change, or after LONG_POLL_SECONDS.
        """
        before = self.current
        known = {"known": before.revision, "wait": wait} if before else {}
        answer = (await self.client.get("/api/catalog", params=known)).raise_for_status()
        if answer.status_code == httpx.codes.OK:
            await self._adopt(answer.content, before)

    async def when(self, holds: Callable[[Catalog], bool]) -> Catalog:
        async with self._changed:
            while not (self.current and holds(self.current)):
                await self._changed.wait()
            return self.current

    async def feed_types_beyond(self, known: set[str]) -> set[str]:
        catalog = await self.when(lambda catalog: not known.issuperset(catalog.feed_types))
        return set(catalog.feed_types) - known

    async def _adopt(self, content: bytes, before: Catalog | None) -> None:
        catalog = msgspec.json.decode(content, type=Catalog)
        async with self._adopting:
            # A slow answer must not replace a newer one that has overtaken it.
            latest = self.current
            if latest and latest is not before and latest.revision >= catalog.revision:
                return
            if self._prepare:
                await self._prepare(catalog)
            write_atomically(self._file, content)
            async with self._changed:
                self.current = catalog
                self._changed.notify_all()
