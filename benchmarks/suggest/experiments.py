"""Old rules, scrambled names and speed."""

import csv
import io
import json
import os
import random
import string
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.suggest.cases import Case
from benchmarks.suggest.evaluation import FieldCounts, evaluate, is_right, run, truth
from benchmarks.suggest.leave_one_out import evidence_without
from matchwire.engine.documents import preview
from matchwire.packs import pack
from matchwire.rules import Mapper
from matchwire.suggest import CannotSuggest, suggest

TEAMS_AND_SCORES = ("home_team_name", "away_team_name", "home_score", "away_score")
SAME_SEASON = [
    Case("football-data-co-uk/epl_2024-25.csv"),
    Case("openfootball/epl_2024-25.json"),
    Case("api-football/epl_2024-25_fixtures.json"),
]


def version_3(*, with_version_2: bool) -> FieldCounts:
    case = Case("sportmonks/v3_fixture_psg_arsenal_penalties.json")
    rules = pack("sportmonks", "match").rule_set
    old = rules.model_copy(
        update={
            "layouts": [layout for layout in rules.layouts if layout.name.startswith("v2")],
            # The shared lookup `position` also holds version 3's codes.
            "lookups": {name: one for name, one in rules.lookups.items() if name.startswith("v2")},
        }
    )
    evidence = evidence_without(case, previous=old if with_version_2 else None)
    return evaluate(run(suggest([case.data], case.feed_type, evidence).rule_set, case), truth(case))


def _scrambled(case: Case) -> bytes:
    """Every name replaced by random letters, and their order shuffled."""
    chance, names = random.Random(1), {}

    def new(name: str) -> str:
        return names.setdefault(name, "".join(chance.choices(string.ascii_lowercase, k=7)))

    def renamed(value):
        if isinstance(value, dict):
            return dict(sorted((new(name), renamed(inner)) for name, inner in value.items()))
        return [renamed(item) for item in value] if isinstance(value, list) else value

    if case.file.endswith(".json"):
        return json.dumps(renamed(json.loads(case.data))).encode()
    rows = renamed(list(csv.DictReader(io.StringIO(case.data.decode("utf-8-sig")))))
    writer = csv.DictWriter(out := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue().encode()


def scrambled(case: Case, other: Case | None) -> int:
    """How many of the two teams and two scores are right, with the other's matches stored."""
    data = _scrambled(case)
    stored = preview(Mapper(pack(other.provider, "match")), other.data).documents if other else ()
    try:
        suggestion = suggest([data], case.feed_type, replace(evidence_without(case), stored=stored))
    except CannotSuggest:
        return 0
    ours = run(suggestion.rule_set, case, data)
    return sum(is_right(name, ours, truth(case)) for name in TEAMS_AND_SCORES)


def _megabyte(case: Case) -> bytes:
    """The file's matches again and again, under new ids or in other divisions."""
    if case.file.endswith(".csv"):
        header, *rows = case.data.splitlines(keepends=True)
        return header + b"".join(b"X%d" % copy + row for copy in range(6) for row in rows)
    document = json.loads(case.data)
    name = "response" if "response" in document else "data"
    items = document[name] if isinstance(document[name], list) else [document[name]]
    document[name] = []
    while len(json.dumps(document)) < 10**6:
        for item in json.loads(json.dumps(items)):
            item.get("fixture", item)["id"] += 10**8 * len(document[name])
            document[name].append(item)
    return json.dumps(document).encode()


def speed(case: Case, runs: int) -> tuple[int, float, float]:
    """The size, and the least CPU time of `suggest` and of `transform` with the pack."""

    def best(*arguments: object) -> float:
        command = [sys.executable, "-m", "matchwire_cli", *arguments, "--feed-type", case.kind]
        times = []
        for _ in range(runs):
            start = sum(os.times()[2:4])
            subprocess.run(command, capture_output=True, check=True)
            times.append(sum(os.times()[2:4]) - start)
        return min(times)

    with tempfile.TemporaryDirectory() as folder:
        size = (file := Path(folder) / "sample").write_bytes(_megabyte(case))
        return size, best("suggest", file), best("transform", file, "--provider", case.provider)
