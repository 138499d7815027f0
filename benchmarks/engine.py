"""The transform's work on a document, without Kafka."""

from decimal import Decimal
from pathlib import Path

from matchwire.messages.envelope import Envelope
from matchwire.packs import pack
from matchwire.rules import Mapper
from matchwire_transform import watermarks
from matchwire_transform.processing import Processed, RawRecord, process
from matchwire_transform.state import PartitionState
from matchwire_transform.state_store import SqliteStateStore, StateEntry, StateTopic

_NOON = 1_750_000_000_000


def running_mapper(provider: str) -> Mapper:
    return Mapper(pack(provider, "match"))


def comparable(tables: dict[str, list[dict]]) -> set[frozenset]:
    """Rows without their order, their nulls or the types of their numbers."""
    return {
        frozenset(
            (table, name, Decimal(str(value)) if type(value) is float else value)
            for name, value in row.items()
            if value is not None
        )
        for table, rows in tables.items()
        for row in rows
    }


class Engine:
    def __init__(self, mapper: Mapper, folder: Path) -> None:
        self.mapper, self.offset = mapper, 0
        self.disk = SqliteStateStore(folder / f"{id(self)}.sqlite")
        self.state = PartitionState(self.disk)

    def process(self, document: bytes) -> Processed:
        """From the bytes to the change records' keys, values and headers."""
        self.offset += 1
        time = _NOON + self.offset
        envelope = Envelope(provider="bench", document_id=f"{self.offset:036}", arrival=time * 1000)
        raw = RawRecord("match", 0, self.offset, time, envelope, document)
        processed = process(raw, envelope, self.mapper, self.state, 1)
        assert not processed.outcome.findings, processed.outcome.findings
        return processed

    def process_and_store(self, document: bytes) -> Processed:
        """Also writes the state to disk, and frees memory as the service does."""
        processed = self.process(document)
        entries = [
            StateEntry(m.root, StateTopic.CHANGES, m.key, m.version, m.value)
            for m in processed.changes
        ]
        entries += [
            StateEntry(name, StateTopic.CHECKPOINTS, key, "", value)
            for name, root in processed.touched.items()
            for key, value in watermarks.records_of(name, root)
        ]
        self.disk.put(entries, {})
        self.state.batch += 1
        self.state.trim(on_disk=self.state.batch - 1)
        return processed
