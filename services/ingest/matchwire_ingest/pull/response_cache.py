"""Earlier responses, kept in memory for conditional requests."""

from dataclasses import replace

from cachetools import LRUCache

from matchwire.plans.compile_source import SourceRequest
from matchwire_ingest.pull.http import SourceResponse

_MAX_BYTES = 64 * 2**20
_ENTRY_BYTES = 4096
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class ResponseCache:
    def __init__(self) -> None:
        self._responses = LRUCache[object, SourceResponse](_MAX_BYTES, _size)

    def get(self, source: str, request: SourceRequest) -> SourceResponse | None:
        return self._responses.get(_key(source, request))

    def put(self, source: str, request: SourceRequest, response: SourceResponse) -> None:
        self._responses.pop(key := _key(source, request), None)
        has_validator = _VALIDATORS.keys() & response.headers.keys()
        if request.body is None and has_validator and _size(response) <= _MAX_BYTES:
            self._responses[key] = response


def _size(response: SourceResponse) -> int:
    return len(response.body) + _ENTRY_BYTES


def only_if_changed(request: SourceRequest, earlier: SourceResponse) -> SourceRequest:
    stated = {ask: earlier.headers[n] for n, ask in _VALIDATORS.items() if n in earlier.headers}
    return replace(request, headers={**request.headers, **stated})


def _key(source: str, request: SourceRequest) -> object:
    return source, request.url, request.body, tuple(request.headers.items())
