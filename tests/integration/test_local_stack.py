"""The local servers and the stack that supervises them, on the real programs."""

import hashlib
import http.server
import io
import json
import os
import signal
import socket
import stat
import subprocess
import sys
import threading
import time
import uuid
import zipfile
from urllib.parse import urlsplit

import asyncpg
import httpx
import psutil
import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient, NewTopic

from matchwire_cli.local import kafka_jars
from matchwire_cli.local.errors import AlreadyRunning, LocalStackError
from matchwire_cli.local.kafka import MAX_MESSAGE_BYTES, LocalKafka
from matchwire_cli.local.ports import reserve_port
from matchwire_cli.local.postgres import LocalPostgres
from matchwire_cli.local.stack import SERVICE_PORTS, Stack
from matchwire_cli.local.supervisor import restart_delay


def eventually(condition):
    """The deadline only ends a hang."""
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def listening_hosts(pid):
    connections = psutil.Process(pid).net_connections("tcp")
    return {each.laddr.ip for each in connections if each.status == psutil.CONN_LISTEN}


async def create_topic(bootstrap):
    topic = f"test-{uuid.uuid4().hex}"
    admin = AIOKafkaAdminClient(bootstrap_servers=bootstrap)
    await admin.start()
    try:
        await admin.create_topics([NewTopic(topic, 1, 1)])
    finally:
        await admin.close()
    return topic


async def produce(bootstrap, topic, value):
    async with AIOKafkaProducer(
        bootstrap_servers=bootstrap, enable_idempotence=True, max_request_size=MAX_MESSAGE_BYTES
    ) as producer:
        await producer.send_and_wait(topic, value)


async def consume_next(bootstrap, topic):
    async with AIOKafkaConsumer(
        topic,
        bootstrap_servers=bootstrap,
        group_id=topic,
        auto_offset_reset="earliest",
        enable_auto_commit=False,
        session_timeout_ms=5000,
        heartbeat_interval_ms=500,
    ) as consumer:
        batches = await consumer.getmany(timeout_ms=120_000, max_records=1)
        await consumer.commit()
    [[record]] = batches.values()
    return record.value


async def query(url, sql):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetchval(sql)
    finally:
        await connection.close()


async def test_kafka_carries_a_19_mib_message(kafka):
    topic = await create_topic(kafka)
    value = os.urandom(19 * 2**20)
    await produce(kafka, topic, value)
    assert await consume_next(kafka, topic) == value


@pytest.mark.chaos
async def test_kafka_keeps_records_offsets_and_port_through_a_stop_and_a_crash(tmp_path):
    with LocalKafka(tmp_path / "odd: nämé") as server:
        address = server.bootstrap_servers
        assert listening_hosts(server.pid) == {"127.0.0.1"}
        topic = await create_topic(address)
        await produce(address, topic, b"first")
        for end, value, expected in [
            (server.stop, b"second", b"first"),
            (server.kill, b"third", b"second"),
        ]:
            end()
            server.start()
            await produce(address, topic, value)
            assert await consume_next(address, topic) == expected


async def test_postgres_keeps_rows_and_port_through_a_stop_and_a_crash(tmp_path):
    private = tmp_path / "private"
    private.mkdir(mode=0o700)
    with LocalPostgres(private / "odd: nämé") as server:
        url = server.url
        assert listening_hosts(server.pid) == {"127.0.0.1"}
        await query(url, "create table goals (minute int)")
        for count, end in enumerate([server.stop, server.kill], start=1):
            await query(url, "insert into goals values (90)")
            end()
            server.start()
            assert await query(url, "select count(*) from goals") == count
    assert stat.S_IMODE(private.stat().st_mode) == 0o700


async def test_postgres_wants_its_password(postgres):
    assert await query(postgres, "select lower('ÖZIL')") == "özil"
    with pytest.raises(asyncpg.InvalidPasswordError):
        await query(postgres.replace(urlsplit(postgres).password, "wrong"), "select 1")


def test_a_busy_port_is_passed_over(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        with LocalPostgres(tmp_path, port=busy) as server:
            assert server.port != busy


def test_a_port_that_is_chosen_but_not_yet_bound_is_passed_over():
    first = reserve_port()
    second = reserve_port([first.number])
    first.release()
    third = reserve_port([first.number])
    second.release()
    third.release()
    assert second.number != first.number == third.number


def test_a_failed_start_shows_the_log(tmp_path):
    with LocalPostgres(tmp_path) as server:
        (tmp_path / "data" / "postgresql.conf").write_text("work_mem = lots\n")
    with pytest.raises(LocalStackError, match="work_mem") as failure:
        server.start()
    assert f"log: {server.log}" in str(failure.value)


class Repository(http.server.BaseHTTPRequestHandler):
    """Serves any Maven artifact, with no dependencies, and the server's `jar` as its content."""

    def do_GET(self):
        *group, artifact, version, name = self.path.strip("/").split("/")
        pom = (
            f"<project><groupId>{'.'.join(group)}</groupId><artifactId>{artifact}</artifactId>"
            f"<version>{version}</version></project>"
        )
        body = {"pom": pom.encode(), "jar": self.server.jar}.get(name.rpartition(".")[2])
        self.send_response(200 if body else 404)
        self.end_headers()
        self.wfile.write(body or b"")


def test_a_download_counts_only_with_its_pinned_hash(tmp_path, monkeypatch, capsys):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("Main.class", "code")
    whole = content.getvalue()
    monkeypatch.setattr(kafka_jars, "cache_dir", lambda: tmp_path)
    pins = tmp_path / "pins"
    names = (line.split()[1] for line in kafka_jars._PINS.read_text().splitlines())
    pins.write_text("".join(f"{hashlib.sha256(whole).hexdigest()}  {name}\n" for name in names))
    monkeypatch.setattr(kafka_jars, "_PINS", pins)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Repository) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("MATCHWIRE_MAVEN_REPOSITORY", f"http://127.0.0.1:{mirror.server_port}")
        mirror.jar = whole.replace(b"code", b"evil")
        with pytest.raises(LocalStackError, match="pinned SHA-256"):
            kafka_jars.kafka_jars()
        mirror.jar = whole
        jars = kafka_jars.kafka_jars()
        mirror.shutdown()
    assert [jar.read_bytes() for jar in jars.iterdir()] == [whole, whole]
    assert "Downloading Apache Kafka" in capsys.readouterr().err
    assert kafka_jars.kafka_jars() == jars


# Answers every request with its own settings, and connects to nothing.
STAND_IN = """
import http.server, json, os, sys
if os.environ.get("BROKEN") == sys.argv[1]:
    sys.exit("no such luck")
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        settings = {k: v for k, v in os.environ.items() if k.startswith("MATCHWIRE_")}
        self.wfile.write(json.dumps(settings).encode())
address = os.environ["MATCHWIRE_HOST"], int(os.environ["MATCHWIRE_PORT"])
http.server.HTTPServer(address, Handler).serve_forever()
"""
STAND_IN_COMMAND = [sys.executable, "-c", STAND_IN]
UP = f"""
import functools, typer
from matchwire_cli import foreground
from matchwire_cli.commands import up
foreground.Stack = functools.partial(foreground.Stack, service_command={STAND_IN_COMMAND!r})
typer.run(up.up)
"""


@pytest.fixture
def other_servers(kafka, postgres):
    return {"MATCHWIRE_KAFKA": kafka, "MATCHWIRE_DATABASE_URL": postgres}


def stand_in_stack(directory, environ):
    return Stack(directory, environ=environ, service_command=STAND_IN_COMMAND)


def settings_of(service):
    return httpx.get(service.url, trust_env=False).json()


def read_env(directory):
    return dict(line.split("=", 1) for line in (directory / "env").read_text().splitlines())


def test_the_stack_publishes_its_addresses_while_it_runs(tmp_path, other_servers):
    with stand_in_stack(tmp_path, other_servers) as stack:
        urls = json.loads((tmp_path / "services.json").read_text())
        key = stack.env["MATCHWIRE_API_KEY"]
        assert urls.keys() == SERVICE_PORTS.keys()
        assert read_env(tmp_path) == other_servers | {
            "MATCHWIRE_API_URL": urls["rules-api"],
            "MATCHWIRE_INGEST_URL": urls["ingest"],
            "MATCHWIRE_API_KEY": key,
        }
        assert stat.S_IMODE(stack.env_file.stat().st_mode) == 0o600
        assert (stack.kafka, stack.postgres) == (None, None)
    assert not stack.env_file.exists()
    with stand_in_stack(tmp_path, other_servers) as again:
        assert again.env["MATCHWIRE_API_KEY"] == key


def test_each_service_gets_only_its_own_secrets(tmp_path, other_servers):
    environ = other_servers | {"MATCHWIRE_PREFIX": "staging", "MATCHWIRE_HOST": "0.0.0.0"}
    with stand_in_stack(tmp_path, environ) as stack:
        seen = {name: settings_of(service) for name, service in stack.services.items()}

    def holders(setting):
        return {name for name in seen if setting in seen[name]}

    assert holders("MATCHWIRE_API_KEY") == {"rules-api"}
    assert holders("MATCHWIRE_DATABASE_URL") == {"rules-api", "sink", "conciliate", "notify"}
    assert holders("MATCHWIRE_SERVICE_KEY") == set(SERVICE_PORTS)
    assert holders("MATCHWIRE_PREFIX") == seen.keys()
    assert {each["MATCHWIRE_HOST"] for each in seen.values()} == {"127.0.0.1"}
    assert len({each["MATCHWIRE_STATE_DIR"] for each in seen.values()}) == len(seen)


def test_a_killed_service_comes_back_on_its_port(tmp_path, other_servers):
    with stand_in_stack(tmp_path, other_servers) as stack:
        sink = stack.services["sink"]
        killed, before = sink.pid, settings_of(sink)
        os.kill(killed, signal.SIGKILL)
        eventually(lambda: sink.pid not in (None, killed) and sink.is_ready())
        assert settings_of(sink) == before


def test_restarts_slow_down_in_a_crash_loop_and_recover_after_a_good_run():
    delays = [0]
    for _ in range(8):
        delays.append(restart_delay(delays[-1], lifetime=1))
    assert delays[1:] == [0.25, 0.5, 1, 2, 4, 8, 15, 15]
    assert restart_delay(15, lifetime=60) == 0.25


def test_a_second_stack_in_one_folder_is_refused(tmp_path, other_servers):
    with stand_in_stack(tmp_path, other_servers) as first:
        with pytest.raises(AlreadyRunning), stand_in_stack(tmp_path, other_servers):
            pass
        assert read_env(tmp_path) == first.env


def test_a_service_that_cannot_start_stops_the_rest(tmp_path, other_servers):
    (tmp_path / "env").write_text("MATCHWIRE_API_KEY=stale\n")
    stack = stand_in_stack(tmp_path, other_servers | {"BROKEN": "transform"})
    with pytest.raises(LocalStackError, match=r"(?s)no such luck.*logs/transform\.log"), stack:
        pass
    assert [service.pid for service in stack.services.values()] == [None] * len(SERVICE_PORTS)
    assert not stack.env_file.exists()


@pytest.mark.chaos
async def test_up_leaves_nothing_running_and_finds_its_data_again(tmp_path, start_up):
    settings = {}
    for run, (ending, exit_code) in enumerate(
        [(signal.SIGTERM, 0), (signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 0)], start=1
    ):
        # The later runs start as from a shell that loaded the earlier run's settings.
        up = start_up(settings)
        settings = read_env(tmp_path)
        url = settings["MATCHWIRE_DATABASE_URL"]
        await query(url, "create table if not exists runs (id serial)")
        await query(url, "insert into runs default values")
        assert await query(url, "select count(*) from runs") == run

        started = up.children(recursive=True)
        assert {"java", "postgres"} <= {child.name() for child in up.children()}
        up.send_signal(ending)
        assert up.wait() == exit_code
        eventually(lambda started=started: all(map(has_ended, started)))


@pytest.fixture
def start_up(tmp_path):
    """Runs `matchwire up` with stand-in services and returns once it is ready."""
    processes = []

    def start(settings):
        environ = {k: v for k, v in os.environ.items() if not k.startswith("MATCHWIRE_")}
        command = [sys.executable, "-c", UP, "--dir", tmp_path]
        up = psutil.Popen(command, env=environ | settings, stdout=subprocess.PIPE)
        processes.append(up)
        assert up.stdout.readline().startswith(b"Matchwire is ready")
        return up

    yield start
    for up in processes:
        if up.poll() is None:
            up.terminate()
        up.communicate()
