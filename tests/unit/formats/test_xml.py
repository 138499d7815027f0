import pytest
from lxml import etree

from matchwire.formats import NIL_ATTRIBUTE, ReadOptions, UnreadableDocumentError, read

LAYERS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
BOMB = f'<!DOCTYPE a [<!-- it\'s --><!ENTITY e0 "goal">{LAYERS}]><a b="&e10;">&e10;</a>'


def load(data, **options):
    return read(data, "xml", ReadOptions(**options), frozenset())


def test_namespaces_comments_and_instructions_are_gone():
    root = load(b'<s:a xmlns:s="urn:s" xmlns="urn:d"><b s:id="1">x<!-- c -->y<?p?></b></s:a>')
    assert etree.tostring(root) == b'<a><b id="1">xy</b></a>'


def test_attributes_that_differ_only_in_namespace_are_both_kept():
    root = load(b'<a xmlns:x="urn:x" x:type="Row" type="goal"/>')
    assert dict(root.attrib) == {"type": "goal", "type_2": "Row"}


def test_nil():
    root = load(
        b'<a xmlns:i="http://www.w3.org/2001/XMLSchema-instance">'
        b'<b i:nil="true"/><b i:nil="1"/><b i:nil="false"/><b nil="true"/></a>'
    )
    assert [NIL_ATTRIBUTE in child.attrib for child in root] == [True, True, False, False]


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("ISO-8859-1", "latin-1"),
        ("ISO-8859-1", "utf-8"),
        ("ISO-8859-1", "utf-8-sig"),
        ("utf-16", "utf-8"),
        ("utf-8", "utf-16"),
    ],
)
def test_a_stale_declaration_garbles_nothing(declared, actual):
    text = f'\n<?xml version="1.0" encoding="{declared}"?><a>Köln</a>'
    assert load(text.encode(actual)).text == "Köln"


def test_a_stated_encoding():
    assert load(b"<a>K\xf6ln</a>", encoding="latin-1").text == "Köln"


def test_a_doctype_is_accepted_and_its_file_is_not_read(tmp_path):
    dtd = tmp_path / "a.dtd"
    dtd.write_text("not a DTD")
    text = f'<!DOCTYPE a SYSTEM "{dtd}"><!-- <!ENTITY x "y"> --><a><![CDATA[<!ENTITY x>]]></a>'
    assert load(text.encode()).text == "<!ENTITY x>"


def test_an_external_entity_is_refused(tmp_path):
    note = tmp_path / "note.txt"
    note.write_text("private")
    with pytest.raises(UnreadableDocumentError, match="external entity 'x'"):
        load(f'<!DOCTYPE a [<!ENTITY x SYSTEM "{note}">]><a>&x;</a>'.encode())


def test_documents_at_the_limits_are_read():
    assert len(load(b"<a>" + b"x" * (2**24 - 7) + b"</a>").text) == 2**24 - 7
    assert len(list(load(b"<a>" * 100 + b"</a>" * 100).iter())) == 100


CROWDED = "<a " + " ".join(f'a{n}="1"' for n in range(20_000)) + "/>"
REFUSALS = {
    "bomb": (BOMB.encode(), "entities", "entity 'e0'"),
    "bomb in UTF-16": (BOMB.encode("utf-16"), "entities", "entity 'e0'"),
    "HTML entity": (b"<a>&nbsp;</a>", "entities", "nbsp"),
    "entity from a DTD": (b'<!DOCTYPE a SYSTEM "a.dtd"><a b="K&ouml;ln"/>', "entities", "ouml"),
    "Latin-1": (b"<a>\nK\xf6ln</a>", "encoding", "line 2"),
    "cut between tags": (b"<a><b/>", "truncated", "line 1"),
    "cut in a tag": (b'<a>\n<b c="1', "truncated", "line 2"),
    "mismatch": (b"\n<a>\n<b></a>", "malformed", "line 3"),
    "deep": (b"<a>" * 101 + b"</a>" * 101, "too_deep", "100 levels"),
    "very deep": (b"<a>" * 100_000, "too_deep", "100 levels"),
    "crowded": (CROWDED.encode(), "too_large", "1,000 attributes"),
}


@pytest.mark.parametrize(("data", "kind", "words"), REFUSALS.values(), ids=REFUSALS)
def test_refusals_name_the_cause(data, kind, words):
    with pytest.raises(UnreadableDocumentError, match=words) as refusal:
        load(data)
    assert refusal.value.kind == kind
