"""A child process that never outlives its parent."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# Reads the child's id, then blocks on the pipe, which closes when the parent dies in any way.
# Linux's parent-death signal would not do: it fires when the starting thread ends.
_WATCHER = """
read -r child || exit
read -r _
kill -s "$1" "$child"
for _ in 1 2 3 4 5 6 7 8 9 10; do kill -s 0 "$child" || break; sleep 1; done
kill -s KILL -- "-$child"
"""


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int


@dataclass(frozen=True)
class Command:
    """How to run a program, and how to ask it to stop."""

    arguments: Sequence[str | Path]
    cwd: Path | None = None
    env: Mapping[str, str] | None = None
    account: Account | None = None
    stop_signal: signal.Signals = signal.SIGTERM


class Child:
    """Runs `command` with its output appended to `log`, keeping the descriptor `lock` open."""

    def __init__(
        self, command: Command, log: Path, lock: int, stdin: int = subprocess.DEVNULL
    ) -> None:
        self._stop_signal = command.stop_signal
        self._watcher = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHER, "watcher", command.stop_signal.name.removeprefix("SIG")],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath},
            start_new_session=True,
        )
        try:
            self._process = _spawn(command, log, lock, stdin)
        except BaseException:
            self._dismiss_watcher()
            raise
        assert self._watcher.stdin is not None
        self._watcher.stdin.write(b"%d\n" % self.pid)

    @property
    def pid(self) -> int:
        return self._process.pid

    def exit_code(self, wait: float = 0) -> int | None:
        """None if it still runs after `wait` seconds; negative if a signal ended it."""
        try:
            code = self._process.wait(wait)
        except subprocess.TimeoutExpired:
            return None
        if self._watcher.returncode is None:
            self._kill_group()
            self._dismiss_watcher()
        return code

    def ask_to_stop(self) -> None:
        self._process.send_signal(self._stop_signal)

    def kill(self) -> None:
        """End it at once, with whatever it started."""
        if self.exit_code() is None:
            self._kill_group()
            self._process.wait()
            self._dismiss_watcher()

    def _kill_group(self) -> None:
        # macOS answers "not permitted" for a group that holds only zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)

    def _dismiss_watcher(self) -> None:
        self._watcher.kill()
        self._watcher.wait()
        assert self._watcher.stdin is not None
        self._watcher.stdin.close()


def _spawn(command: Command, log: Path, lock: int, stdin: int) -> subprocess.Popen[bytes]:
    account = command.account
    with log.open("ab") as output:
        return subprocess.Popen(
            command.arguments,
            cwd=command.cwd,
            env=command.env,
            stdin=stdin,
            stdout=output,
            stderr=subprocess.STDOUT,
            pass_fds=[lock],
            user=account.uid if account else None,
            group=account.gid if account else None,
            extra_groups=[] if account else None,
            # Ctrl-C then reaches only the parent, which stops its children in order.
            start_new_session=True,
        )
