"""As much of a change record's value as the sink needs."""

from decimal import Decimal
from typing import Any

import msgspec

from matchwire import exact_json
from matchwire.messages.transactions import Transaction


class ChangeSource(msgspec.Struct, gc=False):
    provider: str
    feed_type: str
    table: str
    document_id: str
    rules_version: int
    schema_version: int
    version: str
    previous_version: str | None
    rule: str | None
    path: str | None


class ChangeValue(msgspec.Struct, gc=False):
    before: msgspec.Raw
    after: dict[str, Any] | None
    ts_ms: int
    source: ChangeSource
    transaction: Transaction | None = None
    root: str = ""
    """From the record's header."""

    def row(self) -> dict[str, Any]:
        """A deleted record's is the one that it had last."""
        return self.after or exact_json.loads(bytes(self.before))


class Tombstone(msgspec.Struct, gc=False):
    """What an erasure leaves of a record: its Kafka key, and a version from the header."""

    provider: str
    table: str
    key: dict[str, Any]
    version: str = ""


decode_tombstone = msgspec.json.Decoder(Tombstone, float_hook=Decimal).decode
decode_change = msgspec.json.Decoder(ChangeValue, float_hook=Decimal).decode
encode = msgspec.json.Encoder(decimal_format="number").encode
