"""Stands between rules-api and the services that cache its catalog, and can make them lag."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from matchwire_cli.local.ports import LOOPBACK


class CatalogProxy(ThreadingHTTPServer):
    def __init__(self):
        super().__init__((LOOPBACK, 0), _Forwarder)
        self.client = httpx.Client(trust_env=False, timeout=30)
        self.passes_updates = threading.Event()
        self.passes_updates.set()

    def insert(self, services):
        self.client.base_url = services["rules-api"].url
        for name in ("ingest", "transform"):
            services[name].settings["MATCHWIRE_API_URL"] = f"http://{LOOPBACK}:{self.server_port}"

    @contextmanager
    def withholding_updates(self):
        """No long poll is answered meanwhile, so a cache learns only what it asks for."""
        self.passes_updates.clear()
        try:
            yield
        finally:
            self.passes_updates.set()


class _Forwarder(BaseHTTPRequestHandler):
    def do_GET(self):
        # The caller sees its connection close, as it would with no proxy.
        with suppress(httpx.TransportError, ConnectionError):
            headers = {"Authorization": self.headers["Authorization"]}
            answer = self.server.client.request(self.command, self.path, headers=headers)
            if "wait=true" in self.path:
                self.server.passes_updates.wait()
            self.send_response(answer.status_code)
            self.send_header("Content-Length", str(len(answer.content)))
            self.end_headers()
            self.wfile.write(answer.content)

    do_PUT = do_GET

    def log_message(self, *_):
        pass
