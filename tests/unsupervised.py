"""Services that nothing restarts, so that a test can stop and start each by hand."""

import json
import secrets
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from matchwire_cli.local.server import wait_until_ready
from tests.chaos.fleet import Replica
from tests.system import PIPELINE, new_database, unique, without_settings

_FOR_CLIENTS = ("KAFKA", "DATABASE_URL", "API_URL", "INGEST_URL", "API_KEY", "PREFIX")


@contextmanager
def started(services):
    """Takes replicas with their settings, by name. The result will do for `user_of`."""
    try:
        for service in services.values():
            service.launch()
        wait_until_ready(list(services.values()))
        settings = services["rules-api"].settings
        env = {
            n: text for n, text in settings.items() if n.removeprefix("MATCHWIRE_") in _FOR_CLIENTS
        }
        yield SimpleNamespace(services=services, env=env)
    finally:
        for service in services.values():
            service.kill()
            service.stop()


def unsupervised_system(kafka, postgres, directory, **settings):
    command = [sys.executable, "-m", "matchwire_cli", "run"]
    services = {name: Replica(name, directory, command) for name in PIPELINE}
    own = {
        "kafka": kafka,
        "database_url": new_database(postgres),
        "api_url": services["rules-api"].url,
        "ingest_url": services["ingest"].url,
        "api_key": secrets.token_urlsafe(),
        "service_key": secrets.token_urlsafe(),
        "prefix": unique("mw"),
        "partitions": 1,
        "session_timeout_seconds": 4,
    }
    for service in services.values():
        named = {f"MATCHWIRE_{name.upper()}": str(v) for name, v in (own | settings).items()}
        service.settings = without_settings() | named
    return started(services)


def logged(service, level):
    lines = (line for line in service.log.read_text().splitlines() if line.startswith("{"))
    return [entry for entry in map(json.loads, lines) if entry["level"] == level]
