"""The tutorial's commands, run as they are written, print what it shows."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.system import running_system, user_of, without_settings

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs/tutorial.md").read_text()


def blocks(language):
    return re.findall(f"^```{language}\n(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL)


def steps():
    """Each command of the console blocks, with the output that is shown under it."""
    for step in re.split(r"^\$ ", "".join(blocks("console")), flags=re.MULTILINE)[1:]:
        yield step.split("\n", 1)


def run(command, folder, settings):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = without_settings() | settings | {"PATH": path, "no_proxy": "127.0.0.1"}
    options = {"capture_output": True, "text": True, "timeout": 120}
    return subprocess.run(["bash", "-c", command], cwd=folder, env=environment, **options)


async def test_the_tutorial_prints_what_it_shows(kafka, postgres, tmp_path):
    folder = shutil.copytree(ROOT / "examples/tutorial", tmp_path / "tutorial")
    # It stands in for `matchwire up`, on the servers that the tests share.
    with running_system(kafka, postgres, tmp_path / "stack") as stack:
        for command, shown in steps():
            done = run(command, folder, stack.env)
            pattern = ".*".join(map(re.escape, shown.replace("...\n", "...").split("...")))
            assert re.fullmatch(pattern, done.stdout, re.DOTALL), (
                command,
                done.stdout,
                done.stderr,
            )
            assert done.returncode == ("in review" in shown), (command, done.stderr)
        async with user_of(stack) as user:
            rows = await user.db.fetch(*blocks("sql"))

    shown_rows = [line.replace(" ", "").split("|") for line in blocks("text")[0].splitlines()[1:]]
    assert [[str(score), "ft"[is_current]] for score, is_current in rows] == shown_rows
