"""Showing the progress of a re-run or a replay."""

import time

from matchwire_cli.connection import Client, path
from matchwire_cli.output import say


def follow_job(api: Client, job_id: int) -> None:
    """Returns when it has finished. Ctrl-C ends the watching, not the job."""
    told_at = time.monotonic()
    while not (job := api.get(path("api", "jobs", job_id)))["finished_at"]:
        if time.monotonic() > told_at + 2:
            say(f"  {job['done']:,} of {job['total']:,} documents", err=True)
            told_at = time.monotonic()
        time.sleep(0.1)
    expired = f"; {job['expired']:,} were no longer retained" if job["expired"] else ""
    say(f"Documents of {job['provider']} sent through again: {job['done']:,}{expired}")
