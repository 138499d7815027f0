"""One exchange with a source. Its key goes out from here, and nothing that comes back has it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version
from urllib.parse import quote

import aiohttp
from yarl import URL

from matchwire import formats
from matchwire.plans.compile_source import SourceRequest
from matchwire.plans.expressions import TaskError
from matchwire.plans.model import format_duration
from matchwire.plans.source_model import KEY_IN_PATH, HttpSource
from matchwire_ingest.pull.secrets import Secret

_MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)


class NoReply(TaskError):
    """A time-out or a broken connection, which another attempt may not meet."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: dict[str, str]
    """By their names in small letters."""
    body: bytes


class Http:
    def __init__(self, session: aiohttp.ClientSession, environ: Mapping[str, str]) -> None:
        self._session, self._environ = session, environ

    def secret_of(self, source: HttpSource) -> Secret | None:
        """Raises TaskError."""
        return Secret(self._environ, source.key.secret) if source.key else None

    async def exchange(
        self, source: HttpSource, request: SourceRequest, answering: Callable[[], None]
    ) -> Reply:
        """Raises TaskError. `answering` is called when the answer starts to come."""
        secret = self.secret_of(source)
        hidden = secret.hidden_in_text if secret else str
        try:
            async with asyncio.timeout(source.timeout):
                reply = await self._following_redirects(source, secret, request, answering)
        except TimeoutError:
            raise NoReply(f"no whole answer within {format_duration(source.timeout)}") from None
        except aiohttp.ClientConnectorError as error:
            raise NoReply(hidden(str(error))) from None
        except (aiohttp.ClientError, OSError) as error:
            # Its text may quote the answer, cut off in the middle of a key.
            raise NoReply(f"the connection failed: {type(error).__name__}") from None
        except (TaskError, ValueError) as error:
            raise TaskError(hidden(str(error))) from None
        headers = {name: hidden(text) for name, text in reply.headers.items()}
        return Reply(reply.status, headers, secret.hidden_in(reply.body) if secret else reply.body)

    async def _following_redirects(
        self,
        source: HttpSource,
        secret: Secret | None,
        request: SourceRequest,
        answering: Callable[[], None],
    ) -> Reply:
        headers, body, address = dict(request.headers), request.body, request.url
        key, key_text = source.key, source.key.prefix + secret.text if source.key and secret else ""
        if key and key.header:
            headers[key.header] = key_text
        if key and KEY_IN_PATH in source.url:
            address = address.replace(KEY_IN_PATH, quote(key_text, safe=""), 1)
        url, home = URL(address, encoded=True), _origin(URL(source.url))
        for _ in range(_MAX_REDIRECTS + 1):
            if _origin(url) != home or url.raw_user or url.raw_password:
                raise TaskError(f"it points to {url.scheme}://{url.host}:{url.port}, another host")
            if key and key.query:
                url = url.without_query_params(key.query).extend_query({key.query: key_text})
            async with self._session.request(
                "GET" if body is None else "POST",
                url,
                headers=headers,
                data=body,
                allow_redirects=False,
            ) as answer:
                if answer.status not in _REDIRECTS or "location" not in answer.headers:
                    answering()
                    received = {name.lower(): text for name, text in answer.headers.items()}
                    return Reply(answer.status, received, await _body(answer, source.max_bytes))
                url = url.join(URL(answer.headers["location"]))
                body = body if answer.status in (307, 308) else None
        raise TaskError(f"it redirects more than {_MAX_REDIRECTS} times")


def _origin(url: URL) -> tuple[str, str, int | None]:
    return url.scheme, (url.raw_host or "").lower(), url.port


def too_large(limit: int) -> TaskError:
    return TaskError(f"its answer is larger than {limit:,} bytes")


async def _body(answer: aiohttp.ClientResponse, limit: int) -> bytes:
    if (answer.content_length or 0) > limit:
        raise too_large(limit)
    received = bytearray()
    async for part in answer.content.iter_any():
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
async def http_client(environ: Mapping[str, str]) -> AsyncIterator[Http]:
    """`environ` has the secrets, and may name a proxy."""
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        headers={"User-Agent": f"matchwire/{version('matchwire')}", "Accept-Encoding": "gzip"},
        proxy=environ.get("MATCHWIRE_SOURCE_PROXY") or None,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        auto_decompress=False,
    ) as session:
        yield Http(session, environ)
