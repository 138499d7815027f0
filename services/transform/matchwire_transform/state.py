"""A partition's state: on disk, with the roots that were used last in memory."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from sys import getsizeof
from threading import RLock
from weakref import WeakSet

from matchwire import exact_json
from matchwire.cdc.state import RootState, Row, Stored, is_root
from matchwire.engine.rerun import Rerun
from matchwire.feedtypes import Table
from matchwire.messages.change_records import root_name
from matchwire.rules.records import Key
from matchwire.service.settings import Settings
from matchwire_transform import watermarks
from matchwire_transform.state_store import SqliteStateStore, StateTopic

bytes_in_memory: int = Settings.model_fields["state_memory_mb"].default * 10**6
"""For all of a process's partitions. The service sets it from its settings."""
# What each takes beside the rows and keys.
_ROOT_BYTES, _GROUP_BYTES, _RECORD_BYTES, _MARK_BYTES = 1000, 700, 180, 400

_partitions: "WeakSet[PartitionState]" = WeakSet()
_evicting = RLock()
"""One partition's thread evicts the roots of others."""


def weigh(root: RootState, key: Key, before: Row | None, after: Row | None) -> None:
    """Counts a change of one of the root's records."""
    if before is None:
        root.row_bytes += getsizeof(key) + sum(map(getsizeof, key))
    root.row_bytes += _bytes_of(after) - _bytes_of(before)


def _bytes_of(row: Row | None) -> int:
    return getsizeof(row) + sum([v.__sizeof__() for v in row.values() if v]) if row else 0


def _size_of(root: RootState) -> int:
    size = _ROOT_BYTES + root.row_bytes + sum(kept.size for kept in root.transients.values())
    size += len(exact_json.dumps(root.notes)) if root.notes else 0
    for group in root.groups.values():
        size += (
            _GROUP_BYTES + _RECORD_BYTES * len(group.records) + _MARK_BYTES * len(group.watermarks)
        )
    return size


@dataclass(slots=True)
class _Cached:
    state: RootState
    batch: int = 0
    """The last batch to use it. Until that is on disk, this is the only copy."""
    size: int = 0


class PartitionState:
    def __init__(self, store: SqliteStateStore) -> None:
        self.batch = 1
        """The number of the batch that is being filled."""
        self.reruns: dict[str, Rerun] = {}
        """By provider, the re-run that is under way."""
        self._store = store
        self._cached: OrderedDict[tuple[str, Key], _Cached] = OrderedDict()
        self._used: dict[tuple[str, Key], _Cached] = {}
        self._size = 0
        self._on_disk = 0
        with _evicting:
            _partitions.add(self)

    def root(self, provider: str, key: Key, table: Table) -> RootState:
        name = (provider, key)
        with _evicting:
            if cached := self._cached.get(name):
                self._cached.move_to_end(name)
                cached.batch = self.batch
        if not cached:
            cached = _Cached(self._load(root_name(provider, key), table), self.batch)
            if cached.state.groups:  # Small documents can call up large roots.
                self._measure(cached)
                _evict_excess()
            with _evicting:
                self._cached[name] = cached
        self._used[name] = cached
        return cached.state

    def root_keys(self, provider: str) -> Iterable[Key]:
        stored = self._store.roots(root_name(provider, ())[:-1] + b",")
        keys = {tuple(exact_json.loads(name)[1:]) for name in stored}
        with _evicting:
            keys |= {key for owner, key in self._cached if owner == provider}
        return sorted(filter(is_root, keys))

    def trim(self, on_disk: int) -> None:
        """Frees memory, given the number of the last batch that is on disk."""
        for cached in self._used.values():
            self._measure(cached)
        self._used.clear()
        self._on_disk = on_disk
        _evict_excess()

    def _measure(self, cached: _Cached) -> None:
        size = _size_of(cached.state)
        with _evicting:
            self._size += size - cached.size
        cached.size = size

    def _evict(self, wanted: int) -> int:
        freed, cached = 0, self._cached
        while freed < wanted and cached and next(iter(cached.values())).batch <= self._on_disk:
            freed += cached.popitem(last=False)[1].size
        self._size -= freed
        return freed

    def forget(self) -> None:
        """Every batch must be on the disk."""
        self.reruns.clear()
        self._used.clear()
        with _evicting:
            self._cached.clear()
            self._size = 0

    def _load(self, name: bytes, root: Table) -> RootState:
        state = RootState()
        inherited = {table.name: len(table.parent_key) for table in root.walk()}
        checkpoints = {}
        for entry in self._store.entries(name):
            if entry.log == StateTopic.CHECKPOINTS:
                checkpoints[entry.key] = entry.value
                continue
            value = exact_json.loads(entry.value)
            table, key = (
                value["source"]["table"],
                tuple(exact_json.loads(entry.key)["key"].values()),
            )
            if table not in inherited:
                raise LookupError(f"the state has the table {table}, which the cached rules lack")
            group = state.group(table, key[: inherited[table]])
            group.records[key[inherited[table] :]] = Stored(entry.version, value["after"])
            weigh(state, key, None, value["after"])
        watermarks.restore(name, state, checkpoints)
        return state


def _evict_excess() -> None:
    with _evicting:
        excess = sum(state._size for state in _partitions) - bytes_in_memory
        if excess > 0:
            for state in sorted(_partitions, key=lambda state: -state._size):
                excess -= state._evict(excess)


@dataclass(frozen=True, slots=True)
class FeedView:
    """One feed's part of a partition's state."""

    partition: PartitionState
    provider: str
    table: Table

    def root(self, key: Key) -> RootState:
        return self.partition.root(self.provider, key, self.table)

    def root_keys(self) -> Iterable[Key]:
        return self.partition.root_keys(self.provider)
