"""`matchwire replay`: apply a sequence of documents with no server."""

from pathlib import Path
from typing import Annotated

import typer

from matchwire.offline import OfflineFeed, with_arrival_times
from matchwire.recordings import RecordingError, read_recording
from matchwire_cli.failure import fail
from matchwire_cli.files import FILE
from matchwire_cli.offline_feed import (
    ConfigOption,
    FeedTypeOption,
    ProviderOption,
    RulesOption,
    mapper_for,
    print_json_lines,
)
from matchwire_cli.output import say


def replay(
    files: Annotated[list[Path], typer.Argument(help="The documents, in order.", **FILE)],
    feed_type: FeedTypeOption,
    provider: ProviderOption = None,
    rules: RulesOption = None,
    config: ConfigOption = None,
    recording: Annotated[
        bool, typer.Option("--recording", help="The file is a recording, gzipped or not.")
    ] = False,
    final: Annotated[
        bool, typer.Option("--final", help="Print the resulting documents instead.")
    ] = False,
) -> None:
    """Apply files in order to an empty state, and print the change records. Needs no server."""
    mapper = mapper_for(feed_type, provider, rules, config)
    feed, has_held = OfflineFeed(mapper), False
    if recording:
        documents = (document for file in files for document in read_recording(file))
    else:
        documents = (document for document in with_arrival_times(files))
    try:
        for number, document in enumerate(documents):
            step = feed.apply(document)
            if not final:
                print_json_lines(step.changes)
            name = document.at.isoformat() if recording else files[number]
            for problem in step.problems + step.notices:
                say(f"{name}: {problem.describe(mapper.bundle.provider)}", err=True)
            has_held |= bool(step.problems)
    except RecordingError as error:
        fail(str(error))
    if final:
        print_json_lines(feed.documents())
    raise typer.Exit(1 if has_held else 0)


COMMAND = replay
