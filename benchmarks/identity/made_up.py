"""A made-up league, and rules for providers that send standard documents as they are."""

from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from matchwire.definitions import parse
from matchwire.feedtypes import FeedType, RecordDefinition, built_in_feed_types
from matchwire.rules import Bundle, Mapper, RuleSet

_TOWNS = """Alder Brindle Corve Dunmere Elsby Farrow Garth Holm Inver Jessop Kirkby Lydden Marram
    Norham Oxney Pennal Quarle Rushock Selwood Tarn"""
TOWNS = _TOWNS.split()


def as_they_are(feed_type: FeedType) -> dict[str, Any]:
    """Rules for a JSON list of standard documents, in which `deleted: true` deletes one."""

    def block(record: RecordDefinition) -> dict[str, Any]:
        below = {n: {"each": f"{n}[*]", **block(each)} for n, each in record.collections.items()}
        return {"fields": {name: name for name in record.fields}, "collections": below}

    action = {"first": [{"when": "@.deleted", "value": "delete"}, {"value": "update"}]}
    layout = {"name": "list", "format": "json", "each": "$[*]", "action": action}
    return {"layouts": [layout | block(feed_type)]}


def mapper_for(feed_type: FeedType) -> Mapper:
    rule_set = parse(RuleSet, as_they_are(feed_type))
    return Mapper(Bundle(provider="made-up", rule_set=rule_set, feed_type=feed_type))


@cache
def built_in_mapper(name: str) -> Mapper:
    return mapper_for(built_in_feed_types()[name])


def season(year: int, names: list[str]) -> list[dict[str, Any]]:
    """A double round robin of an even number of teams, with a round each week."""
    count, matches = len(names), []
    for week in range(2 * (count - 1)):
        others = [(week + step) % (count - 1) for step in range(count - 1)]
        order = [count - 1, *others]
        for place in range(count // 2):
            home, away = (order[place], order[-1 - place])[:: 1 if week < count - 1 else -1]
            kickoff = datetime(year, 8, 10, 12 + place % 4 * 2, tzinfo=UTC) + timedelta(weeks=week)
            matches.append(
                {
                    "match_id": f"{year}-{home}-{away}",
                    "competition_id": "1",
                    "competition_name": "Coast League",
                    "season": year,
                    "round": str(week + 1),
                    "kickoff_date": kickoff.date().isoformat(),
                    "kickoff_time": kickoff.isoformat(),
                    "status": "finished",
                    "home_team_id": str(home),
                    "home_team_name": names[home],
                    "home_score": (home + week) % 4,
                    "away_team_id": str(away),
                    "away_team_name": names[away],
                    "away_score": (away + year) % 3,
                }
            )
    return matches
