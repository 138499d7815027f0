"""Sets runs up, and holds what outlasts them: sources, breakers and round-robin counts."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from matchwire.plans.compile_plan import CompiledPlan
from matchwire.plans.compile_source import CompiledSource
from matchwire.plans.history import Calibrations
from matchwire_ingest.pull.binding import OperationBinding
from matchwire_ingest.pull.http import SourceClient
from matchwire_ingest.pull.rate_limiter import SourceRateLimiter
from matchwire_ingest.pull.response_cache import ResponseCache
from matchwire_ingest.pull.run import Deliver, Run
from matchwire_ingest.pull.source_call import RunContext, SourceState


class Runner:
    def __init__(
        self,
        http: SourceClient,
        sources: Iterable[CompiledSource] = (),
        limiter: SourceRateLimiter | None = None,
    ) -> None:
        self._http, self._limiter = http, limiter or SourceRateLimiter()
        self._cache = ResponseCache()
        self._calls: Counter[str] = Counter()
        self.sources: dict[str, SourceState] = {}
        self.use(sources)

    def use(self, sources: Iterable[CompiledSource]) -> None:
        """Runs that have begun keep the sources that they had."""
        known = {id(live.compiled): live for live in self.sources.values()}
        self.sources = {each.name: known.get(id(each)) or SourceState(each) for each in sources}

    def prepare(
        self,
        plan: CompiledPlan,
        calibrations: Mapping[str, Calibrations],
        deliver: Deliver | None = None,
    ) -> Run:
        """A run that delivers nothing also keeps no answers for later."""
        cache = self._cache if deliver else None
        context = RunContext(self._http, self._limiter, cache, time.time() + plan.written.timeout)
        bindings = {
            name: OperationBinding(
                name, operation, self.sources, calibrations.get(name, {}), self._calls
            )
            for name, operation in plan.operations.items()
        }
        return Run(plan, bindings, context, deliver)

    async def on_demand(
        self,
        plan: CompiledPlan,
        stated: Mapping[str, Any],
        calibrations: Mapping[str, Calibrations],
    ) -> Run:
        """Raises DefinitionError for input that the plan does not take."""
        given, run = plan.given(stated), self.prepare(plan, calibrations)
        await run.go(given)
        return run
