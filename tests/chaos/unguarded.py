"""`python unguarded.py GUARD run SERVICE`: a service with one of its guards taken out."""

import sys

from matchwire_cli.main import app


async def _nothing(*_):
    pass


def without_fence():
    from matchwire.kafka.fence import Fence

    Fence.claim = _nothing


def without_watermarks():
    from matchwire.cdc.state import RootState

    RootState.restore_watermarks = lambda *_: None


def without_changelog():
    from matchwire_transform.changelog import Changelog

    Changelog._read = _nothing


if __name__ == "__main__":
    guard = globals()[f"without_{sys.argv.pop(1)}"]
    if sys.argv[-1] == "transform":
        guard()
    app()
