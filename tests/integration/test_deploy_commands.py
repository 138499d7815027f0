"""The production overlay's commands and settings, on servers that take only TLS.

test_faults_services.py runs those of the Compose file.
"""

import asyncio
import ssl
from contextlib import ExitStack
from types import SimpleNamespace

import asyncpg
import pytest
from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaConnectionError, KafkaError

from matchwire.kafka.security import connection_options
from matchwire.service.settings import Settings
from matchwire_cli.local.server import wait_until_ready
from tests.deployment import SERVICES, production_container, production_settings
from tests.made_up import RULES, game
from tests.secured import (
    ALTER,
    ALTER_CONFIGS,
    CREATE,
    DESCRIBE_CONFIGS,
    READ,
    WRITE,
    SecuredKafka,
    SecuredPostgres,
    allow,
    certificate,
)
from tests.system import eventually, user_of
from tests.unsupervised import KEYS, replicas, started

pytestmark = pytest.mark.chaos


async def assert_a_goal_arrives(mw, provider, goals):
    await mw.push(provider, game(home_goals=goals))
    assert [row["home_score"] for row in await mw.rows("feed.match", provider)] == [goals]


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secured")
    postgres = SecuredPostgres(*certificate(folder, "postgres"))
    kafka = SecuredKafka(folder / "kafka", *certificate(folder, "kafka"))
    with ExitStack() as stack:
        for server in (kafka, postgres):
            stack.callback(server.stop)
            server.launch()
        stack.callback(kafka.kill)
        wait_until_ready([kafka, postgres])
        asyncio.run(
            allow(
                kafka,
                "matchwire",
                "matchwire.",
                READ,
                WRITE,
                CREATE,
                ALTER,
                DESCRIBE_CONFIGS,
                ALTER_CONFIGS,
            )
        )
        yield SimpleNamespace(kafka=kafka, postgres=postgres, ca=folder)


@pytest.fixture(scope="module")
def production(servers, tmp_path_factory):
    login = {
        "MATCHWIRE_KAFKA_USERNAME": "matchwire",
        "MATCHWIRE_KAFKA_PASSWORD": servers.kafka.password,
    }
    given = {
        "matchwire": KEYS | {"MATCHWIRE_DATABASE_URL": servers.postgres.url},
        "matchwire-kafka": login,
    }
    addresses = {
        production_settings()["MATCHWIRE_KAFKA"]: servers.kafka.bootstrap_servers,
        "/etc/matchwire/ca": str(servers.ca),
    }
    containers = [production_container(name, given) for name in SERVICES]
    for container in containers:
        container.environment["MATCHWIRE_KAFKA_REPLICAS"] = "1"  # Here there is one broker.
    folder = tmp_path_factory.mktemp("production")
    with started(replicas(containers, folder, addresses, "matchwire-{}".format)) as system:
        yield system


async def test_the_production_overlay_works_with_tls_scram_and_the_documented_acls(production):
    async with user_of(production) as mw:
        provider = await mw.provider(RULES)
        await assert_a_goal_arrives(mw, provider, 1)
        await eventually(lambda: mw.db.fetch("TABLE golden.match"), "the golden record")
        sessions = "SELECT DISTINCT ssl FROM pg_stat_ssl"
        assert [tuple(row) for row in await mw.db.fetch(sessions)] == [(True,)]


async def test_faust_logs_in_with_plain_too(production):
    async with user_of(production) as mw:
        transform = production.services["transform"]
        assert await transform.drain() == 0
        transform.settings["MATCHWIRE_KAFKA_MECHANISM"] = "PLAIN"
        await transform.bring_up()
        await assert_a_goal_arrives(mw, await mw.provider(RULES), 2)


async def log_in(servers, **changes):
    settings = {
        "kafka": servers.kafka.bootstrap_servers,
        "kafka_protocol": "SASL_SSL",
        "kafka_username": "matchwire",
        "kafka_password": servers.kafka.password,
        "kafka_ca_file": servers.ca / "kafka.pem",
    }
    client = AIOKafkaProducer(**connection_options(Settings(**settings | changes)))
    try:
        await client.start()
        return len(client.client.cluster.brokers())
    finally:
        await client.stop()


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"])
async def test_kafka_takes_the_right_password_alone(servers, mechanism):
    assert await log_in(servers, kafka_mechanism=mechanism) == 1
    with pytest.raises(KafkaError):
        await log_in(servers, kafka_mechanism=mechanism, kafka_password="wrong")


async def test_a_server_with_an_unknown_certificate_is_refused(servers):
    with pytest.raises(KafkaConnectionError):
        await log_in(servers, kafka_ca_file=servers.ca / "postgres.pem")
    with pytest.raises(ssl.SSLCertVerificationError):
        await asyncpg.connect(
            f"{servers.postgres.url}?sslmode=verify-full&sslrootcert={servers.ca}/kafka.pem"
        )


async def test_ingest_answers_503_while_kafka_is_unavailable(servers, production):
    async with user_of(production) as mw:
        provider = await mw.provider(RULES)
        await assert_a_goal_arrives(mw, provider, 0)
        servers.kafka.kill()
        for _ in range(2):
            answer = await mw.ingest.post(f"/feeds/{provider}/match", json=game(home_goals=1))
            assert (answer.status_code, answer.headers["retry-after"]) == (503, "5")
        assert answer.json()["detail"] == "Kafka is unavailable"
        assert all(service.pid for service in production.services.values())
