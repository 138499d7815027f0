"""The commands that `plans` and `sources` have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from matchwire.definitions import DefinitionError
from matchwire.formats import UnreadableDocumentError
from matchwire.formats.text import decode
from matchwire_cli.connection import Client, path, stated
from matchwire_cli.failure import fail
from matchwire_cli.files import FILE
from matchwire_cli.output import moment, say, table

T = TypeVar("T")


def read_file(file: Path, read: Callable[[bytes], T]) -> T:
    try:
        return read(file.read_bytes())
    except (DefinitionError, UnreadableDocumentError, OSError) as error:
        fail(f"{file}: {error}")


def state(stored: dict[str, Any]) -> str:
    switch = "on" if stored["is_on"] else "off"
    warnings = "".join(f"\n  warning: {each}" for each in stored["warnings"])
    return f"{stored['name']} has version {stored['version']}, and is switched {switch}{warnings}"


def add_store_commands(app: typer.Typer, kind: str, compile: Callable[[str], Any]) -> None:
    def url(*parts: object) -> str:
        return path("api", f"{kind}s", *parts)

    @app.command("list", help=f"List the {kind}s.")
    def list_all() -> None:
        found = Client().get(url())
        table(
            ("NAME", "VERSION", "SWITCH", "DESCRIPTION"),
            [
                (s["name"], s["version"], "on" if s["is_on"] else "off", s["description"])
                for s in found
            ],
        )
        for stored in found:
            for warning in stored["warnings"]:
                say(f"{stored['name']}: {warning}", err=True)

    @app.command("import", help=f"Create or change the {kind}s that the files name.")
    def import_files(
        files: Annotated[list[Path], typer.Argument(help="YAML or JSON.", **FILE)],
        on: Annotated[bool, typer.Option("--on", help="Switch them on too.")] = False,
        note: Annotated[str, typer.Option(help="Why, for the list of versions.")] = "",
    ) -> None:
        def named(data: bytes) -> tuple[str, str]:
            return compile(text := decode(data, None).text).written.name, text

        texts, api = [read_file(file, named) for file in files], Client()
        for name, text in texts:
            old = api.request("GET", url(name), allow=(404,))
            version = old.json()["version"] if old.is_success else 0
            stored = api.send("PUT", url(name), definition=text, version=version, note=note)
            say(state(api.send("PUT", url(name, "switch"), on=True) if on else stored))

    @app.command(help=f"Print a {kind} as it was written.")
    def export(name: str, version: int | None = None) -> None:
        asked = stated({"version": version})
        answer = Client().request("GET", f"{url(name)}/definition.yaml", params=asked)
        typer.echo(answer.content, nl=False)

    @app.command(help=f"Switch a {kind} on.")
    def on(name: str) -> None:
        say(state(Client().send("PUT", url(name, "switch"), on=True)))

    @app.command(help=f"Switch a {kind} off.")
    def off(name: str) -> None:
        say(state(Client().send("PUT", url(name, "switch"), on=False)))

    @app.command(help=f"List a {kind}'s versions.")
    def versions(name: str) -> None:
        table(
            ("VERSION", "SAVED", "AUTHOR", "NOTE"),
            [
                (each["version"], moment(each["saved_at"]), each["author"], each["note"])
                for each in Client().pages(url(name, "versions"))
            ],
        )

    @app.command(help="Make an earlier version's text the next version.")
    def rollback(name: str, version: int) -> None:
        say(state(Client().send("POST", url(name, "rollback"), version=version)))

    @app.command(help=f"Delete a {kind} that is switched off, with its versions and history.")
    def delete(name: str) -> None:
        Client().request("DELETE", url(name))
        say(f"{name} is deleted")
