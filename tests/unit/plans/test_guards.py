"""Input stays a value, requests stay on their host, answers are capped, and keys stay secret."""

import asyncio
import gzip
import logging
from urllib.parse import quote

import pytest
from aiohttp import web

from matchwire.plans.compile_plan import read_plan
from matchwire.plans.compile_source import read_source
from matchwire.plans.expressions import TaskError
from matchwire_ingest.pull.http import http_client
from matchwire_ingest.pull.runner import Runner
from matchwire_ingest.pull.secrets import Secret
from tests.mock_providers import ENVIRON, SECRET

IN_HEADER = {"key": {"secret": "MOCK", "header": "Authorization", "prefix": "Bearer "}}
IN_QUERY = {"key": {"secret": "MOCK", "query": "token"}}
IN_PATH = {"key": {"secret": "MOCK"}, "url": "/{key}"}


def redirect(location):
    return web.Response(status=302, headers={"Location": location})


async def test_input_is_encoded_and_cannot_change_the_address(bench):
    other = await bench.provider(lambda _: {})
    offer = "get: {path: '/teams/{name}', query: {q: '{name}', fixed: 1}}"
    mock = await bench.source("one", lambda _: {}, offer, url="/v1")
    host = other.url.removeprefix("http://")
    for name in (
        other.url,
        f"@{host}",
        f"//{host}",
        "../x",
        "a&fixed=2#b?",
        "%2e%2e",
        "é\r\n{key}",
    ):
        assert (await bench.call(name=name)).status == "complete"
        encoded = quote(name, safe="")
        assert mock.paths()[-1] == f"/v1/teams/{encoded}?q={encoded}&fixed=1"
    assert not other.requests


@pytest.mark.parametrize("name", ["..", ".", "", ["a"], "x" * 9000, "nul\0"])
async def test_input_that_is_no_segment_is_refused(bench, name):
    mock = await bench.source("one", lambda _: {}, "get: {path: '/teams/{name}/squad'}")
    assert (await bench.call(name=name)).status == "failed"
    assert not mock.requests


async def test_a_body_carries_input_as_json_values(bench):
    await bench.source("one", lambda r: r.json(), "get: {body: {n: '{n}', text: 'is {said}'}}")
    assert (await bench.call(n=5, said='", "x": "')).document == {"n": 5, "text": 'is ", "x": "'}


@pytest.mark.parametrize("key", [IN_HEADER, IN_QUERY])
async def test_a_redirect_on_the_host_is_followed_with_the_key(bench, key):
    def answer(request):
        sent = request.headers.get("Authorization") or f"Bearer {request.query.get('token')}"
        return redirect("new") if request.path == "/old" else [sent == f"Bearer {SECRET}"]

    await bench.source("one", answer, "get: {path: /old}", **key)
    assert (await bench.call()).document == [True]


async def test_neither_a_redirect_nor_a_page_leads_to_another_host(bench):
    other = await bench.provider(lambda _: {"items": []})
    mock = await bench.source("one", None, "get: {paging: {items: items, link: next}}", **IN_QUERY)
    for url in (other.url, other.url.removeprefix("http:")):
        for answer in (redirect(url), {"items": [1], "next": url}):
            mock.answer = lambda _, answer=answer: answer
            assert "another host" in (await bench.call()).problems[0]
    assert not other.requests


async def test_a_links_query_is_sent_as_written_with_the_key_once(bench):
    link = "/new?token=old&a=1&sig=x%20y%2B&a=2&flag"
    mock = await bench.source(
        "one", lambda r: redirect(link) if r.path == "/old" else [], "get: {path: /old}", **IN_QUERY
    )
    await bench.call()
    assert mock.paths()[-1] == f"/new?a=1&sig=x%20y%2B&a=2&flag&token={quote(SECRET, safe='')}"


async def test_requests_go_through_the_configured_proxy(bench):
    proxy = await bench.provider(lambda request: [str(request.url)])
    mock = await bench.provider(lambda _: [])
    source = read_source(f"name: one\nurl: {mock.url}\noffers: {{get: {{path: /a}}}}")
    plan = read_plan("name: p\ntasks: {got: {call: get}}\nresult: got")
    async with http_client({"MATCHWIRE_SOURCE_PROXY": proxy.url}) as http:
        run = await Runner(http, [source]).on_demand(plan, {}, {})
    assert (run.document, mock.requests) == ([f"{mock.url}/a"], [])


async def test_redirects_end(bench):
    await bench.source("one", lambda _: redirect("/again"), "get: {}")
    assert "redirects more than 5 times" in (await bench.call()).problems[0]


async def endless(request, pause=0):
    response = web.StreamResponse()
    await response.prepare(request)
    while True:
        await response.write(b" " * 100)
        await asyncio.sleep(pause)


@pytest.mark.parametrize(
    "answer",
    [
        lambda _: b" " * 1001,
        endless,
        lambda _: web.Response(
            body=gzip.compress(b" " * 10**5), headers={"Content-Encoding": "gzip"}
        ),
    ],
)
async def test_a_large_answer_is_refused(bench, answer):
    await bench.source("one", answer, "get: {}", max_bytes=1000)
    assert (await bench.call()).problems == ["got: one: its answer is larger than 1,000 bytes"]


async def test_a_compressed_answer_is_read(bench):
    answer = web.Response(body=gzip.compress(b"[1]"), headers={"Content-Encoding": "gzip"})
    await bench.source("one", lambda _: answer, "get: {}")
    assert (await bench.call()).document == [1]


async def test_an_answer_that_trickles_gives_way_to_the_next_source(bench):
    await bench.source("slow", lambda r: endless(r, 0.02), "get: {}", timeout="200ms")
    await bench.source("quick", lambda _: [1], "get: {}")
    run = await bench.call("{choose: in_order, sources: [slow, quick]}")
    assert (run.document, run.steps[0].note) == ([1], "no whole answer within 0.2s")


@pytest.mark.parametrize("key", [IN_HEADER, IN_QUERY, IN_PATH])
@pytest.mark.parametrize("status", [200, 401, 999])
async def test_a_key_that_the_provider_repeats_goes_no_further(bench, caplog, key, status):
    def echo(request):
        seen = [request.raw_path, request.path_qs, request.headers.get("Authorization"), SECRET]
        if status == 999:
            request.transport.write(f"no HTTP {seen}\r\n\r\n".encode())
        return web.json_response(seen, status=status, headers={"X-Key": SECRET})

    caplog.set_level(logging.DEBUG)
    offer = """get: {path: /a, answer: {fields: {all: $, header: "$headers['x-key']"}}}"""
    mock = await bench.source("one", echo, offer, **key)
    run = await bench.call()
    sent = mock.requests[0]
    assert SECRET in f"{sent.path} {sent.query.get('token')} {sent.headers.get('Authorization')}"
    assert (run.status == "complete") == (status == 200)
    logged = [r.getMessage() for r in caplog.records if r.name not in ("aiohttp.access",)]
    assert "s3cret" not in f"{run.everything} {bench.parcels} {logged}"


@pytest.mark.parametrize("name", ["MATCHWIRE_SERVICE_KEY", "SERVICE_KEY"])
async def test_only_the_secrets_set_aside_can_be_named(bench, name):
    mock = await bench.source("one", lambda _: {}, "get: {}", key={"secret": name, "query": "k"})
    [problem] = (await bench.call()).problems
    assert problem == f"got: one: its secret is missing: set MATCHWIRE_SOURCE_SECRET_{name}"
    assert not mock.requests


@pytest.mark.parametrize(
    "spelled",
    ["s3cret%2fwith%2bsigns", r"s3cret\/with\u002Bsigns", "s3cret%252Fwith&#43;signs"],
)
def test_a_key_is_found_however_it_is_escaped(spelled):
    assert Secret(ENVIRON, "MOCK").hidden_in_text(f"bad key {spelled}.") == "bad key HIDDEN."


@pytest.mark.parametrize("text", ["123", "two\nlines of text"])
def test_a_secret_that_could_not_be_hidden_is_refused(text):
    with pytest.raises(TaskError, match="one line of at least 8"):
        Secret({"MATCHWIRE_SOURCE_SECRET_A": text}, "A")
