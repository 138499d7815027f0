"""A worker ends its process when a rebalance hangs or Faust has crashed, and at no other time."""

import pytest

from matchwire.service.settings import Settings
from matchwire_transform import faust_app, worker

HOUR = 3600


class Ended(Exception):
    pass


@pytest.fixture
def watch(monkeypatch, tmp_path):
    """Runs the watchdog for a simulated hour. Gives when it ended the process, and why."""

    async def run(state_at, session_seconds=10):
        settings = Settings(
            kafka="127.0.0.1:1", state_dir=tmp_path, session_timeout_seconds=session_seconds
        )
        one, now = worker.TransformWorker(settings, "match", None), 0
        app = faust_app.build_app(settings, "match", one)

        async def sleep(seconds):
            nonlocal now
            if (now := now + seconds) > HOUR:
                raise Ended(None)
            state = state_at(now)
            one.is_working, one._is_restoring = state == "working", state == "restoring"
            if isinstance(state, Exception):
                await app.crash(state)

        def end(cause):
            raise Ended(cause)

        with monkeypatch.context() as patch:
            patch.setattr(worker.asyncio, "sleep", sleep)
            patch.setattr(worker, "exit_process", end)
            with pytest.raises(Ended) as ended:
                await one._watchdog(app)
        return now, ended.value.args[0]

    return run


@pytest.mark.parametrize("session", [4, 45])
async def test_a_hanging_rebalance_ends_it_once_a_dead_member_would_have_timed_out(watch, session):
    at, cause = await watch(lambda now: "working" if now < 600 else "rebalancing", session)
    assert isinstance(cause, TimeoutError)
    assert 2 * session < at - 600 < 10 * session


@pytest.mark.parametrize(
    "state_at",
    [lambda _: "restoring", lambda now: "rebalancing" if now % 30 < 20 else "working"],
    ids=["a long restore", "many short rebalances"],
)
async def test_slow_progress_is_no_hang(watch, state_at):
    assert (await watch(state_at))[1] is None


async def test_a_crash_of_faust_ends_it_with_the_cause(watch):
    crash = RuntimeError("the fetcher has died")
    at, cause = await watch(lambda now: "working" if now < 600 else crash)
    assert (cause, at < 610) == (crash, True)
