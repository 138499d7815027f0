"""Order, independence and failure within a run. Gates prove the concurrency, not the clock."""

import asyncio
import json

import pytest

from tests.mock_providers import until

IDS = list(range(1, 51))
LIST_AND_DETAILS = """
operations: {details: {choose: in_order, sources: [first, second]}}
tasks:
  list: {call: list}
  matches:
    each: $list.matches[*]
    label: $item.id
    tasks:
      details: {call: details, with: {id: $item.id}, deliver: match}
    result: details
result: matches
"""
DETAILS = "details: {path: '/matches/{id}'}"


def match_id(request):
    return int(request.path.rpartition("/")[2])


def details(request):
    return {"id": match_id(request)}


def delivered(bench):
    return sorted(json.loads(parcel.document)["id"] for parcel in bench.parcels)


@pytest.fixture
async def listing(bench):
    return await bench.source("list", lambda _: {"matches": [{"id": n} for n in IDS]}, "list: {}")


async def test_fifty_details_are_all_under_way_at_once(bench, listing):
    barrier = asyncio.Barrier(len(IDS))

    async def once_all_have_come(request):
        await barrier.wait()
        return details(request)

    await bench.source("first", once_all_have_come, DETAILS, retries=0, timeout="1m")
    run = await bench.run(LIST_AND_DETAILS)
    assert (run.status, run.document) == ("complete", [{"id": n} for n in IDS])


@pytest.mark.parametrize("failure", [500, 404, 401, b"<html>down</html>", {"wrong": 1}])
async def test_the_result_is_complete_with_the_first_source_failing(bench, listing, failure):
    await bench.source("first", lambda _: failure, "details: {path: '/{id}', checks: $.id}")
    await bench.source("second", details, DETAILS)
    run = await bench.run(LIST_AND_DETAILS)
    assert (run.status, run.document) == ("complete", [{"id": n} for n in IDS])
    assert delivered(bench) == IDS
    assert {parcel.provider for parcel in bench.parcels} == {"second"}


async def test_49_arrive_while_one_is_still_failing_everywhere(bench, listing):
    gate = asyncio.Event()

    async def all_but_seven(request):
        if match_id(request) != 7:
            return details(request)
        await gate.wait()
        return 503

    for name in ("first", "second"):
        await bench.source(name, all_but_seven, DETAILS, timeout="1m")
    started = bench.start(LIST_AND_DETAILS)
    await until(lambda: len(bench.parcels) == 49)
    gate.set()
    run = await bench.finish(started)
    others = [n for n in IDS if n != 7]
    assert (run.status, run.document) == ("partial", [{"id": n} for n in others])
    assert delivered(bench) == others
    assert run.problems == [
        'matches.details [7]: first: it answered 503: "no"; second: it answered 503: "no"'
    ]
    tried = [step.source for step in run.steps if step.item == "7"]
    assert tried == ["first", "second"] * 3


async def test_an_item_goes_on_to_its_next_task_while_its_siblings_wait(bench):
    gate = asyncio.Event()

    async def answer(request):
        if request.path in ("/details/2", "/late"):
            await gate.wait()
        return [1, 2] if request.path == "/list" else {"id": request.path[-1]}

    offers = "{list: {path: /list}, late: {path: /late}, details: {path: '/details/{id}'},"
    mock = await bench.source("one", answer, offers + " odds: {path: '/odds/{id}'}}")
    started = bench.start("""
tasks:
  list: {call: list}
  late: {call: late}
  matches:
    each: $list
    tasks:
      details: {call: details, with: {id: $item}}
      odds: {call: odds, with: {id: $details.id}}
      both: {after: [odds, late], transform: {from: $details.id}}
""")

    def states():
        return {(step.task, step.item): step.state for step in started.recorder.steps}

    await until(lambda: states().get(("matches.odds", "1")) == "finished")
    assert "/odds/2" not in mock.paths()
    assert states()["matches.details", "2"] == "sent"
    assert states()["matches.odds", "2"] == states()["matches.both", "1"] == "idle"
    gate.set()
    run = await bench.finish(started)
    assert run.document["matches"] == [
        {"item": n, "details": {"id": str(n)}, "odds": {"id": str(n)}, "both": str(n)}
        for n in (1, 2)
    ]
    times = run.steps[0].times
    assert list(times) == ["idle", "created", "sent", "processing", "finished"]
    assert list(times.values()) == sorted(times.values())


async def test_a_gathered_document_that_lacks_an_item_is_marked_partial(bench, listing):
    await bench.source("first", lambda r: 404 if match_id(r) == 7 else details(r), DETAILS)
    whole = "  all: {transform: {from: $matches}, deliver: {provider: p, feed_type: match}}\n"
    await bench.run(LIST_AND_DETAILS.replace("result: matches", whole))
    assert [(p.provider, p.is_partial) for p in bench.parcels if p.provider == "p"] == [("p", True)]
    assert not any(parcel.is_partial for parcel in bench.parcels[:-1])
    assert bench.parcels[-1].as_of <= min(parcel.as_of for parcel in bench.parcels[:-1])


@pytest.mark.parametrize("answer", [{"error": "quota"}, {"matches": None}, {"matches": "none"}])
async def test_a_missing_list_is_not_an_empty_one(bench, listing, answer):
    listing.answer = lambda _: answer
    run = await bench.run(LIST_AND_DETAILS)
    assert (run.status, run.document) == ("failed", None)
    assert run.problems == ["matches: $list.matches[*]: there is no such list"]


async def test_an_empty_list_is_a_complete_result(bench, listing):
    listing.answer = lambda _: {"matches": []}
    run = await bench.run(LIST_AND_DETAILS)
    assert (run.status, run.document) == ("complete", [])


@pytest.mark.parametrize("count", [0, 1, 2])
async def test_one_loop_covers_any_number_of_xml_elements(bench, count):
    games = "".join(f'<game id="{n}"/>' for n in range(count))
    await bench.source("x", lambda _: f"<day>{games}</day>".encode(), "list: {format: xml}")
    run = await bench.run("""
tasks:
  list: {call: list}
  ids: {each: $list.day.game, tasks: {id: {transform: {fields: {id: $item.id}}}}, result: id}
result: ids
""")
    assert (run.status, run.document) == ("complete", [{"id": str(n)} for n in range(count)])


async def test_a_run_ends_at_its_time_with_what_it_has(bench, listing):
    async def one_hangs(request):
        await asyncio.sleep(3600 if match_id(request) == 2 else 0)
        return details(request)

    listing.answer = lambda _: {"matches": [{"id": 1}, {"id": 2}]}
    await bench.source("first", one_hangs, DETAILS)
    run = await bench.run(f"timeout: 2s{LIST_AND_DETAILS}")
    assert (run.status, run.document) == ("partial", [{"id": 1}])
    assert run.problems == ["matches.details [2]: first: the run's time was up"]


async def test_batches_nested_loops_and_conditions(bench, listing):
    await bench.source("first", lambda r: r.query["ids"].split("-"), "ids: {query: {ids: '{ids}'}}")
    run = await bench.run("""
tasks:
  list: {call: list}
  batches:
    each: $list.matches[:5]
    batch: 2
    as: some
    tasks:
      ids: {call: ids, with: {ids: {join: ["$some[*].id"], with: "-"}}}
      kept:
        each: $ids[*]
        tasks: {id: {when: $item != 3, transform: {from: $item}}}
        result: id
    result: kept
result: batches
""")
    assert (run.status, run.document) == ("complete", [["1", "2"], ["4"], ["5"]])


async def test_too_many_items_are_refused_before_any_is_asked_for(bench, listing):
    listing.answer = lambda _: {"matches": [{"id": 1}] * 10_001}
    mock = await bench.source("first", details, DETAILS)
    run = await bench.run(LIST_AND_DETAILS)
    assert run.problems == ["matches: its 10,001 items would take the run past 10,000 tasks"]
    assert not mock.requests


@pytest.mark.parametrize(
    ("answer", "is_live"), [([{"live": True}], True), ([{"live": False}], False), (404, None)]
)
async def test_a_run_tells_whether_a_match_is_live_unless_it_failed(bench, answer, is_live):
    await bench.source("one", lambda _: answer, "list: {}")
    live = '{when: "$list[?@.live == true]", every: 5s}'
    run = await bench.run(f"schedule: {{every: 1h, live: {live}}}\ntasks: {{list: {{call: list}}}}")
    assert run.is_live is is_live


async def test_an_answer_is_delivered_byte_for_byte(bench):
    body = b'{ "id" : 18446744073709551617, "price": 1.50, "name": "\\ud800" }'
    await bench.source("one", lambda _: body, "get: {}", provider="opta")
    started = bench.start("tasks: {got: {call: get, deliver: odds}}\nresult: got")
    await started.going
    [parcel] = bench.parcels
    assert (parcel.provider, parcel.feed_type, parcel.document) == ("opta", "odds", body)


async def test_a_document_that_repeats_a_large_value_is_refused(bench):
    await bench.source("one", lambda _: {"items": [1] * 100, "text": "x" * 10**6}, "list: {}")
    run = await bench.run("""
tasks:
  list: {call: list}
  all:
    each: $list.items
    tasks: {copy: {transform: {from: $list}}}
    deliver: {provider: p, feed_type: match}
result: list
""")
    assert run.problems == ["all: not delivered: written out, it would be larger than 64 MiB"]


async def test_a_run_whose_calls_all_fail_has_failed(bench):
    run = await bench.run("tasks: {day: {transform: {from: $now.today}}, list: {call: list}}")
    assert (run.status, run.problems) == (
        "failed",
        ["list: no source that is switched on offers list"],
    )
