"""The life cycle that Kafka, PostgreSQL and the services share."""

import subprocess
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Self

from matchwire_cli.local.child import Child, Command
from matchwire_cli.local.errors import LocalStackError
from matchwire_cli.local.files import locked, private_dir, write_private
from matchwire_cli.local.ports import Port, reserve_port

START_SECONDS = 180.0
STOP_SECONDS = 30.0
# Longer than a child takes to follow its killed parent.
_LOCK_SECONDS = 20.0
_LOG_BYTES = 16 * 2**20


class Server(ABC):
    """A process with a folder, a log and a loopback port, which it keeps across restarts.

    It takes `port` if that is free, else the one that its folder last used, else any.
    Methods block, and raise `LocalStackError` on failure.
    """

    name: str

    def __init__(
        self, directory: Path | str, *, port: int | None = None, log: Path | None = None
    ) -> None:
        self.directory = Path(directory).absolute()
        self.log = log or self.directory / "server.log"
        self._usual_port = port
        self._port: int | None = None
        self._reservation: Port | None = None
        self._child: Child | None = None
        self._asked_to_stop = False
        self._log_start = 0

    @abstractmethod
    def _prepare(self, lock: int) -> Command:
        """Make the folder ready, while nothing else uses it, and say what to run."""

    @abstractmethod
    def is_ready(self) -> bool:
        """Whether the launched process can serve its clients."""

    @property
    def port(self) -> int:
        if self._port is None:
            raise LocalStackError(f"{self.name} has no port before its first start")
        return self._port

    @property
    def pid(self) -> int | None:
        """None unless it is running."""
        if self._child is None or self._child.exit_code() is not None:
            return None
        return self._child.pid

    def start(self) -> None:
        """Launch it and wait until it is ready."""
        try:
            self.launch()
            wait_until_ready([self])
        except BaseException:
            self.stop()
            raise

    def launch(self) -> None:
        """Start the process, unless it runs, without waiting for it."""
        if self.pid is not None:
            return
        refusal = f"another {self.name} is using {self.directory}"
        try:
            lock_file = private_dir(self.directory) / "lock"
            with locked(lock_file, timeout=_LOCK_SECONDS, refusal=refusal) as lock:
                self.reserve_port()
                self._begin_log()
                self._child = Child(self._prepare(lock), self.log, lock)
                self._asked_to_stop = False
        except OSError as error:
            raise LocalStackError(f"{self.name} cannot start: {error}") from error

    def reserve_port(self) -> None:
        """Settle `port`, for those who need the address before the launch."""
        if self._reservation is not None:
            return
        if self._port is not None:
            try:
                self._reservation = Port(self._port)
            except OSError as error:
                message = f"{self.name} cannot restart: its port, {self._port}, has been taken"
                raise LocalStackError(message) from error
            return
        record = private_dir(self.directory) / "port"
        preferred = [self._usual_port] if self._usual_port else []
        if record.exists():
            preferred.append(int(record.read_text()))
        self._reservation = reserve_port(preferred)
        self._port = self._reservation.number
        write_private(record, f"{self._port}\n")

    def ask_to_stop(self) -> None:
        # A second signal makes some servers cut their shutdown short.
        if self._child is not None and not self._asked_to_stop:
            self._asked_to_stop = True
            self._child.ask_to_stop()

    def stop(self) -> None:
        """Stop it cleanly, or by force if it takes too long. Harmless if it is not running."""
        self.ask_to_stop()
        if self._child is not None:
            self._child.exit_code(wait=STOP_SECONDS)
        self.kill()
        if self._reservation is not None:
            self._reservation.release()
            self._reservation = None

    def kill(self) -> None:
        """End it as a crash would."""
        if self._child is not None:
            self._child.kill()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def failure(self, what: str) -> LocalStackError:
        """An error that shows the end of the log and says where the rest is."""
        tail = [f"  | {line[:300]}" for line in self._output().splitlines()[-12:]]
        return LocalStackError("\n".join([f"{self.name} {what}", *tail, f"  log: {self.log}"]))

    def _output(self) -> str:
        """What it has logged since the last launch."""
        with self.log.open("rb") as file:
            file.seek(self._log_start)
            return file.read().decode(errors="replace")

    def _begin_log(self) -> None:
        private_dir(self.log.parent)
        if self.log.exists() and self.log.stat().st_size > _LOG_BYTES:
            self.log.replace(f"{self.log}.1")
        self.log.touch(mode=0o600)
        self._log_start = self.log.stat().st_size

    def _initialise(self, command: Command, lock: int, stdin: int = subprocess.DEVNULL) -> None:
        """Run the tool that creates the server's data."""
        tool = Child(command, self.log, lock, stdin)
        try:
            if tool.exit_code(wait=START_SECONDS) != 0:
                raise self.failure("could not create its data")
        finally:
            tool.kill()


def wait_until_ready(servers: list[Server]) -> None:
    """Wait for all together: one that died may be what the others are waiting for."""
    deadline = time.monotonic() + START_SECONDS
    waiting = servers
    while waiting := [server for server in waiting if not server.is_ready()]:
        for server in servers:
            if server.pid is None:
                raise server.failure("stopped while starting")
        if time.monotonic() > deadline:
            raise waiting[0].failure(f"was not ready after {START_SECONDS:.0f} seconds")
        time.sleep(0.1)
