"""This replica's copy of the plans and sources that are switched on. It is kept on disk."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import httpx
from pydantic import ValidationError

from matchwire.definitions import DefinitionError
from matchwire.plans.catalog import PlanCatalog
from matchwire.plans.compile_plan import CompiledPlan, read_plan
from matchwire.plans.compile_source import CompiledSource, read_source
from matchwire.service.catalog import CatalogFollower, write_atomically

log = logging.getLogger(__name__)
T = TypeVar("T")

# Edits come with the catalog; calibrations are fetched this often.
_REFRESH_SECONDS = 15


class PlanCache:
    def __init__(
        self,
        follower: CatalogFollower,
        state_dir: Path,
        use_sources: Callable[[list[CompiledSource]], None],
    ) -> None:
        self.catalog = PlanCatalog()
        self.plans: dict[str, CompiledPlan] = {}
        self.in_use = asyncio.Event()
        """Set once anything is switched on."""
        self._follower, self._use_sources = follower, use_sources
        self._file = state_dir / "plans.json"
        self._plans: dict[str, CompiledPlan] = {}
        self._sources: dict[str, CompiledSource] = {}
        self._refreshing = asyncio.Lock()

    async def follow(self) -> None:
        with suppress(FileNotFoundError, ValidationError):
            self._adopt(PlanCatalog.model_validate_json(self._file.read_bytes()))
        while True:
            followed = self._follower.current
            try:
                await self.refresh()
            except httpx.HTTPError:
                await asyncio.sleep(1)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(_REFRESH_SECONDS if self.catalog.plans else None):
                    await self._follower.when(lambda newer: newer is not followed)  # noqa: B023

    async def refresh(self) -> None:
        """Raises HTTPError while rules-api is unavailable."""
        async with self._refreshing:
            answer = (await self._follower.client.get("/api/catalog/plans")).raise_for_status()
            if (catalog := PlanCatalog.model_validate_json(answer.content)) != self.catalog:
                self._adopt(catalog)
                try:
                    write_atomically(self._file, answer.content)
                except OSError as error:
                    log.warning("cannot keep the plans for the next start: %s", error)

    def _adopt(self, catalog: PlanCatalog) -> None:
        texts = {name: plan.text for name, plan in catalog.plans.items()}
        self._plans = _compiled(texts, self._plans, read_plan)
        self._sources = _compiled(catalog.sources, self._sources, read_source)
        self.plans = {plan.written.name: plan for plan in self._plans.values()}
        self._use_sources(list(self._sources.values()))
        self.catalog = catalog
        if catalog.plans or catalog.sources:
            self.in_use.set()


def _compiled(texts: dict[str, str], known: dict[str, T], read: Callable[[str], T]) -> dict[str, T]:
    """By their texts, so that what has not changed is kept."""
    compiled = {}
    for name, text in texts.items():
        try:
            compiled[text] = known.get(text) or read(text)
        except DefinitionError as error:
            log.error("%s is left out, since this release cannot use it: %s", name, error)
    return compiled
