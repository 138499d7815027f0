"""One exchange with a source. Its key goes out from here, and nothing that comes back has it."""

import asyncio
import logging
import ssl
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain
from urllib.parse import quote, unquote_plus

import httpx

from matchwire import formats
from matchwire.plans.compile_source import SourceRequest
from matchwire.plans.expressions import TaskError
from matchwire.plans.model import format_duration
from matchwire.plans.source_model import KEY_IN_PATH, HttpSource
from matchwire_ingest.pull.secrets import Secret

_MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {
    "User-Agent": f"matchwire/{version('matchwire')}",
    "Accept": "*/*",
    "Accept-Encoding": "gzip",
}


class NoResponseError(TaskError):
    """A time-out or a broken connection, which another attempt may not meet."""


@dataclass(frozen=True)
class SourceResponse:
    status: int
    headers: dict[str, str]
    """By their names in small letters."""
    body: bytes


class _Connections:
    """One transport for each open request, since a shared one polls all its sockets each time.

    A bare transport logs no URL, follows no redirect and keeps no cookie.
    """

    def __init__(self, proxy: str | None) -> None:
        self._proxy, self._tls = proxy, ssl.create_default_context()
        self._idle: dict[object, list[httpx.AsyncHTTPTransport]] = defaultdict(list)

    @asynccontextmanager
    async def send(self, request: httpx.Request) -> AsyncIterator[httpx.Response]:
        idle = self._idle[_origin(request.url)]
        transport = idle.pop() if idle else httpx.AsyncHTTPTransport(self._tls, proxy=self._proxy)
        try:
            async with aclosing(await transport.handle_async_request(request)) as response:
                yield response
        finally:
            idle.append(transport)

    async def aclose(self) -> None:
        for transport in chain.from_iterable(self._idle.values()):
            await transport.aclose()


class SourceClient:
    def __init__(self, connections: _Connections, environ: Mapping[str, str]) -> None:
        self._connections, self._environ = connections, environ

    def secret_of(self, source: HttpSource) -> Secret | None:
        """Raises TaskError."""
        return Secret(self._environ, source.key.secret) if source.key else None

    async def exchange(
        self, source: HttpSource, request: SourceRequest, on_response: Callable[[], None]
    ) -> SourceResponse:
        """Raises TaskError. `on_response` is called when the answer starts to come."""
        secret = self.secret_of(source)
        hidden = secret.hidden_in_text if secret else str
        try:
            async with asyncio.timeout(source.timeout):
                response = await self._following_redirects(source, secret, request, on_response)
        except TimeoutError:
            raise NoResponseError(
                f"no whole answer within {format_duration(source.timeout)}"
            ) from None
        except httpx.ConnectError as error:
            host = httpx.URL(source.url).netloc.decode()
            raise NoResponseError(hidden(f"cannot connect to {host}: {error}")) from None
        except (httpx.HTTPError, OSError) as error:
            # Its text may quote the answer, cut off in the middle of a key.
            raise NoResponseError(f"the connection failed: {type(error).__name__}") from None
        except (TaskError, httpx.InvalidURL, ValueError) as error:
            raise TaskError(hidden(str(error))) from None
        headers = {name: hidden(text) for name, text in response.headers.items()}
        return SourceResponse(
            response.status, headers, secret.hidden_in(response.body) if secret else response.body
        )

    async def _following_redirects(
        self,
        source: HttpSource,
        secret: Secret | None,
        request: SourceRequest,
        on_response: Callable[[], None],
    ) -> SourceResponse:
        headers, body, address = httpx.Headers(_HEADERS, "utf-8"), request.body, request.url
        for name, text in request.headers.items():
            headers[name] = text
        key, key_text = source.key, source.key.prefix + secret.text if source.key and secret else ""
        if key and key.header:
            headers[key.header] = key_text
        if key and KEY_IN_PATH in source.url:
            address = address.replace(KEY_IN_PATH, quote(key_text, safe=""), 1)
        url, home = httpx.URL(address), _origin(httpx.URL(source.url))
        for _ in range(_MAX_REDIRECTS + 1):
            if _origin(url) != home or url.userinfo:
                raise TaskError(f"it points to {url.scheme}://{url.netloc.decode()}, another host")
            if key and key.query:
                url = _with_parameter(url, key.query, key_text)
            sent = httpx.Request(
                "GET" if body is None else "POST", url, headers=headers, content=body
            )
            async with self._connections.send(sent) as answer:
                status = answer.status_code
                if status not in _REDIRECTS or "location" not in answer.headers:
                    on_response()
                    content = await _body(answer, source.max_bytes)
                    return SourceResponse(status, dict(answer.headers), content)
                url = url.join(answer.headers["location"])
                body = body if status in (307, 308) else None
        raise TaskError(f"it redirects more than {_MAX_REDIRECTS} times")


def _origin(url: httpx.URL) -> tuple[str, bytes, int | None]:
    return url.scheme, url.raw_host.lower(), url.port


def _with_parameter(url: httpx.URL, name: str, value: str) -> httpx.URL:
    """The other parameters stay exactly as they are written, since a link may be signed."""
    parts = filter(None, url.query.decode().split("&"))
    others = [part for part in parts if unquote_plus(part.partition("=")[0]) != name]
    query = "&".join([*others, f"{quote(name, safe='')}={quote(value, safe='')}"])
    return url.copy_with(query=query.encode())


def too_large(limit: int) -> TaskError:
    return TaskError(f"its answer is larger than {limit:,} bytes")


async def _body(answer: httpx.Response, limit: int) -> bytes:
    if int(answer.headers.get("content-length", 0)) > limit:
        raise too_large(limit)
    received = bytearray()
    async for part in answer.aiter_raw():
        received += part
        if len(received) > limit:
            raise too_large(limit)
    try:
        # Twice, since a gzip file may travel with gzip as its encoding too.
        body = formats.unpack(formats.unpack(bytes(received)))
    except formats.UnreadableDocumentError as error:
        raise TaskError(error.message) from None
    if len(body) > limit:
        raise too_large(limit)
    return body


@asynccontextmanager
async def http_client(environ: Mapping[str, str]) -> AsyncIterator[SourceClient]:
    """`environ` has the secrets, and may name a proxy."""
    # Its debug messages quote responses, which may repeat a key.
    logging.getLogger("httpcore").setLevel(logging.INFO)
    proxy = environ.get("MATCHWIRE_SOURCE_PROXY") or None
    async with aclosing(_Connections(proxy)) as connections:
        yield SourceClient(connections, environ)
