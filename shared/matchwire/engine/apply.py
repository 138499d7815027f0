"""Applies one document to a feed's state. The stream, replays and dry runs all start here."""

import logging
from collections.abc import Callable, Iterable
from functools import partial

from matchwire.cdc.differ import Arrival, apply_document
from matchwire.cdc.difference import Difference
from matchwire.cdc.state import FEED, FeedState, RootState
from matchwire.drift.detection import Drift, is_familiar
from matchwire.drift.renamed import renames_that_hide_a_layout
from matchwire.engine.applied_records import note_applied, unapplied_records
from matchwire.engine.cache import CachedMapping
from matchwire.engine.coverage import coverage_of
from matchwire.engine.matching import Matched, match_stored
from matchwire.engine.messages import apply_with_messages
from matchwire.engine.shared_watermarks import SharingState
from matchwire.guards import apply_guards
from matchwire.rules import Mapper, Meta, Problem
from matchwire.rules.records import Items, Key, Mapped

log = logging.getLogger(__name__)


def apply_bytes(
    mapper: Mapper,
    data: bytes,
    meta: Meta | None,
    state: FeedState,
    arrival: Arrival,
    *,
    uses_cache: bool = True,
) -> tuple[Mapped, Difference]:
    """Maps a document, looks for drift, and brings the state up to date.

    No document makes it raise. A failure of the state's storage does, so that the caller can wait.
    What is returned as mapped may lack the roots that a list repeats unchanged.
    """
    try:
        sharing = SharingState(_Storage(state), mapper.root.name, arrival)
        apply_layouts = partial(_apply, mapper, meta, sharing, arrival, uses_cache)
        mapped, difference = _or_failure(
            apply_with_messages,
            mapper,
            data,
            meta,
            sharing,
            arrival,
            partial(_or_failure, apply_layouts),
        )
        sharing.finish(difference)
    except _StorageFailure as failure:
        raise failure.error from None
    return mapped, difference


def _or_failure(
    apply: Callable[..., tuple[Mapped, Difference]], *arguments: object
) -> tuple[Mapped, Difference]:
    try:
        return apply(*arguments)
    except Exception as error:
        # This depends on nothing but the document, so it would fail again on every restart.
        return Mapped(None, Items(), []), Difference(problems=[_failure(error)])


def _apply(
    mapper: Mapper,
    meta: Meta | None,
    state: SharingState,
    arrival: Arrival,
    uses_cache: bool,
    data: bytes,
) -> tuple[Mapped, Difference]:
    # 1. Map. The cache supplies the records of unchanged entries.
    mapping, drift = CachedMapping(mapper, state, data, meta, is_on=uses_cache), None
    listed = mapping.mapped.roots.records
    # 2. Set aside the roots that only need their shared watermark moved.
    mapped = state.without_confirmed(mapping.mapped, mapping.list_of_roots)
    # 3. Hold what a change of shape would spoil.
    if mapped.layout and is_familiar(mapper, mapped, mapping.unseen_tree, state):
        mapping.save()
    elif any(problem.kind == "too_large" for problem in mapped.problems):
        pass
    elif renames := renames_that_hide_a_layout(mapper, data, mapped.layout, state.root(FEED)):
        mapped, state.confirmed = Mapped(None, Items(), renames), {}
    elif mapped.layout:
        if mapping.has_hits:  # Drift is judged on the whole document, and changes its records.
            mapped = state.without_confirmed(mapper.map(data, meta), None)
        drift = Drift(mapper, data, meta, mapped, state)
    # 4. Match records with the stored ones, where their keys alone do not.
    matched = match_stored(mapper, mapped, listed, state)
    # 5. Correct or hold what cannot be right.
    guarded = apply_guards(mapper, matched.mapped, state, arrival)
    # 6. Compare with what was last emitted.
    unapplied = unapplied_records(guarded.mapped, state) if mapping.has_hits else None
    difference = apply_document(mapper, guarded.mapped, state, arrival, unapplied)
    note_applied(mapper, guarded.mapped, difference, state)
    guarded.add_to(difference)
    difference.roots |= matched.touched
    try:
        if drift:
            drift.settle(difference)
        _confirm(mapper, mapped, matched, state, difference)
    except Exception as error:
        # The changes are in the state by now, so they must go out.
        difference.problems.append(_failure(error))
    keys = difference.delivered = [root.key for root in listed]
    if matched.stored_keys:
        difference.delivered = [matched.stored_keys.get(key, key) for key in keys]
    return mapped, difference


def _confirm(
    mapper: Mapper, mapped: Mapped, matched: Matched, state: SharingState, difference: Difference
) -> None:
    confirmed = state.confirmed.values()
    if any(problem.cause == "mass_deletion" for problem in difference.problems):
        difference.counts.held += sum([member.size for member in confirmed])
    else:
        difference.counts.unchanged += sum([member.size for member in confirmed])
        state.confirm(matched.as_mapped, difference)
    if not difference.counts.late:
        difference.coverage = coverage_of(mapper, mapped, [one.coverage for one in confirmed])


def _failure(error: Exception) -> Problem:
    log.error("a document could not be applied", exc_info=error)
    reason = f"Matchwire failed on this document with {type(error).__name__}"
    return Problem("unreadable_document", reason, "failure", "the service's log has more")


class _StorageFailure(BaseException):
    """Passes the handlers for a document's failures: an outage must not reach review."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class _Storage:
    def __init__(self, state: FeedState) -> None:
        self._state = state

    def root(self, key: Key) -> RootState:
        try:
            return self._state.root(key)
        except Exception as error:
            raise _StorageFailure(error) from error

    def root_keys(self) -> Iterable[Key]:
        try:
            return self._state.root_keys()
        except Exception as error:
            raise _StorageFailure(error) from error
