"""A seeded match day, and the rows that it must give. Nothing here comes from Matchwire."""

import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

_LIVE_MATCHES = 3
_LAST_MINUTE = 90
_TYPES = {"G": "goal", "Y": "yellow_card"}

KEYS = {"match": ("match_id",), "match_events": ("match_id", "event_id")}
VALUES = {
    "match": (
        "home_team_name",
        "away_team_name",
        "status",
        "home_score",
        "away_score",
        "attendance",
    ),
    "match_events": ("type", "minute", "player_name"),
}


def rules(version, *, has_clock):
    """Each version reads the venue from another field than the one before it."""
    layout = {
        "name": "game",
        "format": "json",
        "when": "$.id",
        "fields": {
            "match_id": "id",
            "competition_id": "league",
            "competition_name": "league",
            "kickoff_time": "start",
            "status": "state",
            "home_team_id": "home",
            "home_team_name": "home",
            "away_team_id": "away",
            "away_team_name": "away",
            "home_score": "home_goals",
            "away_score": "away_goals",
            "attendance": "crowd",
            "venue_name": f"grounds[{version % 3}]",
        },
        "collections": {
            "events": {
                "each": "incidents[*]",
                "fields": {
                    "event_id": "number",
                    "type": {"from": "code", "steps": [{"lookup": "incident"}]},
                    "minute": "minute",
                    "team_id": "team",
                    "player_id": "player",
                    "player_name": "player",
                },
            }
        },
    }
    clock = {"updated_at": "written"} if has_clock else {}
    return {"layouts": [layout | clock], "lookups": {"incident": {"values": _TYPES}}}


def venue(version):
    return f"Ground {version % 3}"


def _new_name(rng):
    """Unlike any other, so that a name alone identifies a team, or a player and the incident."""
    syllables = (rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(5))
    return "".join(syllables).capitalize()


@dataclass
class _Match:
    number: int
    home: str
    away: str
    kickoff: datetime
    minute: int | None = None
    crowd: int = 1000
    incidents: list = field(default_factory=list)
    cancelled: list = field(default_factory=list)

    @property
    def status(self):
        if not self.minute:
            return "scheduled"
        return "live" if self.minute < _LAST_MINUTE else "finished"

    def play(self, rng):
        if self.minute is None:
            self.minute = 0
            return
        is_over = self.status == "finished"
        self.minute = min(self.minute + 3, _LAST_MINUTE)
        roll = rng.uniform(0.62 if is_over else 0, 1)
        if roll < 0.4:
            self.incidents.append(
                {
                    "number": len(self.incidents) + len(self.cancelled) + 1,
                    "code": rng.choice("GY"),
                    "minute": self.minute,
                    "team": self._next_team(rng),
                    "player": _new_name(rng),
                }
            )
        elif roll < 0.55 and self.incidents:
            self.cancelled.append(self.incidents.pop(rng.randrange(len(self.incidents))))
        elif roll < 0.62 and self.cancelled:
            self.incidents.append(self.cancelled.pop())
        elif roll < 0.7 and self.incidents:
            last = self.incidents[-1]
            self.incidents[-1] = last | {"minute": max(1, last["minute"] - 1)}
        elif roll < 0.85:
            # Few values, so that a stale write can meet an equal one.
            self.crowd = rng.choice([1000, 2000, 3000])

    def _next_team(self, rng):
        """One team's incidents within three minutes may be taken for two reports of one."""
        team = rng.choice([self.home, self.away])
        recent = [e for e in self.incidents + self.cancelled if e["minute"] >= self.minute - 4]
        if any(each["team"] == team for each in recent):
            return self.away if team == self.home else self.home
        return team

    def snapshot(self, written):
        goals = Counter(each["team"] for each in self.incidents if each["code"] == "G")
        return {
            "id": f"m{self.number}",
            "written": written.isoformat(),
            "league": "Coast League",
            "start": self.kickoff.isoformat(),
            "state": self.status,
            "home": self.home,
            "away": self.away,
            "home_goals": goals[self.home] if self.minute else None,
            "away_goals": goals[self.away] if self.minute else None,
            "crowd": self.crowd,
            "grounds": [venue(n) for n in range(3)],
            "incidents": list(self.incidents),
        }


def snapshots(seed):
    """For ever: three matches at a time, and now and then a correction to a finished one.

    The times are real, since an old match announces no goals. A match takes only seconds, so
    its kick-off lies two hours back, and no minute is ahead of the clock.
    """
    rng, matches, written = random.Random(seed), [], datetime.now(UTC)
    while True:
        written = max(datetime.now(UTC), written + timedelta(milliseconds=1))
        unfinished = [match for match in matches if match.status != "finished"]
        if len(unfinished) < _LIVE_MATCHES:
            kickoff = written.replace(second=0, microsecond=0) - timedelta(hours=2)
            matches.append(match := _Match(len(matches), _new_name(rng), _new_name(rng), kickoff))
        else:
            match = rng.choice(matches if rng.random() < 0.05 else unfinished)
        match.play(rng)
        yield match.snapshot(written)


class MatchDay:
    """The true course of the matches, which each provider reports at its own pace."""

    def __init__(self, seed):
        self.documents = []
        """As far as the quickest provider has come."""
        self._snapshots = snapshots(seed)

    def document(self, number):
        while number >= len(self.documents):
            self.documents.append(next(self._snapshots))
        return self.documents[number]


def expected_histories(documents):
    """For each record, the values that it took one after the other. None is a deletion."""
    histories, events_of = {}, {}
    for document in documents:
        match_id = document["id"]
        rows = dict.fromkeys(events_of.get(match_id, ()))
        for incident in document["incidents"]:
            key = ("match_events", match_id, str(incident["number"]))
            rows[key] = (_TYPES[incident["code"]], incident["minute"], incident["player"])
        events_of[match_id] = list(rows)
        rows["match", match_id] = tuple(
            document[name]
            for name in ("home", "away", "state", "home_goals", "away_goals", "crowd")
        )
        for key, row in rows.items():
            history = histories.setdefault(key, [])
            if history[-1:] != [row]:
                history.append(row)
    return histories


def values_of(table, row):
    return row and tuple(row[column] for column in VALUES[table])


def players_never_withdrawn(documents):
    """Of the incidents that stood from the moment when they happened."""
    return {
        history[0][-1]
        for key, history in expected_histories(documents).items()
        if key[0] == "match_events" and None not in history
    }


def has_the_goals_of_its_score(match, events):
    """Holds for every snapshot, so a match for which it does not is a mix of two."""
    goals = Counter(event["team_id"] for event in events if event["type"] == "goal")
    sides = ("home", "away")
    return goals == Counter({match[f"{s}_team_id"]: match[f"{s}_score"] or 0 for s in sides})
