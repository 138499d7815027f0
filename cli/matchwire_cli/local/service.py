"""One of Matchwire's own services, as a child of the local stack."""

import http.client
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from matchwire_cli.local.child import Command
from matchwire_cli.local.files import private_dir
from matchwire_cli.local.ports import LOOPBACK
from matchwire_cli.local.server import Server


class LocalService(Server):
    """Runs `command NAME` with `settings`, and with a port and a state folder of its own."""

    def __init__(self, name: str, stack_dir: Path, command: Sequence[str], port: int) -> None:
        log = stack_dir / "logs" / f"{name}.log"
        super().__init__(stack_dir / "services" / name, port=port, log=log)
        self.name = name
        self.settings: dict[str, str] = {}
        self._command = command

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    def is_ready(self) -> bool:
        try:
            with closing(http.client.HTTPConnection(LOOPBACK, self.port, timeout=5)) as connection:
                connection.request("GET", "/readyz")
                with connection.getresponse() as response:
                    response.read()
                    return response.status == http.HTTPStatus.OK
        except (OSError, http.client.HTTPException):
            return False

    def _prepare(self, lock: int) -> Command:
        env = self.settings | {
            "MATCHWIRE_HOST": LOOPBACK,
            "MATCHWIRE_PORT": str(self.port),
            "MATCHWIRE_STATE_DIR": str(private_dir(self.directory / "state")),
            "PYTHONUNBUFFERED": "1",
        }
        # Calls between the services must not go to the user's proxy.
        exempt = env.get("no_proxy") or env.get("NO_PROXY")
        env["no_proxy"] = env["NO_PROXY"] = f"{exempt},{LOOPBACK}" if exempt else LOOPBACK
        return Command([*self._command, self.name], cwd=self.directory, env=env)
