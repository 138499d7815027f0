"""A plan file with its sources and history, run with no server."""

import asyncio
import os
from pathlib import Path
from typing import Any

from matchwire.plans import ranking
from matchwire.plans.compile_plan import read_plan
from matchwire.plans.compile_source import read_source
from matchwire.plans.history import learn, read_history
from matchwire_cli.failure import fail
from matchwire_cli.plan_store import read_file
from matchwire_ingest.pull.http import http_client
from matchwire_ingest.pull.run import Run
from matchwire_ingest.pull.runner import Runner


class PlanFiles:
    def __init__(self, plan: Path, sources: list[Path] | None, history: Path | None) -> None:
        """What is not named is looked for beside the plan."""
        folder = plan.parent
        beside = [*folder.glob("source.yaml"), *sorted(folder.glob("sources/*.yaml"))]
        history = history or next(folder.glob("history.csv"), None)
        self.plan = read_file(plan, read_plan)
        self.sources = [read_file(file, read_source) for file in sources or beside]
        self.calibrations = learn(read_file(history, read_history)) if history else {}
        if self.plan.operations and not self.sources:
            fail(f"there is no source.yaml or sources/*.yaml beside {plan}; name one with --source")
        names = [source.name for source in self.sources]
        if repeated := {name for name in names if names.count(name) > 1}:
            fail(f'two files define the source "{min(repeated)}"')

    def run(self, stated: dict[str, Any]) -> Run:
        """Raises DefinitionError for input that the plan does not take."""

        async def go() -> Run:
            async with http_client(os.environ) as http:
                return await Runner(http, self.sources).on_demand(
                    self.plan, stated, self.calibrations
                )

        return asyncio.run(go())

    def rankings(self) -> list[ranking.OperationRanking]:
        return ranking.rankings(
            self.plan.operations, [s.written for s in self.sources], self.calibrations
        )
