"""Private files, stored secrets and locks."""

import fcntl
import os
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matchwire_cli.local.errors import AlreadyRunning


def private_dir(path: Path) -> Path:
    """Create `path` for its owner alone. An existing folder keeps its permissions."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def write_private(path: Path, text: str) -> None:
    """Replace `path` in one step with a file that only its owner can read."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(descriptor)
    Path(draft).replace(path)


def stored_secret(path: Path, prefix: str = "") -> str:
    """The secret in `path`, generated on first use."""
    if not path.exists():
        write_private(path, f"{prefix}{secrets.token_urlsafe(32)}\n")
    return path.read_text(encoding="utf-8").strip()


@contextmanager
def locked(path: Path, *, timeout: float, refusal: str) -> Iterator[int]:
    """Lock `path` and yield its descriptor, or raise `AlreadyRunning` after `timeout` seconds.

    A child that inherits the descriptor keeps the lock until it ends, however it ends.
    """
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        deadline = time.monotonic() + timeout
        while not _try_lock(descriptor):
            if time.monotonic() >= deadline:
                raise AlreadyRunning(refusal)
            time.sleep(0.05)
        yield descriptor
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
