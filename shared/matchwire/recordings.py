"""Recordings: a feed's documents with their arrival times, as JSON Lines."""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

import msgspec


class RecordingError(Exception):
    """A recording that cannot be read. The message names the line."""


@dataclass(frozen=True)
class RecordedDocument:
    at: datetime
    """When it arrived, with a time zone."""
    content: bytes
    meta: dict[str, Any] = field(default_factory=dict)
    """What rules read as metadata, such as `filename`."""


class _Line(msgspec.Struct, omit_defaults=True):
    at: Annotated[datetime, msgspec.Meta(tz=True)]
    document: msgspec.Raw = msgspec.Raw()
    document_base64: bytes | None = None
    meta: dict[str, Any] = {}


def read_recording(path: str | PathLike[str]) -> Iterator[RecordedDocument]:
    """Reads a recording, gzipped or not, line by line. Raises RecordingError at a bad line."""
    number = 0
    with Path(path).open("rb") as file:
        try:
            lines = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            for number, text in enumerate(lines, 1):  # noqa: B007
                if line := text.removeprefix(b"\xef\xbb\xbf").strip():
                    yield _document_in(msgspec.json.decode(line, type=_Line))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise RecordingError(
                f"{path}, line {number}: {error}\n"
                '  hint: each line is {"at": "2026-06-13T20:22:49Z", "document": ...}'
            ) from None
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise RecordingError(f"{path}, after line {number}: {error}") from None


def _document_in(line: _Line) -> RecordedDocument:
    if line.document_base64 is not None:
        return RecordedDocument(line.at, line.document_base64, line.meta)
    if not (content := bytes(line.document)):
        raise msgspec.ValidationError("Object missing required field `document`")
    if content.startswith(b'"'):
        content = msgspec.json.decode(content, type=str).encode()
    return RecordedDocument(line.at, content, line.meta)


def recording_line(document: RecordedDocument) -> bytes:
    """One line, with its line break, from which `read_recording` gives the same bytes back."""
    line = _Line(document.at, meta=document.meta)
    try:
        line.document = msgspec.Raw(msgspec.json.encode(document.content.decode()))
    except UnicodeDecodeError:
        line.document_base64 = document.content
    return msgspec.json.encode(line) + b"\n"
