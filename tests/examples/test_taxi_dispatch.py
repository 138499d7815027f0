"""examples/taxi-dispatch, run as its README says, against its own made-up town."""

import asyncio
import csv
import json
import runpy
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from lxml import etree
from typer.testing import CliRunner

from matchwire_cli.main import app
from matchwire_cli.plan_files import PlanFiles

EXAMPLE = Path(__file__).parents[2] / "examples" / "taxi-dispatch"
TRIP = ("origin=Harbour Road 12", "destination=Mill Lane")
# From (2.2, 2) to (6, 7) is 8.8 km, and the nearest free taxi, at (3, 4), has 2.8 km to come.
DISPATCH = {
    "taxi": "TX-103",
    "arrives_in_minutes": 7,
    "trip_km": 8.8,
    "trip_minutes": 22,
    "routed_by": "S2",
    "fare": 9.54,
}
# Grabis and Kampars, 2013: distance cost, distance and time cost, both coefficients, adjusted cost.
PUBLISHED = {
    "s1": (2597, 3176, 1.14, 1.51, 3836),
    "s2": (2709, 3636, 1.09, 0.86, 3747),
    "s3": (2698, 3667, 1.11, 0.82, 3792),
    "s4": (2729, 3420, 1.09, 1.20, 3805),
}


@asynccontextmanager
async def example_in(folder, *middlewares):
    """A copy whose sources point to a town on a free port."""
    town = runpy.run_path(str(EXAMPLE / "town.py"))["town"]
    async with TestServer(town(*middlewares), host="127.0.0.1") as server:
        shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
        for file in folder.glob("sources/*.yaml"):
            file.write_text(file.read_text().replace(":8090", f":{server.port}"))
        yield folder / "plan.yaml"


async def plans(*arguments):
    return await asyncio.to_thread(CliRunner().invoke, app, ["plans", *map(str, arguments)])


async def test_a_taxi_is_chosen_with_each_stage_in_parallel(tmp_path):
    # The list and two addresses at two geocoders; then the trip and three free taxis.
    first, second = asyncio.Barrier(5), asyncio.Barrier(4)

    @web.middleware
    async def in_stages(request, handler):
        await (second if request.path == "/s2" else first).wait()
        return await handler(request)

    async with example_in(tmp_path, in_stages) as plan:
        result = await plans("run", plan, *TRIP)
    assert (result.exit_code, json.loads(result.stdout)) == (0, DISPATCH)


@pytest.mark.parametrize(("down", "standing_in"), [("2", "S3"), ("23", "S4"), ("234", "S1")])
async def test_each_routing_service_can_stand_in(tmp_path, down, standing_in):
    @web.middleware
    async def outage(request, handler):
        is_down = request.path in [f"/s{number}" for number in down]
        return web.Response(status=503) if is_down else await handler(request)

    async with example_in(tmp_path, outage) as plan:
        result = await plans("run", plan, *TRIP, "--format", "xml")
    dispatch = {member.tag: member.text for member in etree.XML(result.stdout_bytes)}
    assert (dispatch["routed_by"], dispatch["taxi"]) == (standing_in, "TX-103")
    assert (dispatch["trip_km"], dispatch["fare"]) == ("8.8", "9.54")


async def test_an_unknown_address_is_named(tmp_path):
    async with example_in(tmp_path) as plan:
        result = await plans("run", plan, "origin=Harbour Road", "destination=Atlantis")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("destination: atlas: its answer fails the check")


def test_the_history_has_the_published_totals():
    with (EXAMPLE / "history.csv").open() as file:
        rows = list(csv.DictReader(file))
    for source, (distance, both, *_) in PUBLISHED.items():
        own = [row for row in rows if row["source"] == source]
        km, minutes = (
            sum(float(row["estimate"]) for row in own if row["attribute"] == attribute)
            for attribute in ("distance", "time")
        )
        assert (round(15 * km), round(15 * km + 2 * minutes)) == (distance, both)


def test_the_published_ranking_is_reproduced():
    ranking = PlanFiles(EXAMPLE / "plan.yaml", None, None).rankings()[-1].sources
    assert [each.name for each in ranking] == ["s2", "s3", "s4", "s1"]
    assert [each.name for each in ranking if each.is_chosen] == ["s2"]
    assert min(ranking, key=lambda each: each.unadjusted_cost).name == "s1"
    for each in ranking:
        distance, both, *coefficients, adjusted = PUBLISHED[each.name]
        assert round(each.terms[0].unit_cost * each.terms[0].value) == distance
        assert round(each.unadjusted_cost) == both
        assert [round(term.coefficient, 2) for term in each.terms] == coefficients
        assert each.cost == pytest.approx(adjusted, rel=0.002)


async def test_the_readme_shows_the_ranking_as_it_is_printed():
    printed = (await plans("ranking", EXAMPLE)).stdout
    assert printed[printed.index("route, for") :].strip() in (EXAMPLE / "README.md").read_text()
