import gzip
import io
from typing import get_args

import openpyxl
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from matchwire.formats import (
    MAX_DOCUMENT_BYTES,
    DocumentTooLarge,
    Format,
    ReadOptions,
    UnreadableDocumentError,
    candidate_formats,
    read,
    unpack,
)
from matchwire.formats.text import decode

FORMATS = get_args(Format)


def test_unpacks_every_gzip_member_and_leaves_other_bytes_alone():
    assert unpack(gzip.compress(b"[1,") + gzip.compress(b"2]")) == b"[1,2]"
    assert unpack(b"[1,2]") == b"[1,2]"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_holds_packed_or_not(pack):
    assert len(unpack(pack(b"x" * MAX_DOCUMENT_BYTES))) == 16_777_216
    with pytest.raises(DocumentTooLarge, match="16 MiB"):
        unpack(pack(b"x" * (MAX_DOCUMENT_BYTES + 1)))


def test_a_gzip_bomb_is_refused():
    with pytest.raises(DocumentTooLarge):
        unpack(gzip.compress(bytes(10_000_000)) * 1000)


@pytest.mark.parametrize(
    ("data", "kind"), [(gzip.compress(b"[1]")[:-5], "truncated"), (b"\x1f\x8b" + bytes(30), "gzip")]
)
def test_damaged_gzip(data, kind):
    with pytest.raises(UnreadableDocumentError) as refusal:
        unpack(data)
    assert refusal.value.kind == kind


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "formats"),
    [
        (' \n{"a": 1}', ("json", "jsonl")),
        ("[]", ("json", "jsonl")),
        ("[1, 2]", ("json", "jsonl", "table", "fixed_width")),
        ('<?xml version="1.0"?><a/>', ("xml",)),
        ('<match id="1"/>', ("xml",)),
        ("home,away\n", ("table", "fixed_width")),
        ("[2024] results\nhome,away\n", ("table", "fixed_width", "json", "jsonl")),
        ("<Draft> results\nhome,away\n", ("xml", "table", "fixed_width")),
    ],
)
def test_candidate_formats(text, formats, encoding):
    assert candidate_formats(text.encode(encoding)) == formats


@pytest.mark.parametrize("data", [b"", b" \r\n", b"\xef\xbb\xbf", "\n".encode("utf-16")])
def test_an_empty_document(data):
    with pytest.raises(UnreadableDocumentError, match="empty"):
        candidate_formats(data)
    with pytest.raises(UnreadableDocumentError, match="empty"):
        read(data, "jsonl", ReadOptions(), frozenset())


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "rot13"},
        {"encoding": "nonsense"},
        {"delimiter": "tab"},
        {"columns": ["a", "a"]},
        {"separator": ";"},
        {"record_types": [{"name": "m", "columns": [{"name": "a", "start": 0, "width": 1}]}]},
    ],
)
def test_options_that_cannot_work_are_refused(options):
    with pytest.raises(ValidationError):
        ReadOptions(**options)


def test_equal_options_are_one_key():
    written = {"columns": ["a"], "record_types": [{"name": "m"}]}
    assert len({ReadOptions(**written), ReadOptions(**written), ReadOptions()}) == 2


def small_workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["a", 1.5])
    book.save(file)
    return file.getvalue()


@st.composite
def damaged_documents(draw):
    whole = [
        b'{"a":[1.5,"\\u00e9",null],"b":{"a":1e5}}\n[2]',
        b'<?xml version="1.0" encoding="latin1"?><!DOCTYPE a><a xmlns:x="u" x:b="1">&amp;<b/></a>',
        b'sep=;\ntitle\na;b;;a\n"1,5";1.234;x\nTotal;1\n',
        "a,b\n1,2".encode("utf-16"),
        gzip.compress(b"a,b\n1,2", mtime=0),
        small_workbook(),
    ]
    data = bytearray(whole[draw(st.integers(0, len(whole) - 1))])
    pieces = st.binary(max_size=3) | st.sampled_from([bytes([each]) for each in b'"\n,;[{<&\\\0'])
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, 10_000)) % (len(data) + 1)
        data[start : start + draw(st.integers(0, 3))] = draw(pieces)
    return bytes(data)


@seed(1863)
@settings(max_examples=500, deadline=None, database=None)
@given(
    st.binary() | st.text(alphabet='ab1.,;"\t\n -').map(str.encode) | damaged_documents(),
    st.sampled_from([None, "latin-1", "utf-16", "utf-16-be", "ascii"]),
    st.sampled_from([(), ("a", "")]),
)
def test_any_bytes_give_a_tree_or_a_message_that_can_be_stored(data, encoding, columns):
    options = ReadOptions(encoding=encoding, columns=columns, record_types=[{"name": "any"}])
    for format in FORMATS:
        try:
            tree = read(unpack(data), format, options, frozenset("a"))
        except UnreadableDocumentError as error:
            tree, message = [], error.message
            assert message.encode()
            assert "\0" not in message
        assert format in ("json", "xml") or isinstance(tree, list)


@seed(1871)
@settings(max_examples=300, deadline=None, database=None)
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\ufeff"), min_size=1)
    | st.text("aéñ€Ã©,;|\n", min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([None, "latin-1", "windows-1250", "windows-1251", "iso-8859-2", "ascii"]),
)
def test_unicode_text_is_never_taken_for_a_code_page(text, encoding, stated):
    assert decode(text.encode(encoding), stated).text == text
