"""Asks one source for one answer, page by page, and judges what comes."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from email.utils import parsedate_to_datetime
from typing import Any

from matchwire.plans.compile_source import (
    CompiledOffer,
    CompiledSource,
    SourceRequest,
    body_excerpt,
    check,
)
from matchwire.plans.expressions import TaskError, Variables, node
from matchwire.plans.model import DAY
from matchwire.plans.paging import Pages
from matchwire.plans.serialization import as_bytes
from matchwire.plans.timeline import TimelineStep
from matchwire.rules.problems import printable
from matchwire_ingest.pull import metrics
from matchwire_ingest.pull.breaker import Circuit
from matchwire_ingest.pull.conditional import EarlierReplies, only_if_changed
from matchwire_ingest.pull.http import Http, NoReply, Reply, too_large
from matchwire_ingest.pull.pace import Pace
from matchwire_ingest.pull.recorder import Recorder

_MAX_RUN_BYTES = 128 * 2**20
_PASSING_STATUSES = (408, 425, 499)


class Passing(TaskError):
    """A fault of the source that another attempt may not meet."""


class Throttled(Passing):
    """The source is well, but has had too many requests."""


class Broken(TaskError):
    """A fault of the source that another attempt would meet too."""


class LiveSource:
    """A source, with what this process remembers of it."""

    def __init__(self, compiled: CompiledSource) -> None:
        self.compiled = compiled
        self.slots = asyncio.Semaphore(compiled.written.concurrency)
        self.circuits = {name: Circuit(compiled.written.breaker) for name in compiled.offers}


@dataclass
class Means:
    """What the requests of one run share."""

    http: Http
    pace: Pace
    earlier: EarlierReplies | None
    deadline: float
    recorder: Recorder = field(default_factory=Recorder)
    received: int = 0


@dataclass
class Answer:
    value: Any
    step: TimelineStep
    original: bytes | None = None
    """The bytes that came, where the value is still just what they say."""
    provider: str | None = None
    sent_at: float = field(default_factory=time.time)
    confidence: Decimal | None = None


class Question:
    """A further attempt goes on with the page that failed."""

    def __init__(
        self, source: LiveSource, offer: CompiledOffer, given: Mapping[str, Any], means: Means
    ) -> None:
        """Raises TaskError if the source cannot take this input."""
        self.offer, self.name = offer, offer.source.name
        self.attempts = 0
        self._request = offer.request(given)
        self._source, self._given, self._means = source, given, means
        self._pages, self._sent_at = Pages(self._request.url), 0.0

    async def ask(self, next_step: Callable[[], TimelineStep], latest: float) -> Answer:
        """Raises TaskError: Busy if the first request could not go out by `latest`."""
        recorder, circuit = self._means.recorder, self._source.circuits[self.offer.operation]
        while True:
            step, admitted = next_step(), 0.0
            step.source, step.url = self.name, printable(self._request.url[:500])
            recorder.enter(step, "created")
            try:
                admitted = circuit.admit()
                answer = await self._page(step, latest)
            except TaskError as failure:
                self._ended(step, str(failure))
                if not isinstance(failure, Passing | Broken | NoReply):
                    if step.status:
                        circuit.answered()
                elif not self.attempts and not isinstance(failure, Throttled):
                    circuit.failed(admitted)
                raise
            except asyncio.CancelledError:
                self._ended(step, "the run's time was up")
                raise
            circuit.answered()
            self._ended(step, None)
            if answer:
                return answer
            latest = self._means.deadline

    def _ended(self, step: TimelineStep, error: str | None) -> None:
        self._means.recorder.enter(step, "error" if error else "finished", error)
        if "sent" in step.times:
            metrics.REQUESTS.labels(self.name, step.state).inc()
            seconds = (step.times[step.state] - step.times["sent"]) / 1000
            metrics.REQUEST_SECONDS.labels(self.name).observe(seconds)

    async def _page(self, step: TimelineStep, latest: float) -> Answer | None:
        """None where another page follows."""
        offer, pages, request = self.offer, self._pages, self._request
        reply = await self._exchange(request, step, latest)
        variables = {
            "input": [node(self._given)],
            "status": [node(reply.status)],
            "headers": [node(reply.headers)],
        }
        tree, body = await self._judged(reply, variables), reply.body
        if self._means.earlier:
            self._means.earlier.keep(self.name, request, reply)
        if offer.pager:
            pages.size += len(body)
            if pages.size > offer.source.written.max_bytes:
                raise too_large(offer.source.written.max_bytes)
            if following := offer.pager.add(pages, request.url, variables, tree, body):
                self._request = replace(request, url=following)
                return None
            tree, body = pages.tree, body if pages.count == 1 else as_bytes(pages.tree)
        confidence = offer.confidence(variables, tree)
        answer = Answer(tree, step, body, offer.source.provider, self._sent_at, confidence)
        if offer.transformer:
            transformed = await offer.transformer.apply(variables, {id(tree): body}, tree)
            if transformed.problems:
                raise TaskError(transformed.problems[0])
            answer.value, answer.original = transformed.value, None
        return answer

    async def _exchange(self, request: SourceRequest, step: TimelineStep, latest: float) -> Reply:
        means, source = self._means, self.offer.source.written
        means.http.secret_of(source)  # Without its secret, a request must not use up a turn.
        async with self._source.slots:
            await means.pace.wait_for_turn(source, latest)
            if means.received > _MAX_RUN_BYTES:
                raise TaskError(f"this run has fetched its limit of {_MAX_RUN_BYTES // 2**20} MiB")
            earlier = means.earlier and means.earlier.find(self.name, request)
            if not self._pages.count:
                self._sent_at = time.time()
            means.recorder.enter(step, "sent")
            reply = await means.http.exchange(
                source,
                only_if_changed(request, earlier) if earlier else request,
                lambda: means.recorder.enter(step, "processing"),
            )
        step.status, step.size = reply.status, len(reply.body)
        if earlier and reply.status == 304:
            step.note = "not modified"
            reply = Reply(earlier.status, earlier.headers | reply.headers, earlier.body)
        means.received += len(reply.body)
        return reply

    async def _judged(self, reply: Reply, variables: Variables) -> Any:
        """The answer's tree. A pause that it asks for holds even if the answer is good."""
        offer, tree, unreadable = self.offer, None, None
        try:
            tree = offer.read(reply.body)
        except TaskError as failure:
            unreadable = failure
        pause = _retry_after(reply) or offer.source.pause(variables, tree)
        if not pause and reply.status == 429:
            pause = offer.source.written.backoff * 2**self.attempts
        if pause:
            await self._means.pace.pause(self.name, time.time() + min(pause, DAY))
        if not 200 <= reply.status < 300:
            is_passing = reply.status >= 500 or reply.status in _PASSING_STATUSES
            kind = Passing if is_passing else Broken if reply.status == 401 else TaskError
            reason = f"it answered {reply.status}: {body_excerpt(reply.body)}"
            raise (Throttled if pause else kind)(reason)
        try:
            if unreadable:
                raise unreadable
            check(offer.source.checks, variables, tree, reply.body)
        except TaskError as failure:
            raise (Throttled if pause else Broken)(str(failure)) from None
        check(offer.checks, variables, tree, reply.body)
        return tree


def _retry_after(reply: Reply) -> float:
    stated = reply.headers.get("retry-after", "").strip() if reply.status in (429, 503) else ""
    if stated.isascii() and stated.isdigit():
        return float(stated)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(stated)
        return max(0, moment.timestamp() - time.time()) if moment.tzinfo else 0
    return 0
