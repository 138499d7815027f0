"""Binds an operation to sources, at each call: by their value, and past their failures."""

import asyncio
import random
import time
from collections import Counter, deque
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from matchwire.plans import ranking
from matchwire.plans.expressions import TaskError
from matchwire.plans.history import Calibrations
from matchwire.plans.model import OperationSettings
from matchwire.plans.timeline import TimelineStep
from matchwire_ingest.pull.http import NoResponseError
from matchwire_ingest.pull.rate_limiter import SourceBusyError
from matchwire_ingest.pull.source_call import (
    Answer,
    RunContext,
    SourceCall,
    SourceState,
    TransientSourceError,
)

# A source whose rate limit would delay a request longer than this lets the next one go first.
_FAILOVER_SECONDS = 1


class OperationBinding:
    """An operation of one run, with the sources that offer it."""

    def __init__(
        self,
        name: str,
        operation: OperationSettings,
        sources: Mapping[str, SourceState],
        calibrations: Calibrations,
        calls: Counter[str],
    ) -> None:
        """`calls` outlasts the run, so that sources take turns also from one run to the next."""
        self.name, self.operation, self.sources, self.calls = name, operation, sources, calls
        offering = (each.compiled for each in sources.values() if name in each.compiled.offers)
        self.offers = {source.name: source.offers[name] for source in offering}
        written = {source: offer.written for source, offer in self.offers.items()}
        self.ranking = ranking.rank(operation, written, calibrations)


class OperationCall:
    def __init__(self, binding: OperationBinding, context: RunContext, step: TimelineStep) -> None:
        self._binding, self._context, self._first_step = binding, context, step
        self._steps = 0
        self._calls: dict[str, SourceCall] = {}
        self._reasons: dict[str, str] = {}

    async def answer(self, given: Mapping[str, Any]) -> Answer:
        """Raises TaskError, with each source's reason."""
        binding = self._binding
        if not binding.ranking:
            raise TaskError(f"no source that is switched on offers {binding.name}")
        for name in (each.name for each in binding.ranking):
            try:
                source, offer = binding.sources[name], binding.offers[name]
                self._calls[name] = SourceCall(source, offer, given, self._context)
            except TaskError as refusal:
                self._reasons[name] = str(refusal)
        able = [each for each in binding.ranking if each.name in self._calls]
        choose = {
            "cheapest": self._cheapest,
            "in_order": self._in_order,
            "most_confident": self._most_confident,
            "cheapest_set": self._cheapest_set,
        }[binding.operation.choose]
        if answer := await choose(able):
            return answer
        raise TaskError("; ".join(f"{name}: {reason}" for name, reason in self._reasons.items()))

    async def _cheapest(self, able: list[ranking.RankedSource]) -> Answer | None:
        binding, names = self._binding, [each.name for each in able]
        if sharing := len(ranking.sharing(able, binding.operation)):
            turn = binding.calls[binding.name] % sharing
            binding.calls[binding.name] += 1
            names[:sharing] = names[turn:sharing] + names[:turn]
        return await self._first_good(names)

    async def _in_order(self, able: list[ranking.RankedSource]) -> Answer | None:
        return await self._first_good([each.name for each in able])

    async def _most_confident(self, able: list[ranking.RankedSource]) -> Answer | None:
        answers = await asyncio.gather(*(self._first_good([each.name]) for each in able))
        good = [answer for answer in answers if answer]
        best = max(good, key=_confidence, default=None)
        for answer in good:
            rank = "the most confident" if answer is best else "less confident"
            answer.step.note = f"{rank}: {answer.confidence}"
        return best

    async def _cheapest_set(self, able: list[ranking.RankedSource]) -> Answer | None:
        needs, oldest = self._binding.operation.needs, time.time()
        parts: dict[str, Any] = {}
        covers = {name: offer.written.covered for name, offer in self._binding.offers.items()}
        while lacking := [need for need in needs if need not in parts]:
            if not (chosen := ranking.cheapest_set(able, covers, lacking)):
                self._reasons["the rest"] = f"they do not cover {', '.join(lacking)}"
                return None
            answers = await asyncio.gather(*(self._first_good([name]) for name in chosen))
            for name, answer in zip(chosen, answers, strict=True):
                got = answer.value if answer and isinstance(answer.value, dict) else {}
                parts = {n: got[n] for n in covers[name] if got.get(n) is not None} | parts
            able = [each for each in able if each.name not in chosen]
        return Answer({need: parts[need] for need in needs}, self._first_step, sent_at=oldest)

    async def _first_good(self, names: list[str]) -> Answer | None:
        """Every source is tried once before any is tried again."""
        deadline = self._context.deadline
        waiting = deque((self._calls[name], 0.0) for name in names)
        while waiting:
            call, not_before = waiting.popleft()
            can_fail_over = bool(waiting) and not not_before
            try:
                async with asyncio.timeout(deadline - time.time()):
                    if (backoff := not_before - time.time()) > 0:
                        await asyncio.sleep(backoff)
                    latest = time.time() + _FAILOVER_SECONDS if can_fail_over else deadline
                    return await call.ask(self._next_step, min(latest, deadline))
            except TimeoutError:
                self._reasons[call.name] = "the run's time was up"
                return None
            except SourceBusyError as failure:
                earlier = f"{self._reasons[call.name]}; then " if call.attempts else ""
                self._reasons[call.name] = f"{earlier}{failure}"
                if can_fail_over:
                    waiting.append((call, time.time()))
            except (TransientSourceError, NoResponseError) as failure:
                self._reasons[call.name] = str(failure)
                source = call.offer.source.written
                pause = source.backoff * 2**call.attempts * random.uniform(1, 1.25)
                call.attempts += 1
                if call.attempts <= source.retries and time.time() + pause < deadline:
                    waiting.append((call, time.time() + pause))
            except TaskError as failure:
                self._reasons[call.name] = str(failure)
        return None

    def _next_step(self) -> TimelineStep:
        first, self._steps = self._first_step, self._steps + 1
        if self._steps == 1:
            return first
        fields = first.model_dump(include={"task", "item", "kind", "operation"})
        return self._context.recorder.add(**fields)


def _confidence(answer: Answer) -> Decimal:
    return Decimal("-Infinity") if answer.confidence is None else answer.confidence
