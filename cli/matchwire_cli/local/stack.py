"""Kafka, PostgreSQL and the services, started, watched and stopped together."""

import json
import os
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from matchwire_cli.local.errors import LocalStackError
from matchwire_cli.local.files import locked, private_dir, stored_secret, write_private
from matchwire_cli.local.kafka import LocalKafka
from matchwire_cli.local.postgres import LocalPostgres
from matchwire_cli.local.server import Server, wait_until_ready
from matchwire_cli.local.service import LocalService
from matchwire_cli.local.supervisor import Supervisor

SERVICE_PORTS = {
    "rules-api": 8000,
    "ingest": 8001,
    "transform": 8002,
    "sink": 8003,
    "conciliate": 8004,
    "notify": 8005,
}

_KAFKA = "MATCHWIRE_KAFKA"
_DATABASE_URL = "MATCHWIRE_DATABASE_URL"
_API_KEY = "MATCHWIRE_API_KEY"
_SERVICE_KEY = "MATCHWIRE_SERVICE_KEY"
_CLIENT_SETTINGS = ("MATCHWIRE_PREFIX", "MATCHWIRE_KAFKA_")
# A webhook that is being developed listens on this machine.
_LOCAL_DEFAULTS = {"MATCHWIRE_WEBHOOK_NETWORKS": "127.0.0.0/8,::1"}

# A secret reaches only the services that need it.
_SECRET_HOLDERS = {
    _DATABASE_URL: {"rules-api", "sink", "conciliate", "notify"},
    _API_KEY: {"rules-api"},
}
_PROVIDERS_KEYS = "MATCHWIRE_SOURCE_"


def _may_have(service: str, setting: str) -> bool:
    if setting.startswith(_PROVIDERS_KEYS):
        return service == "ingest"
    return service in _SECRET_HOLDERS.get(setting, {service})


def _to_stderr(message: str) -> None:
    # A closed terminal must not end the supervision.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)


class Stack:
    """The whole system with its data in `directory`: ready on entry, stopped on exit.

    Entry raises `LocalStackError`, with nothing left running, if a part cannot start.
    `environ` stands in for the process's environment, and `report` gets lines of progress.
    """

    def __init__(
        self,
        directory: Path | str,
        *,
        environ: Mapping[str, str] = os.environ,
        report: Callable[[str], None] = _to_stderr,
        services: Collection[str] = tuple(SERVICE_PORTS),
        service_command: Sequence[str] = (sys.executable, "-m", "matchwire_cli", "run"),
    ) -> None:
        self.directory = Path(directory).expanduser().absolute()
        self.env_file = self.directory / "env"
        self.env: dict[str, str] = {}
        self.services = {
            name: LocalService(name, self.directory, service_command, port)
            for name, port in SERVICE_PORTS.items()
            if name in services
        }
        self.kafka: LocalKafka | None = None
        self.postgres: LocalPostgres | None = None
        self._services_file = self.directory / "services.json"
        self._environ = dict(environ)
        self._report = report
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            try:
                self._start(cleanup)
            except OSError as error:
                message = f"cannot keep a stack in {self.directory}: {error}"
                raise LocalStackError(message) from error
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._report("Stopping")
        self._cleanup.close()

    def _start(self, cleanup: ExitStack) -> None:
        refusal = (
            f"a stack is already running in {self.directory}\n"
            "  hint: stop it, or name another folder with --dir"
        )
        lock_file = private_dir(self.directory) / "lock"
        cleanup.enter_context(locked(lock_file, timeout=0, refusal=refusal))
        self._withdraw_addresses()

        servers = self._choose_servers()
        cleanup.callback(_stop_together, servers)
        self._start_together(servers)

        services: list[Server] = list(self.services.values())
        cleanup.callback(_stop_together, services)
        self._configure_services()
        self._start_together(services)

        cleanup.enter_context(Supervisor(servers + services, self._report))
        cleanup.callback(self._withdraw_addresses)
        self._publish_addresses()

    def _start_together(self, servers: list[Server]) -> None:
        for server in servers:
            self._report(f"Starting {server.name}")
            server.launch()
        wait_until_ready(servers)

    def _choose_servers(self) -> list[Server]:
        logs = self.directory / "logs"
        if not self._names_another_server(_KAFKA):
            self.kafka = LocalKafka(self.directory / "kafka", port=9092, log=logs / "kafka.log")
        if not self._names_another_server(_DATABASE_URL):
            folder = self.directory / "postgres"
            self.postgres = LocalPostgres(folder, port=5432, log=logs / "postgres.log")
        return [server for server in (self.kafka, self.postgres) if server]

    def _names_another_server(self, setting: str) -> bool:
        """A shell that loaded this folder's `env` earlier names our own, stopped, servers."""
        value = self._environ.get(setting)
        record = self.directory / "servers.json"
        if value and record.exists() and self._environ.get(_API_KEY) == self._key("admin"):
            return bool(value != json.loads(record.read_text()).get(setting))
        return bool(value)

    def _key(self, role: str) -> str:
        return stored_secret(private_dir(self.directory / "keys") / role, prefix="mw_")

    def _configure_services(self) -> None:
        own = {}
        if self.kafka:
            own[_KAFKA] = self.kafka.bootstrap_servers
        if self.postgres:
            own[_DATABASE_URL] = self.postgres.url
        write_private(self.directory / "servers.json", json.dumps(own))
        for service in self.services.values():
            service.reserve_port()
        servers = self._environ | own
        self.env = {
            _KAFKA: servers[_KAFKA],
            _DATABASE_URL: servers[_DATABASE_URL],
            "MATCHWIRE_API_URL": self.services["rules-api"].url,
            "MATCHWIRE_INGEST_URL": self.services["ingest"].url,
            _API_KEY: self._key("admin"),
        }
        # The commands need these too, where they are set.
        self.env |= {k: v for k, v in self._environ.items() if k.startswith(_CLIENT_SETTINGS)}
        settings = _LOCAL_DEFAULTS | self._environ | self.env | {_SERVICE_KEY: self._key("service")}
        for name, service in self.services.items():
            service.settings = {
                setting: value for setting, value in settings.items() if _may_have(name, setting)
            }

    def _publish_addresses(self) -> None:
        urls = {name: service.url for name, service in self.services.items()}
        write_private(self._services_file, json.dumps(urls, indent=2) + "\n")
        # Last, because scripts take this file as the sign that all is ready.
        write_private(self.env_file, "".join(f"{k}={v}\n" for k, v in self.env.items()))

    def _withdraw_addresses(self) -> None:
        self.env_file.unlink(missing_ok=True)
        self._services_file.unlink(missing_ok=True)


def _stop_together(servers: list[Server]) -> None:
    for server in servers:
        server.ask_to_stop()
    for server in servers:
        server.stop()
