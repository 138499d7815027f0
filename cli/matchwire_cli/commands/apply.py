"""`matchwire apply`: make the stack's configuration that of a folder."""

from typing import Annotated

import typer

from matchwire_cli.commands.rules import DiscardAccepted, Note, Rebuild, RerunOption
from matchwire_cli.connection import Client
from matchwire_cli.failure import fail
from matchwire_cli.files import FolderArgument, read_folder
from matchwire_cli.jobs import follow_job
from matchwire_cli.output import say


def apply(
    directory: FolderArgument,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the difference.")] = False,
    discard_accepted: DiscardAccepted = False,
    note: Note = "",
    rerun: RerunOption = False,
    rebuild: Rebuild = False,
) -> None:
    """Apply a folder, all of it or nothing. What it does not name stays."""
    if not (files := read_folder(directory).files):
        fail(f"{directory} holds no configuration; `matchwire export` shows its form")
    api = Client()
    options = {"discard_accepted": discard_accepted, "rerun": rerun, "rebuild": rebuild}
    done = api.send(
        "POST", "/api/configuration/apply", files=files, dry_run=dry_run, note=note, **options
    )
    for difference in done["differences"].values():
        say(difference)
    for notice in done["notices"]:
        say(f"Note: {notice}")
    count = len(done["differences"])
    changed = f"{count} file{'s' * (count > 1)}"
    if not count:
        say("Nothing to change")
    else:
        say(f"{changed} would change. Nothing was applied" if dry_run else f"Applied {changed}")
    for job_id in done["job_ids"]:
        follow_job(api, job_id)


COMMAND = apply
