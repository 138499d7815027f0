"""Which of the corpus's teams and matches are one. Model-labelled, and apart from the product."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from matchwire.definitions import load_yaml

Id = tuple[str, str]
Pairs = set[frozenset[Id]]

_OTHER_NAMES = load_yaml((Path(__file__).parent / "same_teams.yaml").read_bytes())
_LABELS = {other: name for name, others in _OTHER_NAMES.items() for other in others}


class Match(NamedTuple):
    provider: str
    match_id: str
    competition_id: str | None
    season: int | None
    round: str | None
    kickoff_date: date
    home_team_id: str
    home_team_name: str
    away_team_id: str
    away_team_name: str


QUERY = f"""SELECT {", ".join(Match._fields)} FROM feed.match
    WHERE home_team_id IS NOT NULL AND away_team_id IS NOT NULL ORDER BY 1, 2"""


def label(name: str) -> str:
    plain = re.sub(r"^AFC | A?FC$", "", name)
    return _LABELS.get(plain, plain)


def pairs_in(groups: Iterable[Iterable[Id]]) -> Pairs:
    return {frozenset(pair) for group in groups for pair in combinations(set(group), 2)}


def _across_providers(pairs: Pairs) -> Pairs:
    return {pair for pair in pairs if len({provider for provider, _ in pair}) == 2}


def _with_one_label(matches: Iterable[Match]) -> Pairs:
    groups: dict[str, set[Id]] = defaultdict(set)
    for match in matches:
        groups[label(match.home_team_name)].add((match.provider, match.home_team_id))
        groups[label(match.away_team_name)].add((match.provider, match.away_team_id))
    return pairs_in(groups.values())


def same_teams(matches: Iterable[Match]) -> Pairs:
    return _across_providers(_with_one_label(matches))


def renamed_teams(matches: list[Match]) -> Pairs:
    """One provider's two ids for one team."""
    return _with_one_label(matches) - same_teams(matches)


def same_matches(matches: Iterable[Match]) -> Pairs:
    """Those of the same two teams, up to three days apart."""
    fixtures: dict[frozenset[str], list[Match]] = defaultdict(list)
    for match in matches:
        fixtures[frozenset(map(label, (match.home_team_name, match.away_team_name)))].append(match)
    return _across_providers(
        {
            frozenset((a[:2], b[:2]))
            for each in fixtures.values()
            for a, b in combinations(each, 2)
            if abs((a.kickoff_date - b.kickoff_date).days) <= 3
        }
    )
