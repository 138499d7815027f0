"""Successive snapshots, made from API-Football's files in the corpus and laid out as they are."""

import copy
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random

import orjson

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
MATCH = "api-football/fixture_1208021.json"
SEASON = "api-football/epl_2024-25_fixtures.json"
_COUNTED = (("passes", "total"), ("cards", "yellow"), ("goals", "conceded"))


def read(name: str) -> bytes:
    if not CORPUS.is_dir():
        raise SystemExit("the provider corpus is not at ../shared/corpus")
    return (CORPUS / name).read_bytes()


def _written(document: dict) -> bytes:
    return orjson.dumps(document, option=orjson.OPT_INDENT_2)


def _at_minute(match: dict, minute: int) -> None:
    match["fixture"]["status"] |= {"short": "2H", "elapsed": minute}


def _score_home_goal(match: dict) -> None:
    """The winner follows, or the guards would correct it and the baselines would not."""
    match["goals"]["home"] += 1
    lead = match["goals"]["home"] - match["goals"]["away"]
    for side, has_won in (("home", lead > 0), ("away", lead < 0)):
        match["teams"][side]["winner"] = has_won if lead else None


def match_snapshots(match_id: int) -> Iterator[bytes]:
    """One match of 637 records. Each time the clock and five players' figures move: 1%.

    The match's minute is the snapshot's number, from 0.
    """
    document, random = orjson.loads(read(MATCH)), Random(match_id)
    (match,) = document["response"]
    match["fixture"]["id"] = match_id
    figures = [
        (player["statistics"][0][group], name)
        for team in match["players"]
        for player in team["players"]
        for group, name in _COUNTED
        if player["statistics"][0][group][name] is not None
    ]
    for minute in count():
        _at_minute(match, minute)
        yield _written(document)
        for group, name in random.sample(figures, 5):
            group[name] += 1


def list_snapshots(
    first_id: int, matches: int = 380, *, time_stamped: bool = False
) -> Iterator[bytes]:
    """A list of matches, of which 1% change each time. One of those has the snapshot's number.

    In a time-stamped list every match has a time stamp that moves, so none keeps its bytes.
    """
    document, random = orjson.loads(read(SEASON)), Random(first_id)
    season = document["response"]
    listed = document["response"] = [copy.deepcopy(season[n % len(season)]) for n in range(matches)]
    for number, match in enumerate(listed):
        match["fixture"]["id"] = first_id + number
    for minute in count():
        _at_minute(listed[0], minute)
        yield _written(document)
        for match in random.sample(listed[1:], max(round(matches / 100) - 1, 0)):
            _score_home_goal(match)
        for match in listed if time_stamped else ():
            match["fixture"]["timestamp"] += 1
