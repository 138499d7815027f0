"""The full documents that patches apply to. They are checkpointed with the feed's state."""

import base64
import hashlib
from dataclasses import dataclass
from typing import Any

import cramjam

from matchwire import exact_json
from matchwire.cdc.difference import Difference
from matchwire.cdc.state import FeedState, index_key
from matchwire.rules import Problem
from matchwire.rules.records import Key

MAX_PACKED_BYTES = 2**21
_RECENT = index_key("kept documents")
_MAX_RECENT = 30
_MAX_DIGESTS = 20


def _place(document_id: str) -> Key:
    return index_key(f"kept document {document_id}")


def digest_of(patch: object) -> str:
    return hashlib.blake2b(exact_json.dumps(patch), digest_size=8).hexdigest()


@dataclass(frozen=True)
class KeptDocument:
    packed: str
    stated: int | None
    """The provider's time of the last message in it."""
    arrival: int
    digests: list[str]
    """Of the last patches, by which a repeat is known."""

    def content(self) -> bytes:
        return bytes(cramjam.zstd.decompress(base64.b64decode(self.packed)))

    def is_newer_than(self, stated: int | None) -> bool:
        return self.stated is not None and stated is not None and self.stated > stated


class KeptDocuments:
    """For one arriving document. It notes in `difference` what it has touched or found."""

    def __init__(self, state: FeedState, arrival: int, difference: Difference) -> None:
        self._state, self._arrival, self._difference = state, arrival, difference

    def get(self, document_id: str) -> KeptDocument | None:
        plain = self._state.root(_place(document_id)).notes.get("document")
        return KeptDocument(**plain) if plain else None

    def recent_ids(self) -> list[str]:
        return list(self._state.root(_RECENT).notes.get("ids", ()))

    def lacks_a_candidate(self) -> bool:
        """Whether a patch that names no document could be for one that is not kept."""
        places = (_RECENT, *map(_place, self.recent_ids()))
        return any(self._state.root(place).notes.get("is_needed") for place in places)

    def put(self, document_id: str, content: bytes, stated: int | None, digests: list[str]) -> bool:
        """False if it is too large, which is then reported."""
        packed = bytes(cramjam.zstd.compress(content, level=3))
        if len(packed) > MAX_PACKED_BYTES:
            limit = MAX_PACKED_BYTES // 2**20
            self.report_gap(document_id, f"packed, it is over the {limit} MiB that can be kept")
            return False
        trusted = stated and min(stated, self._arrival)
        text = base64.b64encode(packed).decode()
        kept = KeptDocument(text, trusted, self._arrival, digests[-_MAX_DIGESTS:])
        self._notes(_place(document_id))["document"] = vars(kept)
        return True

    def note_full(self, document_id: str, *, is_candidate: bool) -> None:
        """`is_candidate` says that a patch which names no document may mean this one."""
        for waiting, place in ((document_id, _place(document_id)), (None, _RECENT)):
            if self._state.root(place).notes.pop("is_needed", None):
                self._difference.resolved.append(_gap(waiting, "").digest())
                self._notes(place)
        if is_candidate and self.recent_ids()[-1:] != [document_id]:
            others = [other for other in self.recent_ids() if other != document_id]
            self._notes(_RECENT)["ids"] = [*others, document_id][-_MAX_RECENT:]

    def report_gap(self, document_id: str | None, reason: str) -> None:
        """Later patches would build on a document that lacks this one, so they are held too."""
        notes = self._notes(_RECENT if document_id is None else _place(document_id))
        notes.pop("document", None)
        notes["is_needed"] = True
        self._difference.problems.append(_gap(document_id, reason))

    def link(self, document_ids: list[str], roots: list[Key]) -> None:
        """So that erasing a root erases what it was made from."""
        for root in roots if document_ids else ():
            known = self._state.root(root).notes.get("kept_documents", [])
            if new := [each for each in document_ids if each not in known]:
                self._notes(root)["kept_documents"] = known + new

    def erase(self, root: Key) -> None:
        for document_id in self._state.root(root).notes.pop("kept_documents", ()):
            self._notes(_place(document_id)).clear()

    def _notes(self, key: Key) -> dict[str, Any]:
        self._difference.roots[key] = None
        return self._state.root(key).notes


def _gap(document_id: str | None, reason: str) -> Problem:
    return Problem(
        "needs_full_document",
        f"the feed needs a full document: {reason}",
        hint="patches are held until one comes, which closes this item",
        record=document_id and f"document {document_id}",
    )
