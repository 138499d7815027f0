"""One signed request to a webhook's endpoint."""

import asyncio
import socket
import ssl
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from importlib.metadata import version

import httpx

from matchwire.webhooks.addresses import Networks, allowed_addresses
from matchwire.webhooks.signing import signed_headers
from matchwire_notify.schedule import retry_after

_HEADERS = {"Content-Type": "application/json", "User-Agent": f"matchwire/{version('matchwire')}"}
_MAX_ANSWER_BYTES = 2**16


@dataclass(frozen=True)
class SendResult:
    at: datetime
    duration_ms: int
    status_code: int | None
    error: str | None
    """Why there is no status code."""
    retry_after: timedelta | None

    @property
    def is_success(self) -> bool:
        return self.status_code is not None and 200 <= self.status_code < 300


class _Host:
    """Has its own connections, since they are pooled by address but verified for one name.

    It also has its own thread for look-ups, so that a name server that hangs delays no other host.
    """

    def __init__(self, name: str, allowed: Networks, tls: ssl.SSLContext, seconds: float) -> None:
        self._name, self._allowed = name, allowed
        self._resolver = ThreadPoolExecutor(1)
        # A bare transport follows no redirect, keeps no cookie and uses no proxy.
        self.transport = httpx.AsyncHTTPTransport(tls, limits=httpx.Limits(max_connections=None))
        self._extensions = {"sni_hostname": name, "timeout": {"connect": seconds / 3}}

    async def post(self, url: httpx.URL, headers: dict[str, str], body: bytes) -> httpx.Response:
        """Connects to the very address that it checked, so a changed DNS answer gains nothing."""
        found = await asyncio.get_running_loop().run_in_executor(
            self._resolver, socket.getaddrinfo, self._name, None, 0, socket.SOCK_STREAM
        )
        *first, last = allowed_addresses([str(each[4][0]) for each in found], self._allowed)
        headers = headers | {"Host": url.netloc.decode()}

        async def post_to(address: str) -> httpx.Response:
            pinned = url.copy_with(host=address)
            return await self.transport.handle_async_request(
                httpx.Request(
                    "POST", pinned, headers=headers, content=body, extensions=self._extensions
                )
            )

        for address in first:
            try:
                return await post_to(address)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return await post_to(last)


class WebhookSender:
    def __init__(self, allowed: Networks, timeout_seconds: float) -> None:
        self._allowed, self._timeout_seconds = allowed, timeout_seconds
        self._tls = httpx.create_ssl_context()
        self._hosts: dict[str, _Host] = {}

    async def send(
        self, url: str, notification_id: str, body: bytes, secrets: Sequence[str]
    ) -> SendResult:
        """Returns within the time-out, whatever the endpoint does. Only the status counts."""
        at, started = datetime.now(UTC), time.monotonic()
        headers = _HEADERS | signed_headers(notification_id, body, secrets, at)
        status_code = error = wait = None
        try:
            async with asyncio.timeout(self._timeout_seconds):
                target = httpx.URL(url)
                async with aclosing(await self._host(target).post(target, headers, body)) as answer:
                    status_code = answer.status_code
                    wait = retry_after(answer.headers.get("Retry-After"), datetime.now(UTC))
                    await _discard_body(answer)
        except (TimeoutError, httpx.TimeoutException):
            error = "no answer in time"
        except (OSError, httpx.ConnectError) as failure:
            error = f"cannot connect: {getattr(failure, 'strerror', None) or failure}"
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as failure:
            # Its text may quote what a server answered, which is not ours to show.
            error = f"the request failed: {type(failure).__name__}"
        duration_ms = int(1000 * (time.monotonic() - started))
        return SendResult(at, duration_ms, status_code, None if status_code else error, wait)

    async def aclose(self) -> None:
        for host in self._hosts.values():
            await host.transport.aclose()

    def _host(self, url: httpx.URL) -> _Host:
        if (name := url.raw_host.decode()) not in self._hosts:
            self._hosts[name] = _Host(name, self._allowed, self._tls, self._timeout_seconds)
        return self._hosts[name]


async def _discard_body(answer: httpx.Response) -> None:
    """A connection serves the next request only if this answer was read to its end."""
    async for _ in answer.aiter_raw():
        if answer.num_bytes_downloaded > _MAX_ANSWER_BYTES:
            break
