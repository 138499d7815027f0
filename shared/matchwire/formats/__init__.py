"""Turns a provider's bytes into the tree that rules walk, or says why it cannot."""

from matchwire.formats.documents import Format, candidate_formats, is_workbook, read, unpack
from matchwire.formats.errors import DocumentTooLarge, UnreadableDocumentError
from matchwire.formats.limits import MAX_DOCUMENT_BYTES
from matchwire.formats.numbers import NumberText
from matchwire.formats.options import FixedColumn, ReadOptions, RecordType
from matchwire.formats.table import Rows
from matchwire.formats.xml_reader import NIL_ATTRIBUTE

__all__ = [
    "MAX_DOCUMENT_BYTES",
    "NIL_ATTRIBUTE",
    "DocumentTooLarge",
    "FixedColumn",
    "Format",
    "NumberText",
    "ReadOptions",
    "RecordType",
    "Rows",
    "UnreadableDocumentError",
    "candidate_formats",
    "is_workbook",
    "read",
    "unpack",
]
