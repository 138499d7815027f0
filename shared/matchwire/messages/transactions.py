"""Transactions on the change topics. One is what one document changed in one root.

A writer keeps a transaction's records together in their partition, and marks the last. So a
transaction also ends where any other record follows it, and a reader never waits for an end that
compaction has removed.
"""

import hashlib
from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

import msgspec


class Transaction(msgspec.Struct, frozen=True, gc=False):
    """A change record's place in its transaction."""

    id: str
    total_order: int
    """From 1."""
    last: bool


def transaction_members(size: int, *identity: bytes) -> list[dict[str, object]]:
    """The `transaction` member of each record of a transaction. Equal identities give equal ids."""
    id_ = hashlib.blake2b(b"\0".join(identity), digest_size=12).hexdigest()
    return [{"id": id_, "total_order": n, "last": n == size} for n in range(1, size + 1)]


class _Value(msgspec.Struct, gc=False):
    transaction: Transaction | None = None


_decoder = msgspec.json.Decoder(_Value)


def transaction_of(value: bytes | None) -> Transaction | None:
    """None for a record from before transactions were marked, and for any foreign one."""
    try:
        return _decoder.decode(value or b"{}").transaction
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


class HasValue(Protocol):
    @property
    def value(self) -> bytes | None: ...


RecordT = TypeVar("RecordT", bound=HasValue)


class TransactionGrouper(Generic[RecordT]):
    """Groups one partition's records into whole transactions. Make a new one after a seek."""

    def __init__(self) -> None:
        self.pending: list[RecordT] = []
        """The start of a transaction whose end has not come. Commit no offset past its first."""
        self._pending_id = ""

    def add(self, records: Iterable[RecordT]) -> list[list[RecordT]]:
        """Takes the next records in offset order, and returns the transactions that they end.

        A record with no `transaction` is one by itself. No record is dropped or reordered.
        """
        ended = []
        for record in records:
            transaction = transaction_of(record.value)
            if self.pending and (transaction is None or transaction.id != self._pending_id):
                ended.append(self.pending)
                self.pending = []
            self.pending.append(record)
            if transaction is None or transaction.last:
                ended.append(self.pending)
                self.pending = []
            else:
                self._pending_id = transaction.id
        return ended
