"""What the commands that map without a server have in common."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from matchwire import exact_json
from matchwire.definitions import DefinitionError
from matchwire.offline import load_bundle
from matchwire.rules import Mapper
from matchwire_cli.failure import fail
from matchwire_cli.files import FILE

FeedTypeOption = Annotated[
    str, typer.Option(help="match, competition, odds, or the YAML file of your own feed type.")
]
ProviderOption = Annotated[str | None, typer.Option(help="Use this provider's ready pack.")]
RulesOption = Annotated[Path | None, typer.Option(help="Use this rule set.", **FILE)]
ConfigOption = Annotated[
    Path | None,
    typer.Option(
        help="Use this folder's rules, feed types and global rules.", exists=True, file_okay=False
    ),
]


def mapper_for(
    feed_type: str, provider: str | None, rules: Path | None, config: Path | None
) -> Mapper:
    if (provider is None) == (rules is None):
        fail("give either --provider or --rules")
    try:
        bundle = load_bundle(feed_type, provider, rules, config)
    except DefinitionError as error:
        fail(str(error))
    try:
        return Mapper(bundle)
    except DefinitionError as error:
        fail(f"{rules or provider}: {error}")


def print_json_lines(values: Iterable[object]) -> None:
    sys.stdout.buffer.writelines(exact_json.dumps(value) + b"\n" for value in values)
    sys.stdout.flush()
