"""`matchwire test`: check a configuration folder with no server."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from matchwire.configuration.folder import Folder
from matchwire.definitions import DefinitionError
from matchwire.golden.priority_model import PriorityRules, check_rules
from matchwire.plans.compile_plan import read_plan
from matchwire.plans.compile_source import read_source
from matchwire_cli.failure import fail
from matchwire_cli.files import FolderArgument, read_folder
from matchwire_cli.folder_tests.sample_tests import Result, run_feed
from matchwire_cli.output import say


def check_folder(
    directory: FolderArgument,
    update: Annotated[
        bool, typer.Option("--update", help="Write today's results as the expected ones.")
    ] = False,
) -> None:
    """Check a folder's definitions, and run its samples. Needs no server."""
    folder = read_folder(directory)
    results = list(_results(directory, folder, update))
    for name, faults in results:
        say(f"{'FAIL' if faults else 'ok  '} {name}")
        for fault in faults:
            say(indent(fault, " " * 5))
    if not results and not folder.files:
        fail(f"{directory} holds no configuration; `matchwire export` shows its form")
    failed = sum(bool(result.faults) for result in results)
    say(f"{len(results) - failed} passed, {failed} failed")
    raise typer.Exit(1 if failed else 0)


def _results(directory: Path, folder: Folder, update: bool) -> Iterator[Result]:
    for path in folder.files:
        try:
            _check(folder, path)
        except DefinitionError as error:
            yield Result(path, [str(error).removeprefix(f"{path}: ")])
    tests = directory / "tests"
    feeds = set(folder.under("rules"))
    for sample in (each for each in tests.rglob("[!.]*") if each.is_file()):
        if len(parts := sample.relative_to(tests).parts) == 3:
            feeds.add("/".join(parts[:2]))
        elif sample.suffix != ".md":
            yield Result(f"tests/{'/'.join(parts)}", ["put it in tests/<provider>/<feed type>/"])
    for feed in sorted(feeds):
        try:
            yield from run_feed(directory, folder, feed, update=update)
        except DefinitionError as error:
            yield Result(feed, [str(error)])
        if not (tests / feed).is_dir():
            say(f"note {feed} has no samples in tests/{feed}/")


def _check(folder: Folder, path: str) -> None:
    name = Path(path).stem
    match path.partition("/")[0]:
        case "feed-types":
            folder.feed_type(name)
        case "global-rules":
            folder.feed_type(name)
            folder.global_rules(name)
        case "priorities":
            check_rules(folder.parsed(PriorityRules, path), folder.feed_type(name))
        case "plans":
            read_plan(folder.files[path])
        case "sources":
            read_source(folder.files[path])


COMMAND = check_folder
