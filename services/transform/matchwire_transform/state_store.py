"""A partition's state on disk: a copy of its two compacted topics, where the highest version wins.

It holds only what Kafka has acknowledged, so it can be lost at any time and built again.
"""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

log = logging.getLogger(__name__)


class StateTopic(IntEnum):
    CHANGES = 0
    CHECKPOINTS = 1


class StateEntry(NamedTuple):
    root: bytes
    log: StateTopic
    key: bytes
    version: str
    value: bytes
    """Empty for a tombstone, which removes the entry."""


_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS entry (
    root BLOB, log INTEGER, key BLOB, version TEXT NOT NULL, value BLOB NOT NULL,
    UNIQUE (root, log, key));
CREATE TABLE IF NOT EXISTS position (log INTEGER PRIMARY KEY, next_offset INTEGER NOT NULL);
"""
# A checkpoint includes those before it, also where a repeat after a crash gives it a lower version.
_PUT = f"""
INSERT INTO entry (root, log, key, version, value) VALUES (?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET value = excluded.value, version = excluded.version
WHERE excluded.version > version OR log = {StateTopic.CHECKPOINTS}
"""
_DROP = "DELETE FROM entry WHERE root = ? AND log = ? AND key = ? AND value = x''"
_SELECT = "SELECT root, log, key, version, value FROM entry"


class SqliteStateStore:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path = path
        try:
            self._open()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            log.warning("%s is damaged, and is built again from Kafka", path)
            self.erase()

    def _open(self) -> None:
        self._database = sqlite3.connect(self._path, check_same_thread=False)
        self._database.executescript(_SCHEMA)
        stored = dict(self._database.execute("SELECT log, next_offset FROM position"))
        self.positions: dict[StateTopic, int] = {each: stored.get(each, 0) for each in StateTopic}
        """For each topic, the offset before which every record is here."""

    def erase(self) -> None:
        self.close()
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)
        self._open()

    def close(self) -> None:
        self._database.close()

    def put(self, entries: Iterable[StateEntry], positions: dict[StateTopic, int]) -> None:
        """Takes entries in the order of their topic."""
        entries = list(entries)
        with self._database:
            self._database.executemany(_PUT, entries)
            self._database.executemany(_DROP, (each[:3] for each in entries if not each.value))
            self._database.executemany("REPLACE INTO position VALUES (?, ?)", positions.items())
        self.positions |= positions

    def entries(self, root: bytes) -> Iterator[StateEntry]:
        return map(StateEntry._make, self._database.execute(f"{_SELECT} WHERE root = ?", (root,)))

    def roots(self, prefix: bytes) -> list[bytes]:
        query = "SELECT DISTINCT root FROM entry WHERE root > ? AND root < ?"
        return [root for (root,) in self._database.execute(query, (prefix, prefix + b"\xff"))]
