"""Unpacks a document, finds its possible formats, and passes it to that format's reader."""

import codecs
import gzip
import io
import re
import zlib
from typing import Literal

from matchwire.formats.delimited import read_delimited
from matchwire.formats.errors import UnreadableDocumentError, not_text
from matchwire.formats.fixed_width import read_fixed_width
from matchwire.formats.json_reader import read_json_values
from matchwire.formats.limits import MAX_DOCUMENT_BYTES, check_size, check_value_count
from matchwire.formats.options import ReadOptions
from matchwire.formats.text import TABLE_ENCODING, decode
from matchwire.formats.workbook import read_workbook
from matchwire.formats.xml_as_json import as_elements
from matchwire.formats.xml_reader import declared_encoding, read_xml

Format = Literal["json", "jsonl", "xml", "table", "fixed_width"]

_GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_JSON: tuple[Format, ...] = ("json", "jsonl")
_TEXT: tuple[Format, ...] = ("table", "fixed_width")

# NUL counts as space so that the same patterns serve UTF-16.
_LEAD = re.compile(rb"(?:%b|%b|%b)?[\s\0]*" % (codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE))
_SURELY_JSON = re.compile(rb'\{\s*(?:"|\}|$)|\[\s*(?:[\[{"]|\]\s*$|$)')
_MAYBE_JSON = re.compile(
    rb"\{|null[ \t]*(?:[\r\n]|$)|\[\s*(?:(?:-?[\d.eE+-]+|true|false|null)\s*(?:,|\]\s*$|$)|\])"
)
_SURELY_XML = re.compile(rb"<[?!]|<[\w:.\x80-\xff-]+(?:\s+[\w:.-]+\s*=|\s*/>|\s*>\s*(?:<|$))")
_MAYBE_XML = re.compile(rb"<[\w:.\x80-\xff-]+\s*>")


def unpack(data: bytes) -> bytes:
    """The document itself, gunzipped if need be. Never unpacks more than the size limit."""
    check_size(len(data))
    if not data.startswith(_GZIP):
        return data
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as packed:
            unpacked = packed.read(MAX_DOCUMENT_BYTES + 1)
    except EOFError:
        raise UnreadableDocumentError(
            f"the gzip data is cut off after byte {len(data)}", "send it again", "truncated"
        ) from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise UnreadableDocumentError(f"the gzip data is damaged: {error}", kind="gzip") from None
    check_size(len(unpacked), "the unpacked document")
    return unpacked


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def candidate_formats(data: bytes) -> tuple[Format, ...]:
    """The formats that unpacked bytes can be, going by how they start; the likeliest first."""
    opening = _opening(data)
    if is_workbook(data):
        return ("table",)
    if _SURELY_JSON.match(opening):
        return _JSON
    if _SURELY_XML.match(opening):
        return ("xml",)
    # A table's title row may start like JSON or XML, or like a comment above them.
    if _MAYBE_JSON.match(opening):
        return (*_JSON, *_TEXT)
    if _MAYBE_XML.match(opening):
        return ("xml", *_TEXT)
    if opening.startswith((b"[", b"//", b"/*", b"#", b"```")):
        return (*_TEXT, *_JSON)
    if opening.startswith(b"<"):
        return (*_TEXT, "xml")
    return _TEXT


def read(
    data: bytes,
    format: Format,
    options: ReadOptions,
    expected_names: frozenset[str],
    *,
    allow_ragged_rows: bool = False,
) -> object:
    """The tree of an unpacked document. Raises only UnreadableDocumentError.

    `expected_names` are the names that the rules mention; they help to find a table's header.
    A caller that allows ragged rows must report those in `Rows.ragged`.
    """
    check_size(len(data))
    _opening(data)
    if format in ("json", "jsonl", "xml"):
        for separator in (b",", b"{", b"[", b"<"):
            check_value_count(data, separator)
    match format:
        case "json":
            values = read_json_values(data, options.encoding)
            return values[0] if len(values) == 1 else values
        case "jsonl":
            return read_json_values(data, options.encoding)
        case "xml" if options.json_too and candidate_formats(data)[0] == "json":
            return as_elements(read(data, "json", options, expected_names))
        case "xml":
            return read_xml(_text(data, options.encoding or declared_encoding(data)))
        case "fixed_width":
            return read_fixed_width(_text(data, options.encoding or TABLE_ENCODING), options)
        case "table" if data.startswith(_OLD_OFFICE):
            raise UnreadableDocumentError(
                "the document is an old .xls workbook, or one locked with a password",
                "save it as .xlsx with no password, or as CSV",
                "workbook",
            )
        case "table" if data.startswith(_ZIP):
            return read_workbook(data, options, expected_names)
        case "table":
            text = _text(data, options.encoding or TABLE_ENCODING)
            rows = read_delimited(text, options, expected_names)
            if rows.ragged and not allow_ragged_rows:
                raise rows.ragged[0]
            return rows


def _text(data: bytes, encoding: str | None) -> str:
    text = decode(data, encoding).text
    if "\0" in text[:2]:
        raise not_text()
    return text


def _opening(data: bytes) -> bytes:
    """The first bytes of content. Refuses a document that has none."""
    lead = _LEAD.match(data)
    start = lead.end() if lead else 0
    if start == len(data):
        raise UnreadableDocumentError("the document is empty", kind="empty")
    return data[start : start + 256].replace(b"\0", b"")
