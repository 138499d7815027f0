"""`matchwire plans`: pull plans."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import typer

from matchwire.definitions import DefinitionError
from matchwire.plans.compile_plan import read_plan
from matchwire.plans.ranking import OperationRanking, RankedSource, format_number
from matchwire.plans.results import read_result, write_result
from matchwire.plans.timeline import Timeline, TimelineStep
from matchwire_cli.connection import Client, path
from matchwire_cli.failure import fail
from matchwire_cli.files import FILE
from matchwire_cli.output import moment, say, table
from matchwire_cli.plan_files import PlanFiles
from matchwire_cli.plan_store import add_store_commands, state

COMMAND = plans = typer.Typer(help="Keep and run pull plans.")
add_store_commands(plans, "plan", read_plan)

NameOrFile = Annotated[str, typer.Argument(help="A plan's name, or a file, which needs no server.")]
Sources = Annotated[
    list[Path] | None,
    typer.Option("--source", help="For a file. Else source.yaml and sources/*.yaml.", **FILE),
]
History = Annotated[Path | None, typer.Option(help="For a file. Else history.csv.", **FILE)]


@plans.command()
def add(name: Annotated[str, typer.Argument(help="api-football or football-data-org.")]) -> None:
    """Add a ready plan and its source, both switched off."""
    say(state(Client().request("POST", path("api", "ready-plans", name)).json()))


@plans.command()
def run(
    plan: NameOrFile,
    inputs: Annotated[list[str] | None, typer.Argument(help="Each as NAME=VALUE.")] = None,
    format: Annotated[Literal["json", "xml"], typer.Option()] = "json",
    timeline: Annotated[bool, typer.Option("--timeline", help="Print each step too.")] = False,
    sources: Sources = None,
    history: History = None,
) -> None:
    """Run a plan now and print its document. Stores nothing. Exits with 1 if a task failed."""
    for pair in inputs or ():
        if "=" not in pair:
            fail(f'write an input as NAME=VALUE, not "{pair}"')
    stated = dict(pair.split("=", 1) for pair in inputs or ())
    if files := _files(plan, sources, history):
        try:
            done = files.run(stated)
        except DefinitionError as error:
            fail(str(error))
        result = write_result(done.document, done.recorder.timeline(), format, with_steps=True)
    else:
        asked = {"params": {"format": format, "timeline": True}, "json": {"input": stated}}
        url = path("api", "plans", plan, "run")
        result = Client().request("POST", url, allow=(), timeout=None, **asked).content
    document, record = read_result(result, format)
    if record.status != "failed":
        sys.stdout.buffer.write(document + b"\n")
        sys.stdout.flush()
    if timeline:
        with redirect_stdout(sys.stderr):
            _print_steps(record)
    for problem in record.problems:
        say(str(problem), err=True)
    raise typer.Exit(0 if record.status == "complete" else 1)


@plans.command()
def runs(plan: str, limit: Annotated[int, typer.Option(min=1)] = 20) -> None:
    """List a plan's scheduled runs, newest first."""
    shown = ("status", "milliseconds", "requests", "delivered", "problem")
    table(
        ("RUN", "STARTED", "STATUS", "MS", "REQUESTS", "DELIVERED", "PROBLEM"),
        [
            (each["id"], moment(each["started_at"]), *(each[name] for name in shown))
            for each in islice(Client().pages(path("api", "plans", plan, "runs")), limit)
        ],
    )


@plans.command("timeline")
def show_timeline(plan: str, run: int) -> None:
    """Print each step of a scheduled run, with its state and its times in milliseconds."""
    _print_steps(Timeline.model_validate(Client().get(path("api", "plans", plan, "runs", run))))


@plans.command()
def ranking(plan: NameOrFile, sources: Sources = None, history: History = None) -> None:
    """Rank the sources of each of a plan's operations, with the reasons."""
    if files := _files(plan, sources, history):
        rankings = files.rankings()
    else:
        found = Client().get(path("api", "plans", plan, "ranking"))
        rankings = [OperationRanking.model_validate(each) for each in found]
    for each in rankings:
        say(each.operation + (f", for {each.calls:,} calls" if each.calls > 1 else ""))
        if each.sources:
            _print_ranking(each.sources)
        else:
            say("no source that is switched on offers it")
        if each.switched_off:
            say(f"switched off: {', '.join(each.switched_off)}")
        say("")


def _files(plan: str, sources: list[Path] | None, history: Path | None) -> PlanFiles | None:
    """A plan's name has neither dots nor slashes."""
    if not set(plan) & set("./"):
        if sources or history:
            fail("--source and --history go with a plan's file, not with its name")
        return None
    file = Path(plan)
    return PlanFiles(file / "plan.yaml" if file.is_dir() else file, sources, history)


def _print_ranking(ranking: Sequence[RankedSource]) -> None:
    attributes = [term.attribute.upper() for term in ranking[0].terms]
    if not attributes:
        table(("SOURCE", "REASON"), [(each.name, each.reason) for each in ranking])
        return
    table(
        ("SOURCE", *attributes, "UNADJUSTED", "COST", "REASON"),
        [
            (
                each.name,
                *(term.product() for term in each.terms),
                *map(format_number, (each.unadjusted_cost, each.cost)),
                each.reason,
            )
            for each in ranking
        ],
    )


def _print_steps(timeline: Timeline) -> None:
    def row(step: TimelineStep) -> tuple[object, ...]:
        times = (step.times.get(state) for state in ("created", "sent", "processing"))
        ended = step.times.get("error", step.times.get("finished"))
        return (
            step.task,
            step.item,
            step.source,
            step.state,
            *times,
            ended,
            step.status,
            step.note,
        )

    times = ("CREATED", "SENT", "PROCESSING", "ENDED")
    table(("TASK", "ITEM", "SOURCE", "STATE", *times, "HTTP", "NOTE"), map(row, timeline.steps))
    if timeline.steps_left_out:
        say(f"and {timeline.steps_left_out:,} more steps")
