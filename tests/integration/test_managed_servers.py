"""The pipeline on a broker that creates topics unasked and caps messages at 8 MB."""

import asyncio
import os
import shlex
import subprocess
import sys
from contextlib import ExitStack
from itertools import pairwise

import pytest
from aiokafka import AIOKafkaProducer
from aiokafka.admin import NewTopic
from aiokafka.errors import KafkaError

from matchwire.kafka import clients
from matchwire.kafka.security import connection_options
from matchwire.kafka.topic_admin import KafkaSetupError, TopicAdmin
from matchwire.kafka.topic_specs import TopicSpec
from matchwire.service.settings import Settings
from matchwire_cli.local.server import wait_until_ready
from tests import secured
from tests.made_up import RULES, game
from tests.managed import CAP, ManagedKafka, pgbouncer, token_endpoint
from tests.secured import DESCRIBE_CONFIGS, READ, WRITE, allow, certificate
from tests.system import new_database, running_system, unique, user_of, without_settings


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("managed")


@pytest.fixture(scope="module")
def broker(folder):
    client, _ = certificate(folder, "client")
    kafka = ManagedKafka(folder / "kafka", *certificate(folder, "kafka"), client)
    with ExitStack() as stack:
        stack.callback(kafka.stop)
        kafka.launch()
        stack.callback(kafka.kill)
        wait_until_ready([kafka])
        yield kafka


def matchwire(*arguments, **settings):
    named = {f"MATCHWIRE_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "matchwire_cli", *arguments]
    return subprocess.run(
        command, env=without_settings() | named, capture_output=True, text=True, timeout=120
    )


async def create_topics(broker, topics):
    async with clients.admin(Settings(kafka=broker.own_listener)) as admin:
        assert not any(error[1] for error in (await admin.create_topics(topics)).topic_errors)


async def configs(broker, prefix):
    settings = Settings(kafka=broker.own_listener)
    async with clients.admin(settings) as admin:
        names = [name for name in await admin.list_topics() if name.startswith(prefix)]
        return await TopicAdmin(admin, settings).configs(names)


async def assert_refused(**settings):
    client = AIOKafkaProducer(**connection_options(Settings(**settings)))
    with pytest.raises(KafkaError):
        await client.start()
    await client.stop()


async def test_with_mutual_tls_and_pgbouncer_an_unfit_topic_is_mended_and_the_cap_is_kept(
    broker, folder, postgres, tmp_path
):
    prefix, address = unique("mw"), broker.mutual_tls_listener
    tls = {"kafka_protocol": "SSL", "kafka_ca_file": folder / "kafka.pem"}
    await assert_refused(kafka=address, **tls)
    tls |= {"kafka_cert_file": folder / "client.pem", "kafka_key_file": folder / "client.key"}
    own = tls | {"prefix": prefix}
    changes = secured.CREATE, secured.ALTER, secured.ALTER_CONFIGS
    await allow(
        broker,
        "CN=client",
        f"{prefix}.",
        READ,
        WRITE,
        DESCRIBE_CONFIGS,
        *changes,
        on_cluster=[DESCRIBE_CONFIGS],
    )
    normalized = f"{prefix}.normalized.match"
    await create_topics(broker, [NewTopic(normalized, 1, 1)])
    with pgbouncer(postgres, "session") as pooler:
        url = f"{new_database(pooler)}?connect_timeout=5&keepalives=1&options=-c%20work_mem%3D8MB"
        found = matchwire("doctor", kafka=address, database_url=url, **own)
        assert (found.returncode, found.stdout.count("CHANGE")) == (1, 1), found
        assert f"set cleanup.policy=compact on {normalized}" in found.stdout
        with running_system(address, pooler, tmp_path, database_url=url, **own) as stack:
            assert matchwire("doctor", kafka=address, database_url=url, **own).returncode == 0
            stack.env["MATCHWIRE_DATABASE_URL"] = url.partition("?")[0]
            async with user_of(stack) as mw:
                provider = await mw.provider(RULES)
                await mw.push(provider, game(home_goals=1))
                assert [row["home_score"] for row in await mw.rows("feed.match", provider)] == [1]
                largest = os.urandom(CAP - 3 * 2**19)
                assert (await mw.push(provider, largest))["status"] == "held"
                refused = await mw.ingest.post(f"/feeds/{provider}/match", content=largest + b" ")
                assert (refused.status_code, "6.5 MiB" in refused.text) == (413, True)
    stored = await configs(broker, prefix)
    assert stored[normalized]["cleanup.policy"][0] == "compact"
    set_on_the_topic = 1
    assert {config["cleanup.policy"][1] for config in stored.values()} == {set_on_the_topic}


async def test_with_a_token_a_user_who_may_not_create_topics_is_told_which_to_ask_for(
    broker, folder, postgres, tmp_path
):
    prefix, address = unique("mw"), broker.bootstrap_servers
    await allow(broker, "team", f"{prefix}.", READ, WRITE, DESCRIBE_CONFIGS)
    with token_endpoint() as tokens:
        own = {
            "prefix": prefix,
            "database_url": new_database(postgres),
            "kafka_protocol": "SASL_SSL",
            "kafka_ca_file": folder / "kafka.pem",
            "kafka_mechanism": "OAUTHBEARER",
            "kafka_token_url": tokens,
            "kafka_username": "team",
            "kafka_password": "right",
            "kafka_replicas": 1,
            "kafka_max_message_bytes": CAP,
        }
        await assert_refused(kafka=address, **own | {"kafka_password": "wrong"})
        refused = await asyncio.to_thread(matchwire, "migrate", kafka=address, **own)
        assert (refused.returncode, "doctor --topics" in refused.stderr) == (2, True), refused
        listed = matchwire("doctor", "--topics", kafka=address, **own).stdout.splitlines()
        await create_topics(broker, [as_topic(line) for line in listed if "--create" in line])
        with running_system(address, postgres, tmp_path, **own) as stack:
            async with user_of(stack) as mw:
                await mw.publish("espn", RULES, rebuild=True)
                await mw.push("espn", game(home_goals=2))
                assert [row["home_score"] for row in await mw.rows("feed.match", "espn")] == [2]
                await mw.call("POST", "/api/providers", name="late")
                with pytest.raises(AssertionError, match=rf"409.*{prefix}\.in\.late\.match"):
                    await mw.publish("late", RULES)


def as_topic(command):
    words = shlex.split(command)
    pairs = list(pairwise(words))
    options = dict(pairs)
    config = dict(value.split("=") for option, value in pairs if option == "--config")
    return NewTopic(options["--topic"], int(options["--partitions"]), 1, topic_configs=config)


def test_the_doctor_notices_a_pooler_in_transaction_mode(kafka, postgres):
    with pgbouncer(new_database(postgres), "transaction") as url:
        found = matchwire("doctor", kafka=kafka, database_url=url, prefix=unique("mw"))
    assert (found.returncode, "pool_mode to session" in found.stdout) == (1, True), found


async def test_a_configuration_that_the_cluster_refuses_is_a_final_error(kafka):
    settings = Settings(kafka=kafka)
    async with clients.admin(settings) as admin:
        with pytest.raises(KafkaSetupError, match=r"InvalidConfiguration.*doctor --topics"):
            await TopicAdmin(admin, settings).ensure([TopicSpec(unique("t"), 1, {"no.such": "1"})])
