"""Real Kafka and PostgreSQL for the tests: in Docker where an engine answers, else local."""

import secrets
from contextlib import closing

import docker
import pytest
from docker.errors import DockerException
from requests import RequestException
from testcontainers.community.postgres import PostgresContainer
from testcontainers.core.container import DockerContainer
from testcontainers.core.wait_strategies import LogMessageWaitStrategy

from matchwire_cli.local.kafka import BROKER_SETTINGS, LocalKafka
from matchwire_cli.local.kafka_jars import KAFKA_VERSION
from matchwire_cli.local.ports import LOOPBACK, reserve_port
from matchwire_cli.local.postgres import LocalPostgres
from matchwire_cli.local.postgres_install import POSTGRES_VERSION


def kafka_container(port):
    """The same release and settings as the local broker's, from Apache's own image."""
    settings = BROKER_SETTINGS | {
        "listeners": f"PLAINTEXT://:{port},CONTROLLER://localhost:9093",
        "advertised.listeners": f"PLAINTEXT://{LOOPBACK}:{port}",
        "controller.quorum.voters": "1@localhost:9093",
    }
    env = {f"KAFKA_{name.upper().replace('.', '_')}": str(v) for name, v in settings.items()}
    container = DockerContainer(f"apache/kafka:{KAFKA_VERSION}", env=env)
    # with_bind_ports would publish a broker that has no login on every interface.
    container.ports[str(port)] = (LOOPBACK, port)
    return container.waiting_for(LogMessageWaitStrategy("Kafka Server started"))


@pytest.fixture(scope="session")
def docker_answers():
    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (DockerException, RequestException):
        return False


@pytest.fixture(scope="session")
def kafka(docker_answers, tmp_path_factory):
    """The bootstrap servers of a broker that all tests share."""
    if docker_answers:
        port = reserve_port()
        with kafka_container(port.number):
            yield f"{LOOPBACK}:{port.number}"
        port.release()
    else:
        with LocalKafka(tmp_path_factory.mktemp("kafka")) as server:
            yield server.bootstrap_servers


@pytest.fixture(scope="session")
def postgres(docker_answers, tmp_path_factory):
    """A superuser's URL for a server that all tests share."""
    if docker_answers:
        image = f"postgres:{POSTGRES_VERSION}"
        with PostgresContainer(image, password=secrets.token_hex(16), driver=None) as container:
            yield container.get_connection_url()
    else:
        with LocalPostgres(tmp_path_factory.mktemp("postgres")) as server:
            yield server.url
