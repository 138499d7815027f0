"""Earlier answers, kept in memory so that a source need only say that nothing has changed."""

from collections import OrderedDict
from dataclasses import replace

from matchwire.plans.compile_source import SourceRequest
from matchwire_ingest.pull.http import Reply

_MAX_BYTES = 64 * 2**20
_ENTRY_BYTES = 4096
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class EarlierReplies:
    def __init__(self) -> None:
        self._replies: OrderedDict[object, Reply] = OrderedDict()
        self._size = 0

    def find(self, source: str, request: SourceRequest) -> Reply | None:
        return self._replies.get(_key(source, request))

    def keep(self, source: str, request: SourceRequest, reply: Reply) -> None:
        if replaced := self._replies.pop(key := _key(source, request), None):
            self._size -= len(replaced.body) + _ENTRY_BYTES
        if request.body is None and _VALIDATORS.keys() & reply.headers.keys():
            self._replies[key] = reply
            self._size += len(reply.body) + _ENTRY_BYTES
        while self._size > _MAX_BYTES:
            self._size -= len(self._replies.popitem(last=False)[1].body) + _ENTRY_BYTES


def only_if_changed(request: SourceRequest, earlier: Reply) -> SourceRequest:
    stated = {ask: earlier.headers[n] for n, ask in _VALIDATORS.items() if n in earlier.headers}
    return replace(request, headers={**request.headers, **stated})


def _key(source: str, request: SourceRequest) -> object:
    return source, request.url, request.body, tuple(request.headers.items())
