"""A made-up league, and what any provider's file of it must come to."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import permutations

from matchwire.engine.documents import preview
from matchwire.feedtypes import built_in_feed_types
from matchwire.rules import Bundle, Mapper

MATCH, ODDS, COMPETITION = (built_in_feed_types()[n] for n in ("match", "odds", "competition"))
TEAMS = ["Ashby Rovers", "Brackwater", "Córdova Sur", "Dunmoor Town", "Elmsbüttel", "Fenwick City"]
PLAYERS = ["Ana Reed", "Bo Lind", "Cy Marsh", "Di Novak", "Ed Okoro", "Flo Park", "Gus Quinn"]


@dataclass(frozen=True)
class Goal:
    minute: int
    is_home: bool
    player: str

    @property
    def player_id(self):
        return 7000 + PLAYERS.index(self.player)


@dataclass(frozen=True)
class Game:
    id: int
    round: int
    at: datetime
    home: str
    away: str
    goals: tuple[Goal, ...]

    @property
    def home_id(self):
        return 101 + TEAMS.index(self.home)

    @property
    def away_id(self):
        return 101 + TEAMS.index(self.away)

    @property
    def iso(self):
        return f"{self.at:%Y-%m-%dT%H:%M:%SZ}"

    @property
    def epoch(self):
        return int(self.at.timestamp())

    def count(self, is_home, until=90):
        return sum(goal.is_home == is_home and goal.minute <= until for goal in self.goals)

    h = property(lambda self: self.count(True))
    a = property(lambda self: self.count(False))
    hh = property(lambda self: self.count(True, 45))
    ha = property(lambda self: self.count(False, 45))

    def standard(self):
        return {
            "match_id": str(self.id),
            "round": str(self.round),
            "kickoff_time": self.iso,
            "kickoff_date": self.iso[:10],
            "competition_name": "Harbour League",
            "season": 2024,
            "status": "finished",
            "venue_name": f"{self.home} Park",
            "referee_name": "Ida Strand",
            "attendance": 12345,
            "home_team_id": str(self.home_id),
            "away_team_id": str(self.away_id),
            "home_team_name": self.home,
            "away_team_name": self.away,
            "home_score": self.h,
            "away_score": self.a,
            "home_score_halftime": self.hh,
            "away_score_halftime": self.ha,
        }


def season(count=30):
    chance = random.Random(7)
    pairs = list(permutations(TEAMS, 2))
    chance.shuffle(pairs)
    games = []
    for number, (home, away) in enumerate(pairs[:count]):
        minutes = sorted(chance.sample(range(1, 91), chance.choice([1, 2, 2, 3, 3, 4, 5])))
        goals = tuple(Goal(at, chance.random() < 0.56, chance.choice(PLAYERS)) for at in minutes)
        start = datetime(2024, 8, 17, 14, 30, tzinfo=UTC)
        at = start + timedelta(days=7 * (number // 3), hours=2 * (number % 3))
        games.append(Game(880_001 + number, 1 + number // 3, at, home, away, goals))
    return games


def mapped(rule_set, data, feed_type=MATCH):
    """The standard documents. Fails if anything would go to review."""
    result = preview(Mapper(Bundle(provider="x", rule_set=rule_set, feed_type=feed_type)), data)
    assert not result.problems, result.problems[0].describe("x")
    return result.documents
