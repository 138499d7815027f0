"""How one source is asked: paging, limits, pauses, conditional requests, backoff, the breaker."""

import asyncio
import json
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from aiohttp import web

from matchwire_ingest.pull.rate_limiter import SourceRateLimiter
from tests.mock_providers import until

ITEMS = [1, 2, 3, 4, 5]


def paged(request):
    query = request.query
    start = int(query.get("offset", query.get("after", 2 * int(query.get("page", 1)) - 2)))
    more = start + 2 if start + 2 < len(ITEMS) else None
    link = more and f"/?league=7&offset={more}"
    return {"data": {"items": ITEMS[start : start + 2]}, "pages": 3, "after": more, "link": link}


def paging(way):
    return f"get: {{path: /, query: {{league: 7}}, paging: {{items: data.items, {way}}}}}"


@pytest.mark.parametrize(
    ("way", "later"),
    [
        ("parameter: page, pages: pages", ["page=2", "page=3"]),
        ("parameter: offset, size: 2", ["offset=2", "offset=4"]),
        ("parameter: after, cursor: after", ["after=2", "after=4"]),
        ("link: link", ["offset=2", "offset=4"]),
    ],
)
async def test_pages_are_delivered_as_one_document(bench, way, later):
    mock = await bench.source("one", paged, paging(way))
    await bench.call()
    assert [json.loads(parcel.document)["data"]["items"] for parcel in bench.parcels] == [ITEMS]
    assert mock.paths() == ["/?league=7", *(f"/?league=7&{query}" for query in later)]


async def test_xml_pages_are_joined(bench):
    def answer(request):
        return f'<day pages="2"><game id="{request.query.get("p", 1)}"/></day>'.encode()

    way = "{items: day.game, parameter: p, pages: day.pages}"
    await bench.source("one", answer, f"get: {{format: xml, paging: {way}}}")
    await bench.call()
    assert bench.parcels[0].document.endswith(b'<game id="1"/><game id="2"/></day>')


async def test_a_retry_goes_on_with_the_page_that_failed(bench):
    mock = await bench.source("one", None, paging("parameter: page, pages: pages"))
    mock.answer = lambda request: 502 if len(mock.requests) == 2 else paged(request)
    assert (await bench.call()).document["data"]["items"] == ITEMS
    assert [request.query.get("page") for request in mock.requests] == [None, "2", "2", "3"]


@pytest.mark.parametrize(
    ("answer", "way", "reason"),
    [
        (lambda r: 404 if "page" in r.query else paged(r), "parameter: page, pages: pages", "404"),
        (paged, "parameter: page, pages: pages, max_pages: 2", "more than 2 pages"),
        (paged, "parameter: page, pages: total", "next page is unclear"),
        (paged, "parameter: skip, size: 2", "ignores the parameter skip"),
        (paged, "parameter: skip, cursor: after", "already fetched"),
        (lambda _: {"data": {"items": 3}}, "link: link", "is not a list"),
        (lambda _: {"data": {}}, "link: link", "no such list"),
    ],
)
async def test_part_of_a_list_is_never_delivered(bench, answer, way, reason):
    await bench.source("one", answer, paging(way))
    assert reason in (await bench.call()).problems[0]
    assert not bench.parcels


def test_turns_keep_every_window_of_every_limit():
    limiter, limits = SourceRateLimiter(), [(2, 1), (5, 60)]
    turns = [limiter.apply_reservation("one", limits, 100, 200) for _ in range(11)]
    assert turns == [100, 100, 101, 101, 102, 160, 160, 161, 161, 162, None]
    assert limiter.apply_reservation("another", limits, 100, 100) == 100


async def test_a_request_waits_for_its_turn(bench):
    await bench.source("one", lambda _: {}, "get: {}", limits={"requests": 2, "per": "200ms"})
    run = await bench.run("tasks: {a: {call: get}, b: {call: get}, c: {call: get}}")
    assert run.status == "complete"
    assert max(step.times["sent"] for step in run.steps) >= 200


async def test_a_source_at_its_limit_gives_way_or_fails_at_once(bench):
    limit = {"requests": 1, "per": "1h"}
    first = await bench.source("first", lambda _: [1], "get: {}", limits=limit)
    second = await bench.source("second", lambda _: [2], "get: {}", limits=limit)
    runs = [await bench.call("{choose: in_order, sources: [first, second]}") for _ in range(3)]
    assert [run.document for run in runs] == [[1], [2], None]
    assert "first: its rate limit leaves no room" in runs[2].problems[0]
    assert len(first.requests) == len(second.requests) == 1


async def test_no_more_requests_are_open_than_the_source_allows(bench):
    gate = asyncio.Event()

    async def held(_):
        await gate.wait()
        return {}

    mock = await bench.source("one", held, "get: {}", concurrency=2)
    run = bench.start("tasks: {a: {call: get}, b: {call: get}, c: {call: get}}")
    await until(lambda: len(mock.requests) == 2)
    assert [step.state for step in run.recorder.steps] == ["sent", "sent", "created"]
    gate.set()
    assert (await bench.finish(run)).status == "complete"


async def test_retry_after_is_waited_out(bench):
    mock = await bench.source("one", None, "get: {}")
    refusal = web.Response(status=429, headers={"Retry-After": "1"})
    mock.answer = lambda _: refusal if len(mock.requests) == 1 else {}
    refused, accepted = (await bench.call()).steps
    assert accepted.state == "finished"
    assert accepted.times["sent"] - refused.times["sent"] >= 999


@pytest.mark.parametrize(
    "when", [lambda: "3600", lambda: formatdate(time.time() + 3600, usegmt=True)]
)
async def test_a_long_retry_after_keeps_later_runs_away(bench, when):
    answer = web.Response(status=503, headers={"Retry-After": when()})
    mock = await bench.source("one", lambda _: answer, "get: {}")
    await bench.call()
    assert "it has asked for a pause" in (await bench.call()).problems[0]
    assert len(mock.requests) == 1


async def test_the_last_answer_before_a_pause_is_used(bench):
    answer = web.json_response([1], headers={"X-Left": "0", "X-Reset": "900"})
    pause = {"when": "$headers['x-left'] == 0", "seconds": "$headers['x-reset']", "for": "10ms"}
    await bench.source("one", lambda _: answer, "get: {}", pauses=[pause])
    assert (await bench.call()).document == [1]
    assert "it has asked for a pause" in (await bench.call()).problems[0]


@pytest.mark.parametrize(
    ("given", "asked", "text"),
    [("ETag", "If-None-Match", '"v1"'), ("Last-Modified", "If-Modified-Since", formatdate(0))],
)
async def test_an_unchanged_answer_is_not_fetched_again(bench, given, asked, text):
    def answer(request):
        if request.headers.get(asked) == text:
            return web.Response(status=304)
        return web.json_response([request.query["id"]], headers={given: text})

    await bench.source("one", answer, "get: {query: {id: '{id}'}}")
    runs = [await bench.call(id=name) for name in "aab"]
    assert [(run.document, run.steps[0].status) for run in runs] == [
        (["a"], 200),
        (["a"], 304),
        (["b"], 200),
    ]
    assert bench.parcels[1].document == bench.parcels[0].document


async def test_backoff_doubles_and_a_refusal_is_not_repeated(bench):
    mock = await bench.source("one", lambda _: 500, "get: {}", backoff="40ms", retries=3)
    sent = [step.times["sent"] for step in (await bench.call()).steps]
    gaps = [later - earlier for earlier, later in pairwise(sent)]
    assert all(gap >= least for gap, least in zip(gaps, (39, 79, 159), strict=True))
    mock.answer = lambda _: 403
    assert len((await bench.call()).steps) == 1


async def test_the_breaker_opens_and_closes_again(bench):
    breaker = {"failures": 2, "rest": "1s"}
    mock = await bench.source("one", lambda _: 500, "get: {}", retries=0, breaker=breaker)
    runs = [await bench.call() for _ in range(3)]
    assert "has failed 2 times in a row" in runs[2].problems[0]
    assert len(mock.requests) == 2
    mock.answer = lambda _: [1]
    await asyncio.sleep(1)
    assert (await bench.call()).document == [1]


async def test_failing_items_do_not_open_the_breaker_on_their_siblings(bench):
    async def only_the_first(request):
        if request.path == "/list":
            return list(range(10))
        await until(lambda: bench.parcels or request.path == "/0")
        return {} if request.path == "/0" else 500

    await bench.source("one", only_the_first, "{list: {path: /list}, get: {path: '/{id}'}}")
    await bench.run("""
tasks:
  list: {call: list}
  all: {each: $list, tasks: {one: {call: get, with: {id: $item}, deliver: match}}}
""")
    assert (await bench.call(id=0)).status == "complete"
