"""Notes on disk which record is in hand, so that one that kills its worker is found out."""

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# One death may be an operator's doing, or another partition's.
_DEATHS = 2
_NOTE = struct.Struct("qqq")
_NONE = _NOTE.pack(-1, -1, 0)


class CrashNote:
    def __init__(self, path: Path) -> None:
        self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        found = os.pread(self._file, _NOTE.size, 0)
        offset, timestamp, deaths = _NOTE.unpack(found if len(found) == _NOTE.size else _NONE)
        self._deaths = {(offset, timestamp): deaths + 1}

    @contextmanager
    def in_hand(self, offset: int, timestamp: int) -> Iterator[bool]:
        """Yields whether the record is fatal."""
        deaths = self._deaths.get((offset, timestamp), 0)
        os.pwrite(self._file, _NOTE.pack(offset, timestamp, deaths), 0)
        yield deaths >= _DEATHS
        os.pwrite(self._file, _NONE, 0)

    def close(self) -> None:
        os.close(self._file)
