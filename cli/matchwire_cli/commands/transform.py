"""`matchwire transform`: map a file with no server."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from matchwire import exact_json
from matchwire.cdc.documents import preview
from matchwire.definitions import DefinitionError, load_yaml, parse
from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire.packs import pack
from matchwire.rules import Bundle, Mapper, RuleSet
from matchwire_cli.failure import fail
from matchwire_cli.files import FILE, read_document


def transform(
    file: Annotated[Path, typer.Argument(help="The provider's document.", **FILE)],
    feed_type: Annotated[
        str, typer.Option(help="match, competition, odds, or the YAML file of your own feed type.")
    ],
    provider: Annotated[str | None, typer.Option(help="Use this provider's ready pack.")] = None,
    rules: Annotated[Path | None, typer.Option(help="Use this rule set.", **FILE)] = None,
) -> None:
    """Map a file and print one standard document a line. Needs no server."""
    if (provider is None) == (rules is None):
        fail("give either --provider or --rules")
    try:
        bundle = _own_bundle(rules, feed_type) if rules else pack(provider or "", feed_type)
        mapper = Mapper(bundle)
    except DefinitionError as error:
        fail(f"{rules}: {error}" if rules else str(error))
    result = preview(mapper, read_document(file), {"filename": file.name})
    sys.stdout.buffer.writelines(
        exact_json.dumps(document) + b"\n" for document in result.documents
    )
    sys.stdout.flush()
    for problem in result.problems:
        typer.echo(problem.describe(bundle.provider), err=True)
    raise typer.Exit(1 if result.problems else 0)


def load_feed_type(name_or_file: str) -> FeedType:
    if name_or_file in built_in_feed_types():
        return built_in_feed_types()[name_or_file]
    if not Path(name_or_file).is_file():
        known = ", ".join(built_in_feed_types())
        fail(f'"{name_or_file}" is neither a built-in feed type ({known}) nor a file')
    try:
        return parse(FeedType, load_yaml(Path(name_or_file).read_bytes()))
    except DefinitionError as error:
        fail(f"{name_or_file}: {error}")


def _own_bundle(rules: Path, feed_type: str) -> Bundle:
    rule_set, definition = parse(RuleSet, load_yaml(rules.read_bytes())), load_feed_type(feed_type)
    if rule_set.feed_type not in (None, definition.name):
        raise DefinitionError(f"these rules are for {rule_set.feed_type}, not {definition.name}")
    return Bundle(provider=rule_set.provider or rules.stem, rule_set=rule_set, feed_type=definition)


COMMAND = transform
