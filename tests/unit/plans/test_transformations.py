"""The rule engine and XSLT within plans, and documents as JSON and XML."""

import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from lxml import etree

from matchwire.definitions import DefinitionError, load_yaml
from matchwire.plans.results import read_result, write_result
from matchwire.plans.serialization import as_json, as_xml
from matchwire.plans.timeline import RunProblem, Timeline, TimelineStep
from matchwire.plans.xslt import Stylesheet
from tests.made_up import RULES, game


def stylesheet(body, top=""):
    return (
        '<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"'
        ' xmlns:exsl="http://exslt.org/common" extension-element-prefixes="exsl">'
        f'{top}<xsl:template match="/"><out>{body}</out></xsl:template></xsl:stylesheet>'
    )


async def transformed(bench, answer, offer="{}", **way):
    await bench.source("one", lambda _: answer, f"get: {offer}")
    tasks = {"got": {"call": "get"}, "made": {"transform": {"from": "$got", **way}}}
    return await bench.run(f"tasks: {json.dumps(tasks)}\nresult: made")


async def test_a_rule_set_gives_standard_documents_and_holds_only_the_bad_record(bench):
    answer = game(7, [(1, "G", 12), (2, "?", 30)], home_goals=1)
    run = await transformed(bench, answer, rules=load_yaml(RULES))
    [match] = run.document
    assert (match["match_id"], match["home_score"]) == ("7", 1)
    assert [(event["type"], event["minute"]) for event in match["events"]] == [("goal", 12)]
    assert run.status == "partial"
    assert '"?"' in run.problems[0]


async def test_a_rule_set_reads_a_table_as_it_came(bench):
    rules = {"layouts": [{"name": "t", "format": "table", "each": "[*]", "fields": {"n": "Goals"}}]}
    own = {"name": "tally", "key": ["n"], "fields": {"n": {"type": "integer"}}}
    answer = b"Team,Goals\nAjax,3\nPSV,1\n"
    run = await transformed(bench, answer, "{format: table}", rules=rules, feed_type=own)
    assert run.document == [{"n": 3}, {"n": 1}]


async def test_an_answer_that_its_rules_refuse_gives_way_to_the_next_source(bench):
    offer = "get: {answer: {each: 'games[*]', fields: {goals: {from: g, steps: [as: integer]}}}}"
    await bench.source("a", lambda _: {"games": [{"g": "many"}]}, offer)
    await bench.source("b", lambda _: {"games": [{"g": "2"}]}, offer)
    run = await bench.call("{choose: in_order, sources: [a, b]}")
    assert run.document == [{"goals": 2}]
    assert run.steps[0].note == 'g: expected a whole number, got "many"'


async def test_xslt_reads_json_as_xml(bench):
    sheet = stylesheet('<xsl:value-of select="sum(document/goals/item)"/>')
    assert (await transformed(bench, {"goals": [1, 2]}, xslt=sheet)).document == {"out": ["3"]}


async def test_xslt_reaches_no_file_and_no_network(bench, tmp_path):
    (readable := tmp_path / "readable.xml").write_text("<private/>")
    other, written = await bench.provider(lambda _: b"<private/>"), tmp_path / "written.xml"
    for body in (
        f"""<xsl:copy-of select="document('{readable.as_uri()}')"/>""",
        f"""<xsl:copy-of select="document('{other.url}/')"/>""",
        f'<exsl:document href="{written}"><a/></exsl:document>',
    ):
        run = await transformed(bench, {}, xslt=stylesheet(body))
        assert (run.status, run.document) == ("failed", None)
        assert "denied" in run.problems[0]
    assert not other.requests
    assert not written.exists()


def test_a_stylesheet_takes_nothing_in_from_elsewhere(tmp_path):
    (other := tmp_path / "other.xsl").write_text(stylesheet(""))
    for text in (
        stylesheet("", f'<xsl:include href="{other}"/>'),
        stylesheet("", f'<xsl:import href="{other}"/>'),
        f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other}">]>{stylesheet("&e;")}',
    ):
        with pytest.raises(DefinitionError, match="a stylesheet cannot"):
            Stylesheet(text)


async def test_a_stylesheet_that_does_not_end_is_stopped(bench, monkeypatch):
    monkeypatch.setattr("matchwire.plans.xslt.CPU_SECONDS", 1)
    loops = '<xsl:for-each select="//item">' * 5 + "</xsl:for-each>" * 5
    run = await transformed(bench, list(range(500)), xslt=stylesheet(loops))
    assert run.problems == ["made: the stylesheet worked for more than 1s"]


def test_any_value_can_be_written_exactly():
    value = {
        "id": 2**70,
        "price": Decimal("1.50"),
        "a <b>": "x\0<&",
        "none": None,
        "half": "\ud800",
    }
    assert json.loads(as_json(value), parse_float=Decimal) == value
    written = etree.XML(as_xml(value))
    assert [(member.tag, member.get("name"), member.text) for member in written] == [
        ("id", None, "1180591620717411303424"),
        ("price", None, "1.50"),
        ("member", "a <b>", "x\\x00<&"),
        ("none", None, None),
        ("half", None, "\\ud800"),
    ]


@pytest.mark.parametrize(
    ("document", "format", "ending"),
    [
        ([Decimal("1.50")], "json", b"[1.50]"),
        ([1], "xml", b"<document><item>1</item></document>"),
        (etree.XML("<day a='1'><game/></day>"), "xml", b'\n<day a="1"><game/></day>'),
        (etree.XML("<day a='1'><game>x</game></day>"), "json", b'{"@a":"1","game":["x"]}'),
    ],
)
def test_a_result_gives_back_its_document_and_timeline(document, format, ending):
    timeline = Timeline(
        status="partial",
        started_at=datetime(2026, 1, 1, tzinfo=UTC),
        milliseconds=5,
        requests=0,
        delivered=0,
        problems=[RunProblem(task="a", item="", message="<no>")],
        steps=[TimelineStep(task="a", kind="loop", times={"idle": 0.5})],
        steps_left_out=0,
    )
    alone, record = read_result(write_result(document, timeline, format, with_steps=True), format)
    assert alone.endswith(ending)
    assert record == timeline
