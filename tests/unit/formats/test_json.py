import json
from decimal import Decimal

import pytest

from matchwire.formats import ReadOptions, UnreadableDocumentError, read


def load(data, format="json", **options):
    return read(data, format, ReadOptions(**options), frozenset())


def test_numbers_are_exact():
    values = load(b"[9007199254740993, 18446744073709551617, 1.10, 1e2]")
    assert values == [2**53 + 1, 2**64 + 1, Decimal("1.10"), 100]
    assert [type(value) for value in values] == [int, int, Decimal, Decimal]


@pytest.mark.parametrize("stated", [None, "latin-1"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_whatever_encoding_is_stated(encoding, stated):
    assert load('["Köln", 0.1]'.encode(encoding), encoding=stated) == ["Köln", Decimal("0.1")]


@pytest.mark.parametrize("encoding", ["latin-1", "iso-8859-2", "utf-16-le", "utf-16-be"])
def test_other_encodings_must_be_stated(encoding):
    data = '["Köln"]'.encode(encoding)
    assert load(data, encoding=encoding) == ["Köln"]
    with pytest.raises(UnreadableDocumentError) as refusal:
        load(data)
    assert refusal.value.kind == "encoding"


def test_text_that_a_database_refuses_is_still_read():
    assert load(rb'["\ud83d", "a\u0000"]') == ["\ud83d", "a\0"]


def test_json_lines():
    lines = b'{"a":1}\r\n\r\n{"a":2}'
    assert load(lines) == load(lines, "jsonl") == [{"a": 1}, {"a": 2}]
    assert load(b"[\n 1\n]\n", "jsonl") == [[1]]


def test_a_member_repeated_with_the_same_value_is_harmless():
    assert load(b'{"a":1,"b":"1:0","a":1}') == {"a": 1, "b": "1:0"}


@pytest.mark.parametrize("innermost", ["[1]", '{"a":1}', r'["\ud800"]'])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_depth_limit(opening, closing, innermost):
    deepest = opening * 199 + innermost + closing * 199
    assert load(deepest.encode()) == json.loads(deepest)
    with pytest.raises(UnreadableDocumentError, match="200 levels"):
        load(f"[{deepest}]".encode())


def test_every_cut_of_a_document_is_called_truncated():
    whole = rb'{"a": [true, null, -1.5e+3, "x\u00e9\n"], "b": false}'
    for end in range(1, len(whole)):
        with pytest.raises(UnreadableDocumentError) as refusal:
            load(whole[:end])
        assert refusal.value.kind == "truncated", whole[:end]


@pytest.mark.parametrize(
    ("data", "kind", "words"),
    [
        (b'{"a":1}\n{"a" 2}\n{"a":3}', "malformed", "line 2, column 6"),
        (b'{"a":1}{"a":2}', "malformed", "column 8"),
        (b'["NaN",\n NaN]', "malformed", "line 2, column 2.*NaN"),
        (b"[1,]", "malformed", "no comma"),
        (b"// today\n[1]", "malformed", "no comments"),
        (b'[{"goal":1,"goal":2}]', "duplicate_member", "'goal' twice"),
        (rb'{"a":1,"a":"\u003a"}', "duplicate_member", "'a' twice"),
        (b"[1e99999999999999999999]", "number", "exponent"),
        pytest.param(b"9" * 5000, "number", "4,300 digits", id="long integer"),
        pytest.param(b"[" * 100_000, "too_deep", "200 levels", id="very deep"),
    ],
)
def test_refusals_name_the_cause(data, kind, words):
    with pytest.raises(UnreadableDocumentError, match=words) as refusal:
        load(data)
    assert refusal.value.kind == kind
