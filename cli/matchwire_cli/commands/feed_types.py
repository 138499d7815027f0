"""`matchwire feed-types`: the standard schemas."""

from pathlib import Path
from typing import Annotated

import typer

from matchwire.definitions import DefinitionError, load_yaml, parse
from matchwire.exact_json import JsonObject
from matchwire.feedtypes import FeedType
from matchwire_cli.connection import Client, path
from matchwire_cli.failure import fail
from matchwire_cli.files import FILE, read_document
from matchwire_cli.output import say, table

COMMAND = feed_types = typer.Typer(help="List, export and import feed types.")


@feed_types.command("list")
def list_feed_types() -> None:
    """List the feed types."""
    table(
        ("NAME", "VERSION", "STREAMS"),
        [
            (kind["name"], kind["version"], "yes" if kind["partitions"] else _why_not(kind))
            for kind in Client().get("/api/feed-types")
        ],
    )


def _why_not(kind: JsonObject) -> str:
    return "from its first document" if kind["awaits_first_use"] else "no: it lacks keys"


@feed_types.command()
def start(name: str) -> None:
    """Give a built-in sport its tables and topics ahead of its first document."""
    stored = Client().send("POST", path("api", "feed-types", name, "start"))
    say(f"{name} streams" if stored["partitions"] else f"{name} cannot stream: it lacks keys")


@feed_types.command()
def export(name: str) -> None:
    """Print a feed type as YAML."""
    url = f"{path('api', 'feed-types', name)}/definition.yaml"
    typer.echo(Client().request("GET", url).content, nl=False)


@feed_types.command("import")
def import_feed_type(file: Annotated[Path, typer.Argument(help="YAML or JSON.", **FILE)]) -> None:
    """Create or change the feed type that the file names."""
    try:
        feed_type = parse(FeedType, load_yaml(file.read_bytes()))
    except DefinitionError as error:
        fail(f"{file}: {error}")
    api, url, written = Client(), path("api", "feed-types", feed_type.name), feed_type.as_written()
    if (old := api.request("GET", url, allow=(404,))).is_success:
        stored = api.send("PUT", url, definition=written, version=old.json()["version"])
    else:
        stored = api.send("POST", "/api/feed-types", definition=written)
    once = "it has a document" if stored["awaits_first_use"] else "every part has a key"
    streams = "streams" if stored["partitions"] else f"will stream once {once}"
    say(f"{stored['name']} has version {stored['version']}, and {streams}")


@feed_types.command("from-example")
def from_example(
    name: str, file: Annotated[Path, typer.Argument(help="JSON of the wanted shape.", **FILE)]
) -> None:
    """Create a feed type from an example. Export it, add its keys and import it to stream."""
    upload = {"example": (file.name, read_document(file))}
    Client().request("POST", "/api/feed-types/from-example", data={"name": name}, files=upload)
    say(f"{name} is created, and will stream once every part has a key")
