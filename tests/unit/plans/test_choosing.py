"""Which source an operation is bound to."""

import asyncio
import random
from itertools import combinations

import pytest

from matchwire.definitions import DefinitionError
from matchwire.plans.history import Observation, learn, read_history
from matchwire.plans.ranking import CostTerm, cheapest_set, costed

PRICED = "{costs: {price: 1}}"


def observed(source, case, estimate, actual=None):
    names = {"operation": "get", "attribute": "time", "source": source, "case": str(case)}
    return Observation(**names, estimate=estimate, actual=actual)


async def priced(bench, **prices):
    return [
        await bench.source(name, lambda _, n=name: [n], f"get: {{values: {{price: {price}}}}}")
        for name, price in prices.items()
    ]


async def test_sources_of_nearly_equal_cost_take_turns(bench):
    await priced(bench, dear=103, cheap=100, near=101.5)
    answers = [(await bench.call(PRICED)).document[0] for _ in range(6)]
    assert answers == ["cheap", "near"] * 3


async def test_the_next_cheapest_steps_in_and_an_unknown_cost_comes_last(bench):
    await bench.source("unknown", lambda _: ["unknown"], "get: {}")
    for mock in await priced(bench, dear=9, cheap=1):
        mock.answer = lambda _: 500
    run = await bench.call(PRICED)
    assert [step.source for step in run.steps] == ["cheap", "dear", "unknown"]


async def test_only_sources_that_can_take_the_input_are_asked(bench):
    await bench.source("by-id", lambda _: ["id"], "get: {path: '/{id}', when: $input.id < 100}")
    offer = "get: {query: {name: '{name}', year: '{year}'}, optional: year}"
    by_name = await bench.source("by-name", lambda _: ["name"], offer)
    assert (await bench.call(id=7)).document == ["id"]
    assert (await bench.call(name="Ajax")).document == ["name"]
    assert by_name.paths() == ["/?name=Ajax"]
    assert (await bench.call(id=700)).problems == [
        "got: by-id: it takes only input where $input.id < 100; by-name: it needs the input name"
    ]


async def test_all_are_asked_together_and_the_most_confident_wins(bench):
    barrier = asyncio.Barrier(4)
    for name, said in {"a": {"sure": 0.6}, "b": {"sure": 0.9}, "c": {}, "d": 404}.items():

        async def answer(_, said=said):
            await barrier.wait()
            return said

        await bench.source(name, answer, "get: {confidence: sure}")
    run = await bench.call("{choose: most_confident}")
    assert (run.status, bench.parcels[0].provider) == ("complete", "b")


async def test_the_cheapest_set_is_asked_and_a_gap_is_covered_anew(bench):
    mocks = {}
    for name, parts, price in [("all", "a b c", 10), ("ab", "a b", 4), ("c", "c", 3)]:
        offer = f"get: {{covers: [{parts.replace(' ', ', ')}], values: {{price: {price}}}}}"
        answer = dict.fromkeys(parts.split(), name)
        mocks[name] = await bench.source(name, lambda _, answer=answer: answer, offer)
    operation = "{choose: cheapest_set, needs: [a, b, c], costs: {price: 1}}"
    assert (await bench.call(operation)).document == {"a": "ab", "b": "ab", "c": "c"}
    assert not mocks["all"].requests
    mocks["c"].answer = lambda _: 404
    assert (await bench.call(operation)).document == {"a": "ab", "b": "ab", "c": "all"}
    mocks["all"].answer = lambda _: {"a": 1}
    assert (await bench.call(operation)).problems[0].endswith("they do not cover c")


@pytest.mark.parametrize("seed", range(30))
def test_the_cheapest_set_is_that_of_trying_all_sets(seed):
    chance, needs = random.Random(seed), set("abcde")
    prices = {str(n): chance.randint(0, 9) for n in range(7)}
    covers = {name: frozenset(chance.sample("abcdef", chance.randint(1, 3))) for name in prices}
    sets = (names for size in range(1, 8) for names in combinations(prices, size))
    enough = [names for names in sets if needs <= set().union(*map(covers.get, names))]
    ranking = [
        costed(name, [CostTerm(attribute="price", unit_cost=1, value=price, basis="")])
        for name, price in prices.items()
    ]
    chosen = cheapest_set(ranking, covers, needs)
    if enough:
        assert tuple(chosen) in enough
        assert sum(map(prices.get, chosen)) == min(sum(map(prices.get, s)) for s in enough)
    else:
        assert chosen is None


async def test_the_choice_is_revisited_as_history_grows(bench):
    await priced(bench, hopeful=0, honest=0)
    history = [observed("hopeful", 1, 10, 10), observed("honest", 1, 12, 12)]
    bench.calibrations = learn(history)
    assert (await bench.call("{costs: {time: 1}}")).document == ["hopeful"]
    bench.calibrations = learn([*history, observed("hopeful", 2, 10, 20)])
    assert (await bench.call("{costs: {time: 1}}")).document == ["honest"]


def test_values_compare_on_shared_cases_and_coefficients_are_ratios_of_totals():
    history = [
        observed("a", "long", 30, 99),
        observed("a", "long", 30, 33),
        observed("a", "short", 2, 7),
        observed("a", "still driving", 5),
        observed("b", "long", 28),
    ]
    a, b = (calibration["time"] for calibration in learn(history)["get"].values())
    assert (a.estimate, a.coefficient, a.outcomes) == (30, 40 / 32, 2)
    assert (b.estimate, b.coefficient, b.outcomes) == (28, 1, 0)


def test_history_is_read_as_a_spreadsheet_saves_it():
    header = "\ufeffOperation;Source;Case;Attribute;Estimate;Actual\r\n"
    [first, second] = read_history(f"{header}get;A;1;time;1,5;2,25\r\nget;a;2;time;3;\r\n".encode())
    assert (first, second) == (observed("a", 1, 1.5, 2.25), observed("a", 2, 3))
    with pytest.raises(DefinitionError, match="row 1: estimate"):
        read_history(f"{header}get;a;1;time;soon;2\r\n".encode())
