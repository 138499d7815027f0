"""Plans and sources on the running system."""

from contextlib import AsyncExitStack, asynccontextmanager

from tests.mock_providers import provider
from tests.system import eventually, unique


@asynccontextmanager
async def tidy_mocks(mw):
    """Starts mock providers. They outlast the test's plans and sources, which are deleted."""
    async with AsyncExitStack() as mocks:
        try:
            yield lambda answer: mocks.enter_async_context(provider(answer))
        finally:
            for kind in ("plans", "sources"):
                for each in await mw.get(f"/api/{kind}"):
                    await switch(mw, kind, each["name"], on=False)
                    await mw.call("DELETE", f"/api/{kind}/{each['name']}")


async def switch(mw, kind, name, *, on=True):
    await mw.call("PUT", f"/api/{kind}/{name}/switch", on=on)


async def put(mw, kind, definition, version=0, *, on=True):
    name = definition["name"]
    await mw.call("PUT", f"/api/{kind}/{name}", definition=definition, version=version)
    if on:
        await switch(mw, kind, name)


async def polling(mw, mock, every="1s", tasks=None, **settings):
    """A new plan that polls the mock, through a source of the same name."""
    name = unique("poll")
    offers = {name: {"path": "/{id}"}}
    await put(mw, "sources", {"name": name, "url": mock.url, "offers": offers, **settings})
    call = {"call": name, "with": {"id": {"value": "list"}}}
    plan = {"name": name, "schedule": {"every": every}, "tasks": {"list": call}}
    await put(mw, "plans", plan | {"tasks": tasks(call)} if tasks else plan)
    return name


async def ended_runs(mw, plan, count=1):
    """Oldest first."""

    async def look():
        runs = (await mw.get(f"/api/plans/{plan}/runs"))["items"]
        ended = [run for run in reversed(runs) if run["status"] != "running"]
        return len(ended) >= count and ended

    return await eventually(look, f"{count} runs of {plan}")
