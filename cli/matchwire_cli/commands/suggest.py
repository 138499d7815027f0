"""`matchwire suggest`: rules for a provider's files, with no server."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from matchwire_cli.failure import fail
from matchwire_cli.files import FILE, read_document

if TYPE_CHECKING:
    from matchwire.feedtypes import FeedType
    from matchwire.suggest import Evidence


def suggest(
    files: Annotated[list[Path], typer.Argument(help="Samples from one provider.", **FILE)],
    feed_type: Annotated[
        str, typer.Option(help="match, competition, odds, or the YAML file of your own feed type.")
    ],
    provider: Annotated[str | None, typer.Option(help="The name to put in the rule set.")] = None,
    old_rules: Annotated[
        Path | None, typer.Option(help="The rules for the provider's earlier version.", **FILE)
    ] = None,
    stored: Annotated[
        Path | None,
        typer.Option(
            help="The same matches from another provider, as transform prints them.", **FILE
        ),
    ] = None,
    repair: Annotated[
        bool,
        typer.Option("--repair", help="Print the old rules, changed to map this one file too."),
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each rule with its confidence, as JSON.")
    ] = False,
) -> None:
    """Print a rule set that `transform --rules` takes. Needs no server."""
    from matchwire import exact_json
    from matchwire import suggest as library
    from matchwire.definitions import DefinitionError, load_yaml, parse
    from matchwire.offline import load_feed_type
    from matchwire.rules import RuleSet

    try:
        definition = load_feed_type(feed_type)
    except DefinitionError as error:
        fail(str(error))
    try:
        previous = parse(RuleSet, load_yaml(old_rules.read_bytes())) if old_rules else None
    except DefinitionError as error:
        fail(f"{old_rules}: {error}")
    evidence = library.Evidence(previous=previous, stored=_matches(stored) if stored else ())
    try:
        samples = [read_document(file) for file in files]
        if repair:
            _repair(samples, definition, evidence)
        suggestion = library.suggest(samples, definition, evidence, provider)
    except (library.CannotSuggest, DefinitionError) as error:
        fail(f"{files[0]}: {error}" if len(files) == 1 else str(error))
    if as_json:
        sys.stdout.buffer.write(exact_json.dumps(suggestion.as_plain()) + b"\n")
    else:
        sys.stdout.buffer.write(library.as_yaml(suggestion).encode())
    sys.stdout.flush()
    sure = sum(rule.sure for rule in suggestion.rules)
    typer.echo(f"{len(suggestion.rules)} rules, {sure} of them sure.", err=True)
    for note in suggestion.notes:
        typer.echo(note, err=True)


def _repair(samples: list[bytes], feed_type: "FeedType", evidence: "Evidence") -> NoReturn:
    from matchwire.definitions import dump_yaml
    from matchwire.rules import Bundle
    from matchwire.suggest import repair

    if not evidence.previous or len(samples) > 1:
        fail("--repair needs --old-rules and one file")
    bundle = Bundle(provider="sample", rule_set=evidence.previous, feed_type=feed_type)
    if not (found := repair(bundle, samples[0], evidence)):
        typer.echo(
            "There is nothing to propose: the file has nothing that the old rules lost.", err=True
        )
        raise typer.Exit(1)
    sys.stdout.buffer.write(dump_yaml(found.rule_set.as_written()).encode())
    for rule in found.rules:
        typer.echo(f"{rule.target} <- {rule.source or 'other fields'}: {rule.reason}", err=True)
    raise typer.Exit


def _matches(file: Path) -> list[dict[str, object]]:
    from pydantic import ValidationError

    from matchwire.suggest.stored import StoredMatch

    matches = []
    for number, line in enumerate(file.read_bytes().splitlines(), 1):
        try:
            matches += [StoredMatch.model_validate_json(line).model_dump()] if line.strip() else []
        except ValidationError:
            fail(f"{file}, line {number}: expected a match as `matchwire transform` prints it")
    return matches


COMMAND = suggest
