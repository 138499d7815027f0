"""`python unguarded.py GUARD run SERVICE`: a service with one of its guards taken out."""

import sys
from unittest.mock import patch

from matchwire_cli.main import app


async def _do_nothing(*_):
    pass


GUARDS = {
    "fence": patch("matchwire.kafka.fence.Fence.claim", _do_nothing),
    "watermarks": patch("matchwire.cdc.state.RootState.restore_watermarks", lambda *_: None),
    "changelog": patch("matchwire_transform.changelog.Changelog._read", _do_nothing),
}
"""Each is the transform's."""

if __name__ == "__main__":
    guard = GUARDS[sys.argv.pop(1)]
    if sys.argv[-1] == "transform":
        guard.start()
        # With no fence, the transform would rightly refuse to start.
        patch("matchwire.kafka.fence.prove_fencing", _do_nothing).start()
    app()
