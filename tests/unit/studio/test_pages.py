"""The logic behind Review and Feeds."""

import json
from collections import Counter

import httpx
import pytest
from fastapi import FastAPI
from lxml import etree

from matchwire.service.web import problem
from matchwire_api.studio import pipeline
from matchwire_api.studio.addresses import LOGIN_COOKIE
from matchwire_api.studio.bpmn import as_bpmn
from matchwire_api.studio.login_middleware import LoginMiddleware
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


def test_an_unreadable_document_is_marked_where_it_breaks():
    assert excerpt(b'{"a": \0\xff', None, None) == [('{"a": ', False), ("\\x00\ufffd", True)]


def test_a_ragged_row_is_marked():
    lines = excerpt(b"a,b\n1,2\n3,4,5\n6,7", None, None)
    assert lines == [("a,b", False), ("1,2", False), ("3,4,5", True), ("6,7", False)]


def test_bpmn_has_a_shape_for_every_part_and_flows_that_join_them():
    feed = {"provider": "p", "feed_type": "match"}
    bpmn = etree.fromstring(as_bpmn(pipeline.of_feed(feed, Counter(), None, [])))
    ids = bpmn.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert set(bpmn.xpath("//@bpmnElement")) == set(bpmn.find("{*}process").xpath(".//@id"))
    for flow in bpmn.iter("{*}sequenceFlow"):
        siblings = {part.get("id") for part in flow.getparent()}
        assert {flow.get("sourceRef"), flow.get("targetRef")} <= siblings


def test_the_overview_shows_lags_and_a_feed_shows_none_of_anothers():
    idle = {"ingest": 0, "conciliate": 0}
    status = {
        "services": {"ingest": 1, "transform": 1, "sink": 0, "conciliate": 0},
        "lags": [
            {"feed_type": "match", "transform": 2, "sink": 5} | idle,
            {"feed_type": "odds", "transform": 4000, "sink": 0} | idle,
        ],
    }
    whole = {stage.id: stage for stage in pipeline.overview([], status, []).stages}
    assert (whole["transform"].lines[1], whole["transform"].tone) == ("lag 4,002", "warn")
    assert (whole["conciliate"].lines[1], whole["conciliate"].tone) == ("not running, lag 0", "bad")
    own = pipeline.of_feed({"provider": "p", "feed_type": "match"}, Counter(), status, [])
    assert [stage.lines[1] for stage in own.stages[2:4]] == ["running", "not running"]


def test_without_kafka_the_services_are_unknown_and_open_items_are_counted():
    counts = {"provider": "p", "feed_type": "match", "occurrences": {"bad_value": 45}}
    counts |= {"open_items": 30, "held_documents": 2}
    stages = {stage.id: stage for stage in pipeline.overview([], None, [counts]).stages}
    assert stages["sink"].lines[1] == "state unknown"
    assert stages["review"].lines == ["30 open items", "2 documents held"]


async def test_a_page_says_in_html_that_the_servers_are_unavailable():
    api = FastAPI()
    api.get("/api/me")(lambda: problem(503, "PostgreSQL is <down>"))
    transport = httpx.ASGITransport(LoginMiddleware(api, api))
    async with httpx.AsyncClient(transport=transport, cookies={LOGIN_COOKIE: "key"}) as client:
        answer = await client.get("http://studio/studio/live")
    assert (answer.status_code, answer.headers["content-type"]) == (503, "text/html; charset=utf-8")
    assert "PostgreSQL is &lt;down&gt;" in answer.text
