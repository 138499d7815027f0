"""The deployment files' services, which nothing restarts: a test stops and starts each by hand.

Only what a container or a cluster would provide is replaced: addresses, mounts and secrets.
"""

import json
import os
import secrets
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from matchwire_cli.local.server import wait_until_ready
from tests.chaos.fleet import Replica
from tests.deployment import SERVICES, compose_container
from tests.system import new_database, unique

_FOR_CLIENTS = ("KAFKA", "DATABASE_URL", "API_URL", "INGEST_URL", "API_KEY", "PREFIX")
PATH = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"}
KEYS = {f"MATCHWIRE_{name}_KEY": secrets.token_hex() for name in ("API", "SERVICE")}


def replaced(environment, addresses):
    def replace(text):
        for deployed, local in addresses.items():
            text = text.replace(deployed, local)
        return text

    return PATH | {name: replace(text) for name, text in environment.items()}


def replicas(containers, directory, addresses, host_of):
    services = {
        container.command[-1]: Replica(container.command[-1], directory, container.command[:-1])
        for container in containers
    }
    addresses = addresses | {f"http://{host_of(n)}:8000": each.url for n, each in services.items()}
    for container, service in zip(containers, services.values(), strict=True):
        service.settings = replaced(container.environment, addresses)
    return services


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


def compose_system(kafka, postgres, directory, adjust=None, **more):
    """`more` are settings that the Compose file leaves at their defaults.

    `adjust` gets the services before they start.
    """
    password = secrets.token_hex()
    containers = [compose_container(n, KEYS | {"POSTGRES_PASSWORD": password}) for n in SERVICES]
    addresses = {
        "kafka:19092": kafka,
        f"postgresql://matchwire:{password}@postgres:5432/matchwire": new_database(postgres),
    }
    services = replicas(containers, directory, addresses, str)
    more["prefix"] = unique("mw")  # Other tests share this Kafka.
    named = {f"MATCHWIRE_{name.upper()}": str(value) for name, value in more.items()}
    for service in services.values():
        service.settings = named | service.settings
    if adjust:
        adjust(services)
    return started(services)


def logged(service, level):
    lines = (line for line in service.log.read_text().splitlines() if line.startswith("{"))
    return [entry for entry in map(json.loads, lines) if entry["level"] == level]
