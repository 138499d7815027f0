"""Real servers, set up as managed services set theirs up."""

import base64
import http.server
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import pytest

from matchwire_cli.local.ports import LOOPBACK, reserve_port
from tests.secured import SecuredKafka

CAP = 8 * 2**20


class ManagedKafka(SecuredKafka):
    """Creates topics unasked, and caps messages. It takes a client's certificate, or a token."""

    def __init__(self, directory, public, private, client_certificate):
        super().__init__(directory, public, private)
        self._trusted, self._mutual = client_certificate, reserve_port()
        self.mutual_tls_listener = f"{LOOPBACK}:{self._mutual.number}"

    def _settings(self):
        settings, mutual = super()._settings(), f",SSL://{self.mutual_tls_listener}"
        protocols = settings["listener.security.protocol.map"]
        module = "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule"
        return settings | {
            "auto.create.topics.enable": "true",
            "message.max.bytes": CAP,
            "listeners": settings["listeners"] + mutual,
            "advertised.listeners": settings["advertised.listeners"] + mutual,
            "listener.security.protocol.map": f"SSL:SSL,{protocols}",
            "listener.name.ssl.ssl.client.auth": "required",
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self._trusted,
            "sasl.enabled.mechanisms": "OAUTHBEARER",
            "listener.name.sasl_ssl.oauthbearer.sasl.jaas.config": (
                f'{module} required unsecuredLoginStringClaim_sub="broker";'
            ),
        }


class _Tokens(http.server.BaseHTTPRequestHandler):
    """Gives a client whose secret is `right` an unsigned token, which Kafka's default takes."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        name, secret = base64.b64decode(self.headers["Authorization"][6:]).decode().split(":")
        parts = {"alg": "none"}, {"sub": name, "iat": time.time(), "exp": time.time() + 600}
        encoded = (base64.urlsafe_b64encode(json.dumps(part).encode()).decode() for part in parts)
        token = ".".join([*encoded, ""]).replace("=", "")
        self.send_response(200 if secret == "right" else 401)
        self.end_headers()
        self.wfile.write(json.dumps({"access_token": token, "expires_in": 600}).encode())

    def log_message(self, *_):
        pass


@contextmanager
def token_endpoint():
    with http.server.ThreadingHTTPServer((LOOPBACK, 0), _Tokens) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{LOOPBACK}:{server.server_port}/token"
        server.shutdown()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


@contextmanager
def pgbouncer(url, mode):
    """Yields the address by which it leads to the server at `url`."""
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install PgBouncer")
    server, port = urlsplit(url), reserve_port()
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        (folder / "users").write_text(f'"{server.username}" "{server.password}"\n')
        (folder / "ini").write_text(
            f"[databases]\n* = host={server.hostname} port={server.port}\n"
            f"[pgbouncer]\nlisten_addr = {LOOPBACK}\nlisten_port = {port.number}\n"
            f"unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = {folder}/users\n"
            f"pool_mode = {mode}\ndefault_pool_size = 60\n"
        )
        user = ["-u", "nobody"] * (os.geteuid() == 0)
        with subprocess.Popen([program, "-q", *user, folder / "ini"]) as process:
            login = server.netloc.rpartition("@")[0]
            try:
                while process.poll() is None and not _is_listening(port.number):
                    time.sleep(0.05)
                yield server._replace(netloc=f"{login}@{LOOPBACK}:{port.number}").geturl()
            finally:
                process.terminate()
                port.release()
