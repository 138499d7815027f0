"""The event stream, and the schemas that consumers get."""

import asyncio
import json
import shutil
import subprocess
import tarfile
from contextlib import aclosing
from decimal import Decimal

import pytest
from jsonschema import Draft7Validator

from tests.corpus import corpus
from tests.events import events
from tests.made_up import RULES, game


async def test_a_stream_that_is_cut_at_any_event_resumes_without_a_gap_or_a_repeat(mw):
    provider = await mw.provider()
    await mw.call("PUT", f"/api/feeds/{provider}/match", sharded=True)
    await mw.publish(provider, RULES)
    await mw.push(provider, game("earlier"), message_key="a")
    async with aclosing(events(mw.api, provider=provider)) as stream:
        last_id = (await anext(stream))["id"]
    other = await mw.provider(RULES)
    for number in range(12):
        await mw.send(other, game(number))
        await mw.push(provider, game(number, [(1, "G", 1)]), message_key=number)

    seen = []
    for count in (1, 6, 2, 15):
        async with aclosing(events(mw.api, last_id, provider=provider)) as stream:
            assert await anext(stream) == {
                "retry": "1000",
                "id": last_id,
                "event": "position",
                "data": "{}",
            }
            for _ in range(count):
                event = await anext(stream)
                last_id = event["id"]
                seen.append(json.loads(event["data"]))
    stored = [c for c in await mw.changes(provider) if c["after"]["match_id"] != "earlier"]

    def by_match(changes):
        return sorted(changes, key=lambda change: change["after"]["match_id"])

    assert by_match(seen) == by_match(stored)

    async with aclosing(events(mw.api, last_id, provider=provider, table="match_events")) as stream:
        await anext(stream)
        await mw.send(provider, game("live", [(1, "Y", 2)]), message_key="a")
        assert json.loads((await anext(stream))["data"])["after"]["type"] == "yellow_card"


async def test_a_stream_refuses_an_id_that_is_not_its_own(mw):
    for last_id, status in (
        ("17", 422),
        ("normalized.odds:0.0.0.0", 422),
        ("normalized.match:0.0.0.999999999999", 409),
    ):
        answer = await mw.api.get("/api/stream/match", headers={"Last-Event-ID": last_id})
        assert answer.status_code == status


async def test_a_stream_ends_when_its_key_is_revoked(mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game())
    key = await mw.call("POST", "/api/keys", name="watcher", role="viewer")
    stream = events(mw.api, key=key["key"], provider=provider, from_start=True)
    assert [(await anext(stream))["event"] for _ in range(2)] == ["position", "change"]

    await mw.call("DELETE", f"/api/keys/{key['id']}")
    async with asyncio.timeout(14):
        assert [event async for event in stream] == []


async def test_real_documents_and_change_records_fit_the_schemas(mw):
    async def validator(feed_type, subject):
        schema = await mw.get(f"/api/feed-types/{feed_type}/schemas/{subject}")
        Draft7Validator.check_schema(schema)
        return Draft7Validator(schema, format_checker=Draft7Validator.FORMAT_CHECKER)

    provider = await mw.provider("api-football")
    fixture = json.loads(corpus("api-football/fixture_1208021.json").read_bytes())
    await mw.send(provider, fixture)
    fixture["response"][0]["events"].pop()
    fixture["response"][0]["fixture"]["referee"] = None
    await mw.push(provider, fixture)

    values, keys = await validator("match", "change"), await validator("match", "key")
    messages = (await mw.get("/api/asyncapi.json"))["components"]
    headers = messages["schemas"]["headers"]["properties"]
    examples = {}
    for record in await mw.records(f"{mw.prefix}.normalized.match"):
        if json.loads(record.key)["provider"] == provider:
            value = json.loads(record.value, parse_float=Decimal)
            examples[value["source"]["table"], value["op"]] = record, value
    assert {op for _, op in examples} == set("cud")
    assert {table for table, _ in examples} == {n for n in messages["messages"] if "match" in n}
    for (table, _), (record, value) in examples.items():
        values.validate(value)
        keys.validate(json.loads(record.key))
        Draft7Validator(messages["messages"][table]["payload"]).validate(value)
        assert {name for name, _ in record.headers} == set(headers)
    _, created = examples["match", "c"]
    for wrong in ({"status": "over"}, {"home_score": "1"}, {"match_id": None}):
        assert not values.is_valid(created | {"after": created["after"] | wrong})

    documents = await validator("match", "document")
    [stored] = (await mw.get(f"/api/data/match?provider={provider}"))["items"]
    documents.validate(stored["document"])
    assert not documents.is_valid(stored["document"] | {"events": [{"minute": 3}]})


@pytest.fixture
def official_asyncapi_schema(tmp_path):
    """Its makers publish it for npm alone."""
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    quiet = ("--no-update-notifier", "--prefer-offline", "--silent")
    subprocess.run(["npm", "pack", "@asyncapi/specs@6.11.1", *quiet], cwd=tmp_path, check=True)
    with tarfile.open(next(tmp_path.glob("*.tgz"))) as package:
        return json.load(package.extractfile("package/schemas/3.0.0-without-$id.json"))


async def test_the_asyncapi_document_meets_the_specification(mw, official_asyncapi_schema):
    document = await mw.get("/api/asyncapi.json")
    specification = Draft7Validator(official_asyncapi_schema)
    specification.validate(document)
    assert not specification.is_valid(document | {"operations": {"a": {"action": "publish"}}})
    addresses = {channel["address"] for channel in document["channels"].values()}
    assert {f"{mw.prefix}.normalized.odds", f"{mw.prefix}.golden.match"} <= addresses
