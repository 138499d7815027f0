"""A worker that gets no partitions for too long ends its process."""

import asyncio

import pytest

from matchwire.service.settings import Settings
from matchwire_transform import faust_app, worker


class Ended(Exception):
    pass


@pytest.fixture
async def supervised(monkeypatch, tmp_path):
    """A worker whose Faust app never joins its group, and the looks that its watchdog takes."""
    looks, sleep = [], asyncio.sleep

    async def look(seconds):
        looks.append(seconds)
        await sleep(0)
        if len(looks) > 100:
            raise Ended("never")

    def end(cause):
        raise Ended(cause)

    monkeypatch.setattr(worker.asyncio, "sleep", look)
    monkeypatch.setattr(worker, "exit_process", end)
    settings = Settings(kafka="127.0.0.1:1", state_dir=str(tmp_path), session_timeout_seconds=5)
    one = worker.TransformWorker(settings, "match", None)
    return one, faust_app.build_app(settings, "match", one), looks


async def test_it_ends_after_six_session_timeouts(supervised):
    one, app, looks = supervised
    with pytest.raises(Ended, match="the rebalance of match took 32 s"):
        await one._watchdog(app)
    assert sum(looks) == 32


@pytest.mark.parametrize("state", ["is_working", "_is_restoring"])
async def test_working_or_restoring_takes_as_long_as_it_needs(supervised, state):
    one, app, _ = supervised
    setattr(one, state, True)
    with pytest.raises(Ended, match="never"):
        await one._watchdog(app)
