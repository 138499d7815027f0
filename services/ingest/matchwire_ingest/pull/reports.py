"""Tells rules-api of scheduled runs. While it is unavailable, the newest reports wait in memory."""

import asyncio
import logging

import httpx

from matchwire.plans.timeline import RunReport

log = logging.getLogger(__name__)

_MAX_WAITING = 100


class RunReporter:
    def __init__(self, client: httpx.AsyncClient) -> None:
        self._client = client
        self._waiting: dict[str, bytes] = {}
        self._has_reports = asyncio.Event()

    def put(self, run_id: str, report: RunReport) -> None:
        self._waiting[run_id] = report.model_dump_json().encode()
        if len(self._waiting) > _MAX_WAITING:
            del self._waiting[next(iter(self._waiting))]
        self._has_reports.set()

    async def send(self) -> None:
        while True:
            self._has_reports.clear()
            if not self._waiting:
                await self._has_reports.wait()
            run_id, content = next(iter(self._waiting.items()))
            if not await self._is_settled(run_id, content):
                await asyncio.sleep(1)
            elif self._waiting.get(run_id) is content:
                del self._waiting[run_id]

    async def _is_settled(self, run_id: str, content: bytes) -> bool:
        try:
            answer = await self._client.put(
                f"/api/catalog/runs/{run_id}",
                content=content,
                headers={"Content-Type": "application/json"},
            )
        except httpx.HTTPError:
            return False
        if answer.is_client_error:
            log.warning("rules-api refuses the record of a run: %s", answer.text[:300])
        return not answer.is_server_error
