"""Calls one source for one answer, page by page, and validates each response."""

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
from matchwire_ingest.pull.circuit_breaker import CircuitBreaker
from matchwire_ingest.pull.http import NoResponseError, SourceClient, SourceResponse, too_large
from matchwire_ingest.pull.rate_limiter import SourceRateLimiter
from matchwire_ingest.pull.recorder import TimelineRecorder
from matchwire_ingest.pull.response_cache import ResponseCache, only_if_changed

_MAX_RUN_BYTES = 128 * 2**20
_TRANSIENT_STATUSES = (408, 425, 499)


class TransientSourceError(TaskError):
    """A fault of the source that another attempt may not meet."""


class ThrottledError(TransientSourceError):
    """The source is healthy, but has had too many requests."""


class PermanentSourceError(TaskError):
    """A fault of the source that another attempt would meet too."""


class SourceState:
    """A source, with its concurrency limit and circuit breakers in this process."""

    def __init__(self, compiled: CompiledSource) -> None:
        self.compiled = compiled
        self.slots = asyncio.Semaphore(compiled.written.concurrency)
        self.breakers = {name: CircuitBreaker(compiled.written.breaker) for name in compiled.offers}


@dataclass
class RunContext:
    """What the requests of one run share."""

    http: SourceClient
    limiter: SourceRateLimiter
    cache: ResponseCache | None
    deadline: float
    recorder: TimelineRecorder = field(default_factory=TimelineRecorder)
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


class SourceCall:
    """A further attempt goes on with the page that failed."""

    def __init__(
        self,
        source: SourceState,
        offer: CompiledOffer,
        given: Mapping[str, Any],
        context: RunContext,
    ) -> None:
        """Raises TaskError if the source cannot take this input."""
        self.offer, self.name = offer, offer.source.name
        self.attempts = 0
        self._request = offer.request(given)
        self._source, self._given, self._context = source, given, context
        self._pages, self._sent_at = Pages(self._request.url), 0.0

    async def ask(self, next_step: Callable[[], TimelineStep], latest: float) -> Answer:
        """Raises TaskError: SourceBusyError if the first request could not go out by `latest`."""
        recorder, breaker = self._context.recorder, self._source.breakers[self.offer.operation]
        while True:
            step, admitted = next_step(), 0.0
            step.source, step.url = self.name, printable(self._request.url[:500])
            recorder.enter(step, "created")
            try:
                admitted = breaker.admit()
                answer = await self._page(step, latest)
            except TaskError as failure:
                self._ended(step, str(failure))
                if not isinstance(
                    failure, TransientSourceError | PermanentSourceError | NoResponseError
                ):
                    if step.status:
                        breaker.answered()
                elif not self.attempts and not isinstance(failure, ThrottledError):
                    breaker.failed(admitted)
                raise
            except asyncio.CancelledError:
                self._ended(step, "the run's time was up")
                raise
            breaker.answered()
            self._ended(step, None)
            if answer:
                return answer
            latest = self._context.deadline

    def _ended(self, step: TimelineStep, error: str | None) -> None:
        self._context.recorder.enter(step, "error" if error else "finished", error)
        if "sent" in step.times:
            metrics.REQUESTS.labels(self.name, step.state).inc()
            seconds = (step.times[step.state] - step.times["sent"]) / 1000
            metrics.REQUEST_SECONDS.labels(self.name).observe(seconds)

    async def _page(self, step: TimelineStep, latest: float) -> Answer | None:
        """None where another page follows."""
        offer, pages, request = self.offer, self._pages, self._request
        response = await self._exchange(request, step, latest)
        variables = {
            "input": [node(self._given)],
            "status": [node(response.status)],
            "headers": [node(response.headers)],
        }
        tree, body = await self._validated(response, variables), response.body
        if self._context.cache:
            self._context.cache.put(self.name, request, response)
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

    async def _exchange(
        self, request: SourceRequest, step: TimelineStep, latest: float
    ) -> SourceResponse:
        context, source = self._context, self.offer.source.written
        context.http.secret_of(source)  # Without its secret, a request must not use up a slot.
        async with self._source.slots:
            await context.limiter.acquire(source, latest)
            if context.received > _MAX_RUN_BYTES:
                raise TaskError(f"this run has fetched its limit of {_MAX_RUN_BYTES // 2**20} MiB")
            earlier = context.cache and context.cache.get(self.name, request)
            if not self._pages.count:
                self._sent_at = time.time()
            context.recorder.enter(step, "sent")
            response = await context.http.exchange(
                source,
                only_if_changed(request, earlier) if earlier else request,
                lambda: context.recorder.enter(step, "processing"),
            )
        step.status, step.size = response.status, len(response.body)
        if earlier and response.status == 304:
            step.note = "not modified"
            response = SourceResponse(
                earlier.status, earlier.headers | response.headers, earlier.body
            )
        context.received += len(response.body)
        return response

    async def _validated(self, response: SourceResponse, variables: Variables) -> Any:
        """The answer's tree. A pause that it asks for holds even if the answer is good."""
        offer, tree, unreadable = self.offer, None, None
        try:
            tree = offer.read(response.body)
        except TaskError as failure:
            unreadable = failure
        pause = _retry_after(response) or offer.source.pause(variables, tree)
        if not pause and response.status == 429:
            pause = offer.source.written.backoff * 2**self.attempts
        if pause:
            await self._context.limiter.pause(self.name, time.time() + min(pause, DAY))
        if not 200 <= response.status < 300:
            is_transient = response.status >= 500 or response.status in _TRANSIENT_STATUSES
            kind = (
                TransientSourceError
                if is_transient
                else PermanentSourceError
                if response.status == 401
                else TaskError
            )
            reason = f"it answered {response.status}: {body_excerpt(response.body)}"
            raise (ThrottledError if pause else kind)(reason)
        try:
            if unreadable:
                raise unreadable
            offer.source.raise_refusal(variables, tree, response.body)
            check(offer.source.checks, variables, tree, response.body)
        except TaskError as failure:
            raise (ThrottledError if pause else PermanentSourceError)(str(failure)) from None
        check(offer.checks, variables, tree, response.body)
        return tree


def _retry_after(response: SourceResponse) -> float:
    stated = (
        response.headers.get("retry-after", "").strip() if response.status in (429, 503) else ""
    )
    if stated.isascii() and stated.isdigit():
        return float(stated)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(stated)
        return max(0, moment.timestamp() - time.time()) if moment.tzinfo else 0
    return 0
