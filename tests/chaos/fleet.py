"""Replicas of the services, restarted when they end, as an orchestrator would."""

import asyncio
import os
import shutil
import signal
import sys
import time
from collections import Counter
from pathlib import Path

import psutil

from matchwire_cli.local.service import LocalService

TIMEOUT_SECONDS = 400
_DRAIN_SECONDS = 30


async def until(holds, what, pause=0.3):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (seen := await holds()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(pause)
    return seen


class Replica(LocalService):
    def __init__(self, name, directory, command):
        super().__init__(name, directory, command, port=0)
        self.is_wanted = False
        self.reserve_port()

    async def bring_up(self):
        await asyncio.to_thread(self.launch)
        self.is_wanted = True

    async def ready(self):
        await until(lambda: asyncio.to_thread(self.is_ready), f"readiness: see {self.log}")

    async def crash(self):
        self.is_wanted = False
        await asyncio.to_thread(self.kill)

    async def drain(self):
        """Sends SIGTERM, and returns the exit code."""
        self.is_wanted = False
        self.ask_to_stop()
        code = await asyncio.to_thread(self._child.exit_code, _DRAIN_SECONDS)
        assert code is not None, f"it does not end on SIGTERM: see {self.log}"
        return code

    def freeze(self, frozen=True):
        if pid := self.pid:
            os.kill(pid, signal.SIGSTOP if frozen else signal.SIGCONT)

    def is_frozen(self):
        return bool(self.pid) and psutil.Process(self.pid).status() == psutil.STATUS_STOPPED

    def lose_disk(self):
        shutil.rmtree(self.directory / "state")


class Fleet:
    def __init__(self, directory, without=None):
        """`without` names a guard to take out; see unguarded.py."""
        self.settings = {}
        self.replicas = {}
        self.ended_by_itself = Counter()
        self._directory, self._made = directory, Counter()
        self.freeze_request = directory / "freeze"
        unguarded = [
            str(Path(__file__).with_name("unguarded.py")),
            without,
            str(self.freeze_request),
        ]
        self._command = [
            sys.executable,
            *(unguarded if without else ["-m", "matchwire_cli"]),
            "run",
        ]

    def add(self, service):
        self._made[service] += 1
        folder = self._directory / f"{service}-{self._made[service]}"
        replica = Replica(service, folder, self._command)
        replica.settings = self.settings
        self.replicas.setdefault(service, []).append(replica)
        return replica

    def remove(self, replica):
        self.replicas[replica.name].remove(replica)
        replica.stop()

    def all(self):
        return [replica for replicas in self.replicas.values() for replica in replicas]

    def ports(self, service):
        return [replica.port for replica in self.replicas[service]]

    async def supervise(self):
        while True:
            await asyncio.sleep(0.3)
            for replica in self.all():
                if replica.is_wanted and replica.pid is None:
                    self.ended_by_itself[replica.name] += 1
                    replica.launch()

    def end(self):
        for replica in self.all():
            replica.kill()
            replica.stop()
