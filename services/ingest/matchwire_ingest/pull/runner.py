"""Sets runs up, and holds what outlasts them: sources, their breakers, and whose turn it is."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from matchwire.plans.compile_plan import CompiledPlan
from matchwire.plans.compile_source import CompiledSource
from matchwire.plans.history import Calibrations
from matchwire_ingest.pull.asking import LiveSource, Means
from matchwire_ingest.pull.binding import Binding
from matchwire_ingest.pull.conditional import EarlierReplies
from matchwire_ingest.pull.http import Http
from matchwire_ingest.pull.pace import Pace
from matchwire_ingest.pull.run import Deliver, Run


class Runner:
    def __init__(
        self, http: Http, sources: Iterable[CompiledSource] = (), pace: Pace | None = None
    ) -> None:
        self._http, self._pace = http, pace or Pace()
        self._earlier = EarlierReplies()
        self._calls: Counter[str] = Counter()
        self.sources: dict[str, LiveSource] = {}
        self.use(sources)

    def use(self, sources: Iterable[CompiledSource]) -> None:
        """Runs that have begun keep the sources that they had."""
        known = {id(live.compiled): live for live in self.sources.values()}
        self.sources = {each.name: known.get(id(each)) or LiveSource(each) for each in sources}

    def prepare(
        self,
        plan: CompiledPlan,
        calibrations: Mapping[str, Calibrations],
        deliver: Deliver | None = None,
    ) -> Run:
        """A run that delivers nothing also keeps no answers for later."""
        earlier = self._earlier if deliver else None
        means = Means(self._http, self._pace, earlier, time.time() + plan.written.timeout)
        bindings = {
            name: Binding(name, operation, self.sources, calibrations.get(name, {}), self._calls)
            for name, operation in plan.operations.items()
        }
        return Run(plan, bindings, means, deliver)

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
