"""Handles a rule set's `messages`, and hands the layouts what is left to map."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from matchwire import exact_json
from matchwire.cdc.differ import Arrival
from matchwire.cdc.difference import Difference
from matchwire.cdc.state import FeedState
from matchwire.engine.interruptions import HEARTBEAT_CHECK, Interruptions
from matchwire.engine.kept_documents import KeptDocument, KeptDocuments, digest_of
from matchwire.engine.patching import PatchDoesNotFitError, merged, with_json_patch
from matchwire.rules import Mapper, Meta
from matchwire.rules.dates import iso_from_microseconds
from matchwire.rules.message_model import Message, MessageKind
from matchwire.rules.records import Items, Mapped, Record

ApplyLayouts = Callable[[bytes], tuple[Mapped, Difference]]
_Found = list[tuple[Message, Record]]


def apply_with_messages(
    mapper: Mapper,
    data: bytes,
    meta: Meta | None,
    state: FeedState,
    arrival: Arrival,
    apply_layouts: ApplyLayouts,
) -> tuple[Mapped, Difference]:
    if not mapper.is_stream:
        is_check = meta and meta.get(HEARTBEAT_CHECK)  # The rules may have changed since.
        return (Mapped(None, Items(), []), Difference()) if is_check else apply_layouts(data)
    stream = Interruptions(mapper, state, arrival)
    own = stream.difference
    if meta and meta.get(HEARTBEAT_CHECK):
        stream.check_deadlines()
        return Mapped(None, Items(), []), own
    found = _messages_in(mapper, data, meta, own)
    kept = KeptDocuments(state, arrival.time, own)
    patcher = _Patcher(mapper, kept, arrival.time, own)
    document = patcher.document_to_map(data, found)
    # From here on rows change, so nothing may raise.
    stream.check_deadlines()
    for _, record in _of_kind(found, "out_of_step"):
        stream.interrupt(record.updated_at)
    mapped, difference = Mapped(None, Items(), []), Difference()
    if document is not None:
        mapped, difference = apply_layouts(document)
        kept.link(patcher.ids, difference.delivered)
    if _of_kind(found, "heartbeat", "out_of_step"):
        difference.problems = [one for one in difference.problems if one.cause != "no_layout"]
    for _, record in _of_kind(found, "heartbeat"):
        stream.note_heard(record.values.get("id") or "", record.updated_at)
    records = [*mapped.roots.records, *(record for _, record in found)]
    if records:  # An error reply is no sign of life.
        stream.note_heard("", max(record.updated_at or 0 for record in records))
    return mapped, _combined(own, difference, len(mapper.root.key))


def _messages_in(mapper: Mapper, data: bytes, meta: Meta | None, result: Difference) -> _Found:
    messages = {message.name: message for message in mapper.bundle.rule_set.messages}
    found: _Found = []
    for mapped in mapper.messages.map_with_each_layout(data, meta) if mapper.messages else ():
        result.problems += mapped.problems
        if mapped.layout:
            found += [(messages[mapped.layout], record) for record in mapped.roots.records]
    return found


def _of_kind(found: _Found, *kinds: MessageKind) -> _Found:
    return [(message, record) for message, record in found if message.kind in kinds]


class _Patcher:
    def __init__(
        self, mapper: Mapper, kept: KeptDocuments, arrival: int, result: Difference
    ) -> None:
        self._mapper, self._kept, self._arrival, self._result = mapper, kept, arrival, result
        self.ids: list[str] = []
        """Of the kept documents that the document to map is made from."""

    def document_to_map(self, data: bytes, found: _Found) -> bytes | None:
        if deltas := _of_kind(found, "merge"):
            return self._merged(deltas)
        if patches := [record for _, record in _of_kind(found, "json_patch")]:
            return self._patched(patches)
        for _, record in _of_kind(found, "full_document"):
            document_id = record.values.get("id")
            old = self._kept.get(document_id) if document_id else None
            is_late = old and (self._is_in(old) or old.is_newer_than(record.updated_at))
            if document_id and not is_late:
                content = exact_json.dumps(record.node[0])
                if self._kept.put(document_id, content, record.updated_at, []):
                    self._kept.note_full(document_id, is_candidate=True)
                    self.ids.append(document_id)
        return data

    def _is_in(self, kept: KeptDocument) -> bool:
        """After a crash and in a re-run, a document meets what it has made already."""
        return kept.arrival >= self._arrival

    def _merged(self, deltas: _Found) -> bytes | None:
        by_id: dict[str, _Found] = {}
        for message, record in deltas:
            if document_id := record.values.get("id"):
                by_id.setdefault(document_id, []).append((message, record))
            else:
                self._kept.report_gap(None, "a patch does not say which document it is for")
        items = [item for each, own in by_id.items() if (item := self._merge_into(each, own))]
        return exact_json.dumps({"merged": items}) if items else None

    def _merge_into(self, document_id: str, deltas: _Found) -> dict[str, Any] | None:
        old = self._kept.get(document_id)
        item = exact_json.loads(old.content()) if old else None
        stated, digests = (old.stated, [*old.digests]) if old else (None, [])
        is_changed = False
        for message, record in [] if old and self._is_in(old) else deltas:
            digest = digest_of([record.updated_at, record.node[0]])
            time = record.updated_at
            if time is not None and (time < (stated or 0) or digest in digests):
                self._result.counts.late += 1
                continue
            can_start = record.values.get("can_start") or not (message.image or message.start)
            if record.values.get("is_image") or (item is None and can_start):
                item = {}
                self._kept.note_full(document_id, is_candidate=False)
            if item is None:
                self._kept.report_gap(document_id, "a patch has come before any image")
                continue
            item = merged(item, record.node[0], message.list_keys)
            stated, is_changed = time, True
            digests.append(digest)
        if is_changed:
            is_changed = self._kept.put(document_id, exact_json.dumps(item), stated, digests)
        if not is_changed and not (old and self._is_in(old)):
            return None
        self.ids.append(document_id)
        return {"at": stated and iso_from_microseconds(stated), "item": item}

    def _patched(self, patches: list[Record]) -> bytes | None:
        operations = [record.node[0] for record in patches]
        named, digest = patches[0].values.get("id"), digest_of(operations)
        bases = {
            document_id: base
            for document_id in ([named] if named else self._kept.recent_ids())
            if (base := self._kept.get(document_id))
        }
        for document_id, base in bases.items():
            if digest in base.digests or (self._is_in(base) and len(bases) == 1):
                self.ids.append(document_id)
                return base.content()
        if not named and self._kept.lacks_a_candidate():
            self._kept.report_gap(
                None, "a patch names no document, and may be for one that is lacking"
            )
            return None
        fitting, reason = {}, "a patch has come, and there is none to apply it to"
        for document_id, base in bases.items():
            try:
                document = exact_json.loads(base.content())
                for patch in operations if not self._is_in(base) else ():
                    document = with_json_patch(document, patch)
                fitting[document_id] = document
            except PatchDoesNotFitError as error:
                reason = f"a patch does not fit, as its {error}"
        if len(fitting) == 1:
            [(document_id, document)] = fitting.items()
            return self._keep_patched(document_id, bases[document_id], document, digest)
        if fitting:
            reason = f"a patch fits {len(fitting)} documents; send its document's id with it"
        for document_id in fitting or ([*bases] if len(bases) == 1 else [named]):
            self._kept.report_gap(document_id, reason)
        return None

    def _keep_patched(
        self, document_id: str, base: KeptDocument, document: Any, digest: str
    ) -> bytes | None:
        if self._is_in(base):
            return base.content()
        content = exact_json.dumps(document)
        full = _of_kind(_messages_in(self._mapper, content, None, Difference()), "full_document")
        stated = full[0][1].updated_at if full else None
        if base.is_newer_than(stated):
            self._result.counts.late += 1
            return None
        if not self._kept.put(document_id, content, stated, [*base.digests, digest]):
            return None
        self._kept.note_full(document_id, is_candidate=True)
        self.ids.append(document_id)
        return content


def _combined(first: Difference, second: Difference, key_width: int) -> Difference:
    changes, roots = first.changes + second.changes, second.roots | first.roots
    if first.changes and second.changes:  # A root's changes stay together, as one transaction.
        order = {key: at for at, key in enumerate(roots)}
        changes.sort(key=lambda change: order[change.key[:key_width]])
    counts = second.counts
    counts.changed += first.counts.changed
    counts.late += first.counts.late
    return replace(
        second,
        changes=changes,
        problems=first.problems + second.problems,
        resolved=first.resolved + second.resolved,
        roots=roots,
    )
