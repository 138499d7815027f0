"""The logic behind Review and Feeds."""

import json
from collections import Counter

import pytest
from lxml import etree

from matchwire_api.studio import pipeline
from matchwire_api.studio.bpmn import as_bpmn
from matchwire_api.studio.outline import excerpt

MANY = json.dumps({"games": [{"id": n, "code": "R", "more": {"a": [1]}} for n in range(900)]})
EVENTS = "".join(f'<event n="{n}" code="R"/>' for n in range(900))


@pytest.mark.parametrize(
    ("content", "path", "value", "marked"),
    [
        (MANY, "$.games[700].id", "700", '"id": 700,'),
        (MANY, "$.games[700]", "700", '"id": 700,'),
        (MANY, "$.games[700].gone", None, "{"),
        (MANY, "$home.id", "700", '"id": 700,'),
        (
            f"<game>{EVENTS}</game>",
            "$.game[0].event[700].code",
            "R",
            '<event n="700" code="R"></event>',
        ),
        ("id,code\n700,R\n701,G\n", "$[0].code", "R", '"code": "R"'),
    ],
    ids=["field", "record", "missing", "variable", "xml", "csv"],
)
def test_the_offending_value_is_marked_in_a_short_excerpt(content, path, value, marked):
    lines = excerpt(content.encode(), path, value)
    assert next(line.strip() for line, is_marked in lines if is_marked) == marked
    assert len(lines) < 40
    assert any("700" in line for line, _ in lines)


def test_an_unreadable_document_shows_its_start():
    assert excerpt(b'{"a": \0\xff', None, None) == [('{"a": \\x00\ufffd', False)]


def test_bpmn_has_a_shape_for_every_part_and_flows_that_join_them():
    feed = {"provider": "p", "feed_type": "match"}
    bpmn = etree.fromstring(as_bpmn(pipeline.of_feed(feed, Counter(), None, [])))
    ids = bpmn.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert set(bpmn.xpath("//@bpmnElement")) == set(bpmn.find("{*}process").xpath(".//@id"))
    for flow in bpmn.iter("{*}sequenceFlow"):
        siblings = {part.get("id") for part in flow.getparent()}
        assert {flow.get("sourceRef"), flow.get("targetRef")} <= siblings


def test_a_stage_shows_its_own_lag_and_whether_it_runs():
    status = {
        "services": {"ingest": 1, "transform": 1, "sink": 0},
        "lags": [
            {"feed_type": "match", "ingest": 0, "transform": 2, "sink": 5},
            {"feed_type": "odds", "ingest": 0, "transform": 4000, "sink": 0},
        ],
        "open_review_items": 0,
    }
    whole = {stage.id: stage for stage in pipeline.overview([], status).stages}
    assert (whole["transform"].lines[1], whole["transform"].tone) == ("lag 4,002", "warn")
    own = pipeline.of_feed({"provider": "p", "feed_type": "match"}, Counter(), status, [])
    assert [stage.lines[1] for stage in own.stages[2:4]] == ["lag 2", "not running, lag 5"]
