"""One folder that the release has filled, and today's code started on it."""

import asyncio
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.release import ReleaseUnavailableError, matchwire_up, released_python
from tests.system import user_of
from tests.upgrade.reading import read_everything, settled
from tests.upgrade.storing import store_everything

SETTINGS = {"session_timeout_seconds": 6}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """What the release stored, as it showed it just before it stopped."""

    async def fill(stack):
        async with user_of(stack) as user:
            return await store_everything(user), await read_everything(user)

    try:
        python = released_python()
    except ReleaseUnavailableError as error:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(error))
    directory = tmp_path_factory.mktemp("upgrade") / "stack"
    with matchwire_up(python, directory, **SETTINGS) as stack:
        given, stored = asyncio.run(fill(stack))
    backup = directory.rename(directory.with_name("released"))
    return SimpleNamespace(directory=directory, backup=backup, stored=stored, **vars(given))


@pytest.fixture(scope="module", params=["with_disk", "without_disk"])
def upgraded(release, request):
    """Today's stack on that folder. `stored` is what it showed before any test had used it."""

    async def read(stack):
        async with user_of(stack) as user:
            await settled(user)
            return await read_everything(user)

    # `cp` keeps the owners, and PostgreSQL's files may belong to another user.
    subprocess.run(["cp", "-a", release.backup, release.directory], check=True)
    if request.param == "without_disk":
        shutil.rmtree(release.directory / "services" / "transform")
    with matchwire_up(sys.executable, release.directory, **SETTINGS) as stack:
        stack.stored = asyncio.run(read(stack))
        yield stack
    # Moved aside rather than deleted, so that the logs of a failed test stay.
    release.directory.rename(release.directory.with_name(request.param))


@pytest.fixture
def before(release):
    return release.stored


@pytest.fixture
def after(upgraded):
    return upgraded.stored


@pytest.fixture
async def user(upgraded):
    async with user_of(upgraded) as user:
        yield user
