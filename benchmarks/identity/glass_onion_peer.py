"""Runs in the peer's environment: reads pairs of match lists, and prints glass-onion's links."""

import json
import sys

import pandas as pd
from glass_onion import MatchSyncableContent, MatchSyncEngine, TeamSyncableContent, TeamSyncEngine

SIDES = ("a", "b")


def linked(result, kind: str) -> list[list[str]]:
    columns = [f"{side}_{kind}_id" for side in SIDES]
    if not set(columns) <= set(result.data.columns):
        return []
    return result.data[columns].dropna().values.tolist()


def teams_of(side: str, matches: list[dict]) -> TeamSyncableContent:
    names = {m[f"{at}_team_id"]: m[f"{at}_team_name"] for m in matches for at in ("home", "away")}
    frame = pd.DataFrame({f"{side}_team_id": list(names), "team_name": list(names.values())})
    return TeamSyncableContent(side, frame)


def matches_of(side: str, matches: list[dict], shared: dict[str, str]) -> MatchSyncableContent:
    """Its matcher wants team ids that both providers share."""
    rows = [
        {
            f"{side}_match_id": match["match_id"],
            "match_date": match["kickoff_date"],
            "matchday": match["round"] or f"none in {side}",
        }
        | {
            column: shared.get(match[column], f"{side} {match[column]}")
            for column in ("home_team_id", "away_team_id")
        }
        for match in matches
    ]
    return MatchSyncableContent(side, pd.DataFrame(rows))


def links(a: list[dict], b: list[dict]) -> dict[str, list[list[str]]]:
    teams = linked(TeamSyncEngine([teams_of("a", a), teams_of("b", b)]).synchronize(), "team")
    both = [matches_of("a", a, {}), matches_of("b", b, {y: f"a {x}" for x, y in teams})]
    return {"team": teams, "match": linked(MatchSyncEngine(both).synchronize(), "match")}


json.dump([links(*pair) for pair in json.load(sys.stdin)], sys.stdout)
