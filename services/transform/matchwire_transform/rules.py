"""The published rules: fetched, kept on disk, and compiled."""

import logging
from pathlib import Path

from matchwire.rules import Bundle, Mapper
from matchwire.service import metrics
from matchwire.service.catalog import (
    Catalog,
    CatalogFeed,
    CatalogFollower,
    feed_name,
    write_atomically,
)
from matchwire.service.retry import retry_forever
from matchwire.service.settings import Settings

log = logging.getLogger(__name__)


class RulesCache:
    def __init__(self, settings: Settings) -> None:
        self.follower = CatalogFollower(settings, self._fetch_bundles)
        self._folder = Path(settings.need("state_dir")) / "bundles"
        self._mappers: dict[str, tuple[str, Mapper]] = {}

    async def mapper(self, provider: str, feed_type: str, at_least: int) -> Mapper | None:
        """Waits for the version asked for. None if the feed has no rules."""
        name = feed_name(provider, feed_type)
        catalog = await self.follower.when(lambda _: True)
        feed = catalog.feeds.get(name)
        if (feed.version if feed else 0) < at_least:
            await retry_forever(self.follower.refresh, f"version {at_least} of {name}'s rules")
            feed = (await self.follower.when(lambda _: True)).feeds.get(name)
            if (feed.version if feed else 0) < at_least:
                message = (
                    "rules-api has lost version %d of %s, as after a restore; using its latest"
                )
                log.error(message, at_least, name)
        if not feed or not feed.version:
            return None
        if name not in self._mappers or self._mappers[name][0] != feed.digest:
            bundle = Bundle.model_validate_json(self._file(feed).read_bytes())
            self._mappers[name] = feed.digest, Mapper(bundle)
        return self._mappers[name][1]

    def _file(self, feed: CatalogFeed) -> Path:
        return self._folder / f"{feed.digest}.json"

    async def _fetch_bundles(self, catalog: Catalog) -> None:
        published = [feed for feed in catalog.feeds.values() if feed.version]
        for feed in published:
            if not self._file(feed).exists():
                path = f"/api/catalog/bundles/{feed.provider}/{feed.feed_type}/{feed.version}"
                answer = (await self.follower.client.get(path)).raise_for_status()
                write_atomically(self._file(feed), answer.content)
            metrics.RULES_VERSION.labels(feed.provider, feed.feed_type).set(feed.version)
        in_force = self.follower.current.feeds.values() if self.follower.current else ()
        for unused in set(self._folder.glob("*")) - set(map(self._file, (*published, *in_force))):
            unused.unlink()
