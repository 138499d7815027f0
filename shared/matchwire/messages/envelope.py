"""What travels with a document on the raw topic, in one header."""

from typing import Any, Literal

import msgspec

HEADER = "matchwire"

RerunStep = Literal["start", "keys", "document", "commit"]
"""A re-run's records, in their order. See `matchwire.engine.rerun`."""
ErasureStep = Literal["erase", "forget"]
"""See `matchwire.engine.erasure`."""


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
    accepted: list[str] = []
    """The signatures of guards' findings that a person has overruled."""
    refusal: str | None = None
    """Why the document's bytes could not come along."""
    step: RerunStep | ErasureStep | None = None
    clear: list[str] | None = None
    """Where a re-run of release 0.1.0 started. Such a record is now skipped."""

    @property
    def is_document(self) -> bool:
        return self.step in (None, "document") and self.clear is None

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
