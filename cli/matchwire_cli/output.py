"""Printing. Providers' and users' text stays text, in a terminal too."""

from collections.abc import Iterable, Sequence

import typer

from matchwire.rules.problems import printable


def say(text: str, *, err: bool = False) -> None:
    typer.echo(printable(text), err=err)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [header, *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        say("  ".join(map(str.ljust, line, widths)).rstrip())


def moment(timestamp: str) -> str:
    return timestamp[:19].replace("T", " ")


def _cell(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())
