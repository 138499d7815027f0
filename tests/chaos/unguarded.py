"""`python unguarded.py GUARD FILE run SERVICE`: a service with one of its guards taken out.

Once FILE exists, the first transform that has changes to send removes it and freezes.
"""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from matchwire_cli.main import app
from matchwire_transform.processing import process


async def _do_nothing(*_):
    pass


def _process_and_freeze(*arguments):
    processed = process(*arguments)
    if processed.changes:
        with suppress(FileNotFoundError):
            freeze_request.unlink()
            os.kill(os.getpid(), signal.SIGSTOP)
    return processed


GUARDS = {
    "fence": patch("matchwire.kafka.fence.Fence.claim", _do_nothing),
    "watermarks": patch("matchwire.cdc.state.RootState.restore_watermarks", lambda *_: None),
    "changelog": patch("matchwire_transform.changelog.Changelog._read", _do_nothing),
}
"""Each is the transform's."""

if __name__ == "__main__":
    guard, freeze_request = GUARDS[sys.argv.pop(1)], Path(sys.argv.pop(1))
    if sys.argv[-1] == "transform":
        guard.start()
        # With no fence, the transform would rightly refuse to start.
        patch("matchwire.kafka.fence.prove_fencing", _do_nothing).start()
        patch("matchwire_transform.partition.process", _process_and_freeze).start()
    app()
