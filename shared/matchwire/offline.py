"""Runs the stream's own code on documents, with no server: for commands, notebooks and tests."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from os import PathLike
from pathlib import Path
from typing import Any

from matchwire import exact_json
from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.state import MemoryState
from matchwire.configuration.folder import Folder
from matchwire.definitions import DefinitionError, load_yaml, parse
from matchwire.drift.guesses import guess_renames
from matchwire.engine.apply import apply_bytes
from matchwire.engine.documents import Preview, preview, stored_documents
from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire.formats import MAX_DOCUMENT_BYTES
from matchwire.messages.change_records import change_messages
from matchwire.messages.outcomes import Status, status_of
from matchwire.packs import pack
from matchwire.recordings import RecordedDocument
from matchwire.rules import Bundle, Mapper, Problem, RuleSet

FilePath = str | PathLike[str]
DocumentInput = RecordedDocument | PathLike[str] | bytes | str | dict[str, Any] | list[Any]
"""A file as a `Path`, the document itself as bytes or text, or parsed JSON."""

_EPOCH = datetime.fromtimestamp(0, UTC)
_MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True)
class ReplayStep:
    """What became of one document."""

    at: datetime
    status: Status
    changes: list[dict[str, Any]]
    """Change records, as on the normalized topic."""
    problems: list[Problem]
    """What was held for review."""
    notices: list[Problem]
    """Drift that held nothing."""
    resolved: list[str]
    """The digests of guards' earlier problems that the document has corrected."""


@dataclass(frozen=True)
class Replay:
    steps: list[ReplayStep]
    documents: list[dict[str, Any]]
    """The standard documents that are stored at the end."""

    @property
    def changes(self) -> list[dict[str, Any]]:
        return [change for step in self.steps for change in step.changes]

    @property
    def problems(self) -> list[Problem]:
        return [problem for step in self.steps for problem in step.problems]

    @property
    def open_problems(self) -> list[Problem]:
        """One for each review item that would hold something back at the end."""
        found: dict[str, Problem] = {}
        for step in self.steps:
            for digest in step.resolved:
                found.pop(digest, None)
            for problem in step.problems:
                found.setdefault(problem.digest(), problem)
        return list(found.values())


class OfflineFeed:
    """One feed with its state in memory, empty at first."""

    def __init__(self, mapper: Mapper) -> None:
        self._mapper, self._state = mapper, MemoryState()
        self._offsets = itertools.count()
        self._guesses: dict[object, Problem] = {}

    def apply(self, document: RecordedDocument) -> ReplayStep:
        """Applies the next document. No document makes it raise."""
        bundle, offset = self._mapper.bundle, next(self._offsets)
        time = (document.at - _EPOCH) // _MICROSECOND
        arrival = Arrival(time, document_version(0, offset, bundle.version))
        _, difference = apply_bytes(
            self._mapper, document.content, document.meta, self._state, arrival
        )
        messages = change_messages(difference.changes, bundle, str(offset + 1), time // 1000)
        changes = [exact_json.loads(message.value) for message in messages]
        status = status_of(difference)
        return ReplayStep(
            document.at,
            status,
            changes,
            self._with_guesses(document, difference.problems),
            difference.notices,
            difference.resolved,
        )

    def _with_guesses(self, document: RecordedDocument, problems: list[Problem]) -> list[Problem]:
        """Each rename is guessed once, as for a review item."""
        if any(one.clues and one.signature() not in self._guesses for one in problems):
            guessed = guess_renames(self._mapper, document.content, document.meta, problems)
            pairs = zip(problems, guessed, strict=True)
            self._guesses |= {one.signature(): guess for one, guess in pairs if one.clues}
        return [self._guesses.get(one.signature(), one) for one in problems]

    def documents(self) -> list[dict[str, Any]]:
        return stored_documents(self._mapper, self._state)


def transform(
    document: DocumentInput,
    *,
    feed_type: FilePath,
    provider: str | None = None,
    rules: FilePath | None = None,
    config: FilePath | None = None,
) -> Preview:
    """Maps one document, as if it were the feed's first, with a provider's pack or a rules file.

    Faults in the document are returned as problems. Raises DefinitionError for unusable rules.
    """
    [arrived] = with_arrival_times([document])
    mapper = Mapper(load_bundle(feed_type, provider, rules, config))
    return preview(mapper, arrived.content, arrived.meta)


def replay(
    documents: Iterable[DocumentInput],
    *,
    feed_type: FilePath,
    provider: str | None = None,
    rules: FilePath | None = None,
    config: FilePath | None = None,
) -> Replay:
    """Applies the documents in order to an empty state, with a provider's pack or a rules file.

    Faults in documents are returned as problems. Raises DefinitionError for unusable rules.
    """
    if isinstance(documents, str | bytes | dict | PathLike):
        raise TypeError("replay takes a list of documents, or read_recording(path)")
    feed = OfflineFeed(Mapper(load_bundle(feed_type, provider, rules, config)))
    steps = [feed.apply(document) for document in with_arrival_times(documents)]
    return Replay(steps, feed.documents())


def with_arrival_times(documents: Iterable[DocumentInput]) -> Iterator[RecordedDocument]:
    """A document that has no arrival time arrives now, and after the one before it."""
    at = _EPOCH
    for document in documents:
        at = max(datetime.now(UTC), at + _MICROSECOND)
        if isinstance(document, RecordedDocument):
            yield document
        elif isinstance(document, PathLike):
            with (path := Path(document)).open("rb") as file:
                # One byte past the limit is enough to be refused, however large the file is.
                content = file.read(MAX_DOCUMENT_BYTES + 1)
            yield RecordedDocument(at, content, {"filename": path.name})
        elif isinstance(document, bytes):
            yield RecordedDocument(at, document)
        elif isinstance(document, str):
            yield RecordedDocument(at, document.encode())
        else:
            yield RecordedDocument(at, exact_json.dumps(document))


def load_bundle(
    feed_type: FilePath,
    provider: str | None,
    rules: FilePath | None,
    config: FilePath | None = None,
) -> Bundle:
    """The provider's rules, or those in a file, within `config`. Raises DefinitionError.

    A file that lies in a configuration folder has that as its `config`.
    """
    if (provider is None) == (rules is None):
        raise DefinitionError("give either a provider or rules")
    path, name = Path(rules or ""), str(feed_type)
    is_in_folder = (
        bool(rules) and path.absolute().parent.parent.name == "rules" and path.stem == name
    )
    directory = config or (path.absolute().parents[2] if is_in_folder else None)
    folder = Folder.read(Path(directory)) if directory else Folder({})
    if provider is not None:
        return folder.bundle(provider.lower(), name) if directory else pack(provider, name)
    is_known = name in folder.under("feed-types")
    definition = folder.feed_type(name) if is_known else load_feed_type(feed_type)
    try:
        rule_set = parse(RuleSet, load_yaml(path.read_bytes()))
        if rule_set.feed_type not in (None, definition.name):
            raise DefinitionError(
                f"these rules are for {rule_set.feed_type}, not {definition.name}"
            )
    except DefinitionError as error:
        raise DefinitionError(f"{path}: {error}") from None
    return Bundle(
        provider=rule_set.provider or (path.absolute().parent.name if is_in_folder else path.stem),
        rule_set=rule_set,
        global_rules=folder.global_rules(definition.name),
        feed_type=definition,
    )


def load_feed_type(name_or_file: FilePath) -> FeedType:
    """A built-in feed type by its name, or one from a YAML file. Raises DefinitionError."""
    if built_in := built_in_feed_types().get(str(name_or_file)):
        return built_in
    if not Path(name_or_file).is_file():
        known = ", ".join(built_in_feed_types())
        raise DefinitionError(
            f'"{name_or_file}" is neither a built-in feed type ({known}) nor a file'
        )
    try:
        return parse(FeedType, load_yaml(Path(name_or_file).read_bytes()))
    except DefinitionError as error:
        raise DefinitionError(f"{name_or_file}: {error}") from None
