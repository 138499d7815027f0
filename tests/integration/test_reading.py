"""Stored documents and their past, lineage, the journal and the quality scores."""

import json
from datetime import UTC, datetime
from decimal import Decimal

from tests.made_up import RULES, game
from tests.system import unique


async def exact(mw, url, **query):
    answer = await mw.api.get(url, params=query)
    assert answer.is_success, answer.text
    return json.loads(answer.text, parse_float=Decimal)


async def keys_listed(mw, provider, **query):
    """Follows the pages, two documents at a time."""
    found, page = [], {"next": 2**63 - 1}
    while page["next"]:
        query |= {"provider": provider, "limit": 2, "before": page["next"]}
        page = await exact(mw, "/api/data/match", **query)
        found += ["/".join(item["key"]) for item in page["items"]]
    return found


async def test_documents_are_listed_by_their_last_change_and_filtered(mw):
    provider = await mw.provider(RULES)
    for match_id in range(1, 6):
        await mw.push(provider, game(match_id, crowd=1000 * match_id, ground=f"O'Neill={match_id}"))
    await mw.push(provider, game(2, [(1, "Y", 9)], crowd=2000, ground="O'Neill=2"))

    assert await keys_listed(mw, provider.upper()) == list("25431")
    assert await keys_listed(mw, provider, order="created") == list("54321")
    assert await keys_listed(mw, provider, where="venue_name=O'Neill=3") == ["3"]
    assert await keys_listed(mw, provider, where=["match_id=1", "match_id=4"]) == ["4", "1"]
    between = ["attendance>=2000", "attendance<4000"]
    assert await keys_listed(mw, provider, where=between) == ["2", "3"]

    [first] = (await exact(mw, "/api/data/match", provider=provider, limit=1))["items"]
    assert [(e["type"], e["minute"]) for e in first["document"]["events"]] == [("yellow_card", 9)]
    assert first == await exact(mw, f"/api/data/match/{provider}/document", key=2)
    [flat] = (await exact(mw, "/api/data/match", provider=provider, limit=1, flat=True))["items"]
    assert flat["document"] == {n: v for n, v in first["document"].items() if type(v) is not list}

    for where, advice in (
        ("atendance=1", 'did you mean "attendance"'),
        ("attendance=many", "a whole number"),
        ("live", "status=live"),
    ):
        refused = await mw.api.get("/api/data/match", params={"where": where})
        assert (refused.status_code, advice in refused.json()["detail"]) == (422, True)


async def test_a_timeline_tells_each_change_and_each_moment_gives_the_document_then(mw):
    provider = await mw.provider(RULES)
    url, before = f"/api/data/match/{provider}", datetime.now(UTC).isoformat()
    states = [(0, []), (1, [(1, "G", 10)]), (0, []), (1, [(1, "G", 11)])]
    sent = [await mw.push(provider, game(7, events, home_goals=n)) for n, events in states]

    newer = await exact(mw, f"{url}/timeline", key=7, limit=3)
    older = await exact(mw, f"{url}/timeline", key=7, before=newer["next"])
    moments = (newer["items"] + older["items"])[::-1]
    assert [[(c["table"], c["op"]) for c in moment["changes"]] for moment in moments] == [
        [("match", "c")],
        [("match", "u"), ("match_events", "c")],
        [("match", "u"), ("match_events", "d")],
        [("match", "u"), ("match_events", "c")],
    ]
    told = [(c["before"], c["after"], c["changed"]) for m in moments for c in m["changes"]]
    on_kafka = [(c["before"], c["after"], c["changed"]) for c in await mw.changes(provider)]
    assert told == on_kafka

    for moment, outcome, (score, events) in zip(moments, sent, states, strict=True):
        assert moment["changes"][0]["document_id"] == outcome["document_id"]
        then = await exact(mw, f"{url}/document", key=7, as_of=moment["at"])
        assert (then["document"]["home_score"], then["changed_at"]) == (score, moment["at"])
        assert [e["minute"] for e in then["document"]["events"]] == [e[2] for e in events]
    for query in ({"key": 7, "as_of": before}, {"key": 8}):
        assert (await mw.api.get(f"{url}/document", params=query)).status_code == 404


async def test_lineage_names_the_document_that_brought_a_value_not_one_that_repeated_it(mw):
    provider = await mw.provider(RULES)
    url = f"/api/data/match/{provider}/lineage"
    first = await mw.push(provider, game(1, [(5, "Y", 3)]))
    second = await mw.push(provider, game(1, [(4, "G", 2), (5, "G", 3)], home_goals=1))
    await mw.push(provider, game(1, [(5, "G", 4)], home_goals=1, crowd=4100))
    by_town = RULES.replace("venue_name: ground", "venue_name: $place").replace(
        "    fields:", "    let: {place: town}\n    fields:", 1
    )
    await mw.publish(provider, by_town)
    last = await mw.push(provider, game(1, home_goals=1))

    now, earlier = (await exact(mw, url, key=1, field="home_score"))["items"]
    assert (now["value"], now["document_id"], now["valid_to"]) == (1, second["document_id"], None)
    assert (earlier["value"], earlier["document_id"]) == (0, first["document_id"])
    assert earlier["valid_to"] == now["valid_from"]
    assert (now["source_paths"], now["rules_version"]) == (["$.home_goals"], 1)
    content = (await mw.api.get(f"/api/documents/{now['document_id']}/content")).json()
    assert content["home_goals"] == 1

    page = await exact(mw, url, key=1, field="venue_name", limit=1)
    [town] = page["items"]
    [ground] = (await exact(mw, url, key=1, field="venue_name", before=page["next"]))["items"]
    assert (town["document_id"], town["rules_version"]) == (last["document_id"], 2)
    assert (town["source_paths"], town["uses"]) == (["$.town"], {"$place": "town"})
    assert (ground["value"], ground["rule"], ground["rules_version"]) == ("Quay Park", "ground", 1)

    goal, card = (await exact(mw, url, key=[1, 5], field="events.type"))["items"]
    assert goal["source_paths"] == ["$.incidents[1].code"]
    assert card["source_paths"] == ["$.incidents[0].code"]
    assert goal["rule"] == {"from": "code", "steps": [{"lookup": "incident"}]}
    assert goal["valid_to"] == town["valid_from"], "the last document deleted it"
    [unmapped] = (await exact(mw, url, key=1, field="referee_name"))["items"]
    assert (unmapped["value"], unmapped["rule"], unmapped["source_paths"]) == (None, None, [])


async def test_lineage_of_a_renamed_field_has_its_new_path(mw):
    provider = await mw.provider(RULES + "renamed: {'$.incidents[*].minute': '$.incidents[*].at'}")
    await mw.push(
        provider, game(incidents=[]) | {"incidents": [{"number": 1, "code": "G", "at": 8}]}
    )
    url = f"/api/data/match/{provider}/lineage"
    [minute] = (await exact(mw, url, key=[1, 1], field="events.minute"))["items"]
    assert minute["value"] == 8
    assert minute["source_paths"] == ["$.incidents[0].minute", "$.incidents[0].at"]


async def test_typed_keys_nested_outputs_and_long_numbers_come_back_exactly(mw):
    lots = {
        "key": ["id"],
        "fields": {
            "id": {"type": "integer"},
            "cost": {"type": "decimal", "output": ["eur", "net"]},
        },
        "collections": {"bids": {"key": ["by"], "fields": {"by": {}}}},
    }
    fields = {"id": {"type": "integer"}, "at": {"type": "timestamp"}}
    sale = {
        "key": ["id", "at"],
        "fields": fields,
        "collections": {"lots": lots},
        "output": ["sale"],
    }
    await mw.call("POST", "/api/feed-types", definition=sale | {"name": (name := unique("sale"))})
    bids = {"bids": {"each": "bids[*]", "fields": {"by": "@"}}}
    lists = {"lots": {"each": "lots[*]", "fields": {"id": "n", "cost": "c"}, "collections": bids}}
    layout = {"name": "a", "format": "json", "fields": {"id": "n", "at": "t"}, "collections": lists}
    provider = await mw.provider({"layouts": [layout]}, name)
    await mw.push(await mw.provider(RULES), game("not a number"))
    await mw.push(
        provider,
        b'{"n": 9007199254740993, "t": "2025-03-01T13:00:00+01:00", "lots":'
        b' [{"n": 1, "c": 0.12345678901234567890123, "bids": ["a/b"]}]}',
        name,
    )

    [listed] = (await exact(mw, f"/api/data/{name}"))["items"]
    lot = {"id": 1, "eur": {"net": Decimal("0.12345678901234567890123")}, "bids": [{"by": "a/b"}]}
    assert listed["key"] == ["9007199254740993", "2025-03-01T12:00:00Z"]
    assert listed["document"] == {
        "sale": {"id": 9007199254740993, "at": "2025-03-01T12:00:00Z", "lots": [lot]}
    }
    url = f"/api/data/{name}/{provider}"
    assert await exact(mw, f"{url}/document", key=listed["key"]) == listed
    [cost] = (await exact(mw, f"{url}/lineage", key=[*listed["key"], 1], field="lots.cost"))[
        "items"
    ]
    assert cost["value"] == lot["eur"]["net"]
    assert (await mw.api.get(f"{url}/timeline?key=1")).status_code == 422


async def test_the_journal_adds_up_and_the_scores_follow_their_formulas(mw):
    provider = await mw.provider()
    url = f"/api/feeds/{provider}/match"
    await mw.push(provider, game(9, updated="2025-01-01T10:00:00Z"))
    assert (await mw.get(f"{url}/quality"))["total"] is None, "no rules, so no judgement"
    timed = RULES.replace("when: $.id", "when: $.id\n    updated_at: updated")
    await mw.publish(provider, timed + "checks: [{field: attendance, required: true}]")

    def at(hour, *parts, **fields):
        return game(*parts, updated=f"2025-01-01T{hour}:00:00Z", **fields)

    documents = [
        at(12, 1, [(1, "G", 5), (2, "Y", 6)]),  # 3 changed
        at(12, 1, [(1, "G", 5), (2, "Y", 6)]),  # 3 unchanged
        at(11, 1, home_goals=5),  # 1 late
        at(13, 1, [(1, "G", 5), (3, "??", 7)]),  # 2 unchanged, 1 unknown, 1 deleted
        at(13, 2, [(1, "G", 5), (1, "Y", 9)]),  # 1 changed, 2 with one key
        at(13, 3, [(1, "G", 5), (2, "G", 6)], crowd=None),  # 1 incomplete, 2 without a parent
        b"{broken",
    ]
    sent = [(await mw.push(provider, document))["document_id"] for document in documents]

    entries = (await mw.get(f"{url}/journal?limit=7"))["items"][::-1]
    assert [entry["document_id"] for entry in entries] == sent
    assert [e["status"] for e in entries] == ["applied", "unchanged", "late", *["held"] * 4]
    assert [entry["read"] for entry in entries] == [3, 3, 1, 3, 3, 3, 0]
    assert len((await mw.get(f"{url}/journal?status=held"))["items"]) == 5

    totals = await mw.get(f"{url}/journal/totals?bucket=minute")
    total = totals["total"]
    assert [total[f"documents{kind}"] for kind in ("", "_applied", "_held")] == [8, 1, 5]
    assert [total[name] for name in ("read", "unchanged", "late", "deleted")] == [16, 5, 1, 1]
    assert total["changed"] + total["held"] == 10
    assert len(totals["buckets"]) == 60
    assert total == {name: sum(bucket[name] for bucket in totals["buckets"]) for name in total}

    # 16 records and an unreadable document weigh 17.
    quality = await mw.get(f"{url}/quality?bucket=day")
    assert quality["total"] == {
        "completeness": 88.23,
        "timeliness": 94.11,
        "consistency": 94.11,
        "sequence": 88.23,
        "uniqueness": 94.11,
        "score": 64.9,
    }
    assert quality["buckets"][0]["scores"] is None
    [own] = [feed for feed in await mw.get("/api/quality") if feed["provider"] == provider]
    assert (own["total"], own["scores"]) == (total, quality["total"])

    await mw.finish((await mw.call("POST", f"{url}/rerun"))["id"])
    after = await mw.get(f"{url}/journal/totals")
    assert (after["total"], after["sent_again"]["documents"]) == (total, 8)
    assert (await mw.get(f"{url}/quality"))["total"] == quality["total"]
    too_long = await mw.api.get(f"{url}/quality?bucket=minute&since=2020-01-01T00:00:00Z")
    assert too_long.status_code == 422
