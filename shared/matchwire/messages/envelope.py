"""What travels with a document on the raw topic, in one header."""

from typing import Any

import msgspec

HEADER = "matchwire"


class SourceRecord(msgspec.Struct, array_like=True, frozen=True):
    """The record of a provider's topic that a document came from."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    topic_id: str = ""
    """Differs once the topic has been recreated. Empty where the broker gives none."""


class Envelope(msgspec.Struct, omit_defaults=True, kw_only=True):
    provider: str
    document_id: str
    arrival: int
    """Microseconds since 1970. A replay keeps the first one."""
    meta: dict[str, Any] = {}
    origin: SourceRecord | None = None
    rules_version: int = 0
    """The version that the sender knew of. The transform waits for it."""
    attempt: str = ""
    """Empty on first arrival; otherwise it names the Accept or the re-run."""
    deletion_confirmed: bool = False
    refusal: str | None = None
    """Why the document's bytes could not come along."""
    clear: list[str] | None = None
    """No document, but the mark where a re-run starts, with the tables to empty for it."""

    def headers(self) -> list[tuple[str, bytes]]:
        return [(HEADER, msgspec.json.encode(self))]


_decoder = msgspec.json.Decoder(Envelope)


def decode_envelope(content: bytes) -> Envelope:
    return _decoder.decode(content)


def read_envelope(headers: Any) -> Envelope | None:
    """None for a record that is not Matchwire's."""
    try:
        return _decoder.decode(dict(headers or ()).get(HEADER) or b"")
    except msgspec.DecodeError:
        return None
