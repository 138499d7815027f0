"""`matchwire transform`: map a file with no server."""

from pathlib import Path
from typing import Annotated

import typer

from matchwire.engine.documents import preview
from matchwire_cli.files import FILE, read_document
from matchwire_cli.offline_feed import (
    ConfigOption,
    FeedTypeOption,
    ProviderOption,
    RulesOption,
    mapper_for,
    print_json_lines,
)


def transform(
    file: Annotated[Path, typer.Argument(help="The provider's document.", **FILE)],
    feed_type: FeedTypeOption,
    provider: ProviderOption = None,
    rules: RulesOption = None,
    config: ConfigOption = None,
) -> None:
    """Map a file and print one standard document a line. Needs no server."""
    mapper = mapper_for(feed_type, provider, rules, config)
    result = preview(mapper, read_document(file), {"filename": file.name})
    print_json_lines(result.documents)
    for problem in result.problems:
        typer.echo(problem.describe(mapper.bundle.provider), err=True)
    raise typer.Exit(1 if result.problems else 0)


COMMAND = transform
