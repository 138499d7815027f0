"""The ways in which a document can fail to be read."""

import reprlib

_excerpts = reprlib.Repr()
_excerpts.maxstring = 60


class UnreadableDocumentError(Exception):
    """The bytes cannot be read as the format asked for. `kind` is a stable slug for grouping."""

    def __init__(
        self,
        message: str,
        hint: str | None = None,
        kind: str = "malformed",
        position: tuple[int, int] | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.kind = kind
        self.position = position
        """The line and column of the fault, from 1, where they are known."""


class DocumentTooLarge(UnreadableDocumentError):
    """The document passes a limit on its size."""

    def __init__(self, message: str, hint: str | None = None, kind: str = "too_large") -> None:
        super().__init__(message, hint or "send it as several smaller documents", kind)


def excerpt(text: str) -> str:
    """A document's text, short and escaped, so that any message can be stored and shown."""
    return _excerpts.repr(text)


def not_text() -> UnreadableDocumentError:
    return UnreadableDocumentError(
        "the document starts with a NUL: it is binary, or UTF-16 with no byte order mark",
        "for UTF-16, state `encoding: utf-16-le` or `utf-16-be` under `read`",
        "encoding",
    )
