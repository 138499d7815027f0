"""Real servers that take only TLS, with a certificate made for the test."""

import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from aiokafka.client import AIOKafkaClient
from aiokafka.protocol.admin import CreateAclsRequest

from matchwire_cli.local.kafka import LocalKafka
from matchwire_cli.local.ports import LOOPBACK, reserve_port
from matchwire_cli.local.postgres import LocalPostgres

_LOGIN = "org.apache.kafka.common.security"
READ, WRITE, CREATE, ALTER, DESCRIBE_CONFIGS, ALTER_CONFIGS = 3, 4, 5, 7, 10, 11


def certificate(folder, name):
    """Self-signed, for loopback. Returns its file and its key's."""
    public, private = folder / f"{name}.pem", folder / f"{name}.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    subject = ["-subj", f"/CN={name}", "-addext", f"subjectAltName=IP:{LOOPBACK}"]
    files = ["-out", public, "-keyout", private]
    subprocess.run([*command.split(), *subject, *files], check=True, capture_output=True)
    return public, private


async def allow(broker, user, prefix, *on_topics, on_cluster=()):
    """Also what the docs list for groups and transactions."""
    topic, group, cluster, transactional_id = 2, 3, 4, 5
    literal, prefixed, allowed = 3, 4, 3
    client = AIOKafkaClient(bootstrap_servers=broker.own_listener)
    await client.bootstrap()
    grants = {topic: on_topics, group: [READ], transactional_id: [WRITE], cluster: on_cluster}
    for kind, operations in grants.items():
        resource = ("kafka-cluster", literal) if kind == cluster else (prefix, prefixed)
        for operation in operations:
            acl = (kind, *resource, f"User:{user}", "*", operation, allowed)
            answer = await client.send(client.get_random_node(), CreateAclsRequest(*acl))
            assert answer.creation_responses[0][0] == 0
    await client.close()


class SecuredKafka(LocalKafka):
    """Its user `matchwire` may do only what ACLs allow. The test's own listener may do all."""

    def __init__(self, directory, public, private):
        super().__init__(directory)
        self.password, self._own = secrets.token_hex(), reserve_port()
        self.own_listener = f"{LOOPBACK}:{self._own.number}"
        self._pem = private.read_text() + public.read_text()

    def _format_options(self):
        return super()._format_options() + [
            f"--add-scram=SCRAM-SHA-{bits}=[name=matchwire,password={self.password}]"
            for bits in (256, 512)
        ]

    def _settings(self):
        (self.directory / "server.pem").write_text(self._pem)
        settings = super()._settings()
        secured, own = f"SASL_SSL://{self.bootstrap_servers}", f"PLAINTEXT://{self.own_listener}"
        scram, named = f"{_LOGIN}.scram.ScramLoginModule required;", "listener.name.sasl_ssl"
        protocols = "listener.security.protocol.map"
        return settings | {
            "listeners": f"{secured},{own},{settings['listeners'].split(',')[1]}",
            "advertised.listeners": f"{secured},{own}",
            protocols: f"SASL_SSL:SASL_SSL,{settings[protocols]}",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": "server.pem",
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
            f"{named}.plain.sasl.jaas.config": (
                f'{_LOGIN}.plain.PlainLoginModule required user_matchwire="{self.password}";'
            ),
            f"{named}.scram-sha-256.sasl.jaas.config": scram,
            f"{named}.scram-sha-512.sasl.jaas.config": scram,
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": "User:ANONYMOUS",
        }


class SecuredPostgres(LocalPostgres):
    """The system's PostgreSQL, since that of the `local` extra is built without TLS."""

    _locale = ()

    def __init__(self, public, private):
        # Before version 16 it enters its folder by the full path, and pytest's are closed to it.
        self._folder = tempfile.TemporaryDirectory(prefix="matchwire-tls-")
        super().__init__(self._folder.name)
        self._files = {"server.crt": public, "server.key": private}

    def stop(self):
        super().stop()
        self._folder.cleanup()

    def _prepare(self, lock):
        self.directory.chmod(0o711)
        return super()._prepare(lock)

    def _programs(self):
        found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
        if not (found := list(filter(None, found))):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("install PostgreSQL to test TLS")
        return Path(found[-1]).resolve().parent

    def _settings(self):
        owner = self._data.stat()
        for name, source in self._files.items():
            Path(shutil.copy(source, self._data / name)).chmod(0o600)
            os.chown(self._data / name, owner.st_uid, owner.st_gid)
        (self._data / "pg_hba.conf").write_text("hostssl all all 127.0.0.1/32 scram-sha-256\n")
        return super()._settings() | {"ssl": "on"}
