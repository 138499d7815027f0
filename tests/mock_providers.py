"""Providers on loopback, and plans that run against them."""

import asyncio
import inspect
from contextlib import AsyncExitStack, asynccontextmanager
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from matchwire import exact_json
from matchwire.definitions import load_yaml, parse
from matchwire.plans.compile_plan import read_plan
from matchwire.plans.compile_source import CompiledSource
from matchwire.plans.serialization import as_json
from matchwire.plans.source_model import HttpSource
from matchwire_ingest.pull.http import http_client
from matchwire_ingest.pull.runner import Runner

SECRET = "s3cret/with+signs"
ENVIRON = {"MATCHWIRE_SOURCE_SECRET_MOCK": SECRET, "MATCHWIRE_SERVICE_KEY": "not-for-sources"}


@asynccontextmanager
async def provider(answer):
    """`answer` takes a request and gives a response, a status, bytes or JSON. It may be async."""

    async def handle(request):
        mock.requests.append(request)
        given = mock.answer(request)
        given = await given if inspect.isawaitable(given) else given
        if isinstance(given, web.StreamResponse):
            return given
        if isinstance(given, int):
            return web.Response(status=given, text="no")
        return web.Response(body=given) if isinstance(given, bytes) else web.json_response(given)

    mock = SimpleNamespace(answer=answer, requests=[])
    mock.paths = lambda: [request.raw_path for request in mock.requests]
    async with RawTestServer(handle, host="127.0.0.1") as server:
        mock.url = f"http://127.0.0.1:{server.port}"
        yield mock


async def until(holds):
    async with asyncio.timeout(60):
        while not holds():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


class Bench:
    """Runs plans in this process."""

    def __init__(self, stack, runner):
        self._stack, self._runner, self._sources = stack, runner, {}
        self.parcels, self.calibrations = [], {}

    async def provider(self, answer):
        return await self._stack.enter_async_context(provider(answer))

    async def source(self, name, answer, offers, **settings):
        """A new provider, and a source for it. Retries are quick."""
        mock = await self.provider(answer)
        url = mock.url + settings.pop("url", "")
        written = {"name": name, "url": url, "offers": load_yaml(offers), "backoff": "10ms"}
        self._sources[name] = CompiledSource(parse(HttpSource, written | settings))
        self._runner.use(self._sources.values())
        return mock

    def start(self, text, **stated):
        """As a scheduled run, whose deliveries land in `parcels`."""

        async def deliver(parcel):
            self.parcels.append(parcel)
            return f"document-{len(self.parcels)}"

        plan = read_plan(f"name: test\n{text}")
        run = self._runner.prepare(plan, self.calibrations, deliver)
        run.going = asyncio.create_task(run.go(plan.given(stated)))
        return run

    async def finish(self, run):
        await run.going
        timeline = run.recorder.timeline()
        return SimpleNamespace(
            status=timeline.status,
            document=exact_json.loads(as_json(run.document)),
            problems=[str(problem) for problem in timeline.problems],
            steps=timeline.steps,
            is_live=run.is_live,
            everything=timeline.model_dump_json() + as_json(run.document).decode(),
        )

    async def run(self, text, **stated):
        return await self.finish(self.start(text, **stated))

    async def call(self, operation="{}", timeout="1m", **given):  # noqa: ASYNC109
        """One call of the operation `get`."""
        inputs = ", ".join(f"{name}: {{}}" for name in given)
        passed = ", ".join(f"{name}: $input.{name}" for name in given)
        return await self.run(
            f"timeout: {timeout}\ninput: {{{inputs}}}\noperations: {{get: {operation}}}\n"
            f"tasks: {{got: {{call: get, with: {{{passed}}}, deliver: match}}}}\nresult: got",
            **given,
        )


@pytest.fixture
async def bench():
    async with AsyncExitStack() as stack, http_client(ENVIRON) as http:
        yield Bench(stack, Runner(http))
