"""One PostgreSQL server on loopback, with a generated password."""

import os
import shutil
import signal
import tempfile
from pathlib import Path

from matchwire_cli.local.child import Command
from matchwire_cli.local.files import private_dir, stored_secret
from matchwire_cli.local.ports import LOOPBACK
from matchwire_cli.local.postgres_install import postgres_account, postgres_programs
from matchwire_cli.local.server import Server

_USER = "matchwire"
_INITDB_OPTIONS = (
    f"--username={_USER}",
    "--auth=scram-sha-256",
    "--pwfile=/dev/stdin",
    "--encoding=UTF8",
    "--locale=C",
    "--no-instructions",
)


class LocalPostgres(Server):
    """PostgreSQL with its data in a folder."""

    name = "PostgreSQL"
    # The same sorting and letter case on every machine, whatever locales it has.
    _locale: tuple[str, ...] = ("--locale-provider=builtin", "--builtin-locale=C.UTF-8")

    @property
    def url(self) -> str:
        """A superuser's URL, password included."""
        return f"postgresql://{_USER}:{self._password}@{LOOPBACK}:{self.port}/postgres"

    @property
    def _password(self) -> str:
        return stored_secret(self.directory / "password")

    @property
    def _data(self) -> Path:
        return self.directory / "data"

    def is_ready(self) -> bool:
        try:
            return "ready" in (self._data / "postmaster.pid").read_text().split()[-1:]
        except FileNotFoundError:
            return False

    def _prepare(self, lock: int) -> Command:
        if not self._data.exists():
            self._create_cluster(lock)
        # Our lock shows that no server is left, though another process may have its id by now.
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        options = [f"--{name}={value}" for name, value in self._settings().items()]
        return _command(self._programs() / "postgres", self._data, *options)

    def _programs(self) -> Path:
        return postgres_programs()

    def _settings(self) -> dict[str, str | int]:
        return {"listen_addresses": LOOPBACK, "port": self.port, "unix_socket_directories": ""}

    def _create_cluster(self, lock: int) -> None:
        draft = self.directory / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        private_dir(draft)
        with tempfile.TemporaryFile("w+", dir=self.directory) as password:
            password.write(self._password)
            password.seek(0)
            if account := postgres_account():
                os.chown(draft, account.uid, account.gid)
                os.fchown(password.fileno(), account.uid, account.gid)
            initdb = _command(self._programs() / "initdb", draft, *_INITDB_OPTIONS, *self._locale)
            self._initialise(initdb, lock, password.fileno())
        draft.rename(self._data)


def _command(program: Path, data: Path, *options: str) -> Command:
    account = postgres_account()
    # The child enters its folder before it gives up root. By this name it finds the folder
    # again without passing through parents that are closed to it.
    own_folder = Path("/proc/self/cwd")
    path = own_folder if account and own_folder.is_symlink() else data
    return Command(
        [program, "-D", path, *options],
        cwd=data,
        # The user's PG* variables and secrets stay out.
        env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
        account=account,
        # SIGTERM would wait for every client to leave.
        stop_signal=signal.SIGINT,
    )
