"""Change records, and their grouping into transactions."""

from typing import Literal

from matchwire_client.models import ClientModel, JsonObject


class ChangeOrigin(ClientModel):
    provider: str
    feed_type: str
    table: str
    version: str
    document_id: str | None = None
    cause: str | None = None


class TransactionMark(ClientModel):
    id: str
    total_order: int
    last: bool


class ChangeRecord(ClientModel):
    op: Literal["c", "u", "d"]
    before: JsonObject | None
    after: JsonObject | None
    changed: list[str]
    ts_ms: int
    source: ChangeOrigin
    transaction: TransactionMark | None = None
    root: JsonObject | None = None
    """On a golden transaction's last record: the match's root fields after it."""

    @property
    def row(self) -> JsonObject:
        """As it is now, or as it was before its deletion."""
        return self.after or self.before or {}


class TransactionBuffer:
    """Groups records that come in their partition's order."""

    def __init__(self) -> None:
        self._pending: list[ChangeRecord] = []

    def end_before(self, change: ChangeRecord | None) -> list[ChangeRecord]:
        """The pending records, unless `change` continues them: compaction can remove an end."""
        mark = change and change.transaction
        if mark and all(c.transaction and c.transaction.id == mark.id for c in self._pending[:1]):
            return []
        ended, self._pending = self._pending, []
        return ended

    def add(self, change: ChangeRecord) -> list[ChangeRecord]:
        """The transaction that `change` completes, if any. Call `end_before` with it first."""
        self._pending.append(change)
        return [] if change.transaction and not change.transaction.last else self.end_before(None)
