"""A seeded match day, and the rows that it must give. Nothing here comes from Matchwire."""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

_LIVE_MATCHES = 3
_LAST_MINUTE = 90
_FIRST_DAY = datetime(2024, 1, 1, 15, tzinfo=UTC)
_TOWNS = "Alder Brindle Corvin Dunmore Elswick Farrow Glaisby Hexley Irvane Jurby Kestle Lomond"
_TYPES = {"G": "goal", "Y": "yellow_card"}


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
            "home_team_name": "home",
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
                },
            }
        },
    }
    clock = {"updated_at": "written"} if has_clock else {}
    return {"layouts": [layout | clock], "lookups": {"incident": {"values": _TYPES}}}


def venue(version):
    return f"Ground {version % 3}"


def kickoff(number):
    return _FIRST_DAY + timedelta(days=4 * number)


@dataclass
class _Match:
    number: int
    minute: int = 0
    crowd: int = 1000
    incidents: list = field(default_factory=list)
    cancelled: list = field(default_factory=list)

    def play(self, dice):
        self.minute += 3
        roll = dice.random()
        if roll < 0.4:
            number = len(self.incidents) + len(self.cancelled) + 1
            incident = {"number": number, "code": dice.choice("GY"), "minute": min(self.minute, 90)}
            self.incidents.append(incident)
        elif roll < 0.55 and self.incidents:
            self.cancelled.append(self.incidents.pop(dice.randrange(len(self.incidents))))
        elif roll < 0.62 and self.cancelled:
            self.incidents.append(self.cancelled.pop())
        elif roll < 0.7 and self.incidents:
            self.incidents[-1] = self.incidents[-1] | {"minute": dice.randint(1, 90)}
        elif roll < 0.85:
            # Few values, so that a stale write can meet an equal one.
            self.crowd = dice.choice([1000, 2000, 3000])

    def snapshot(self, written):
        towns = _TOWNS.split()
        goals = [each["number"] % 2 for each in self.incidents if each["code"] == "G"]
        return {
            "id": f"m{self.number}",
            "written": written.isoformat(),
            "league": "Coast League",
            "start": kickoff(self.number).isoformat(),
            "home": towns[2 * self.number % len(towns)],
            "away": towns[(2 * self.number + 1) % len(towns)],
            "home_goals": goals.count(0),
            "away_goals": goals.count(1),
            "crowd": self.crowd,
            "grounds": [venue(n) for n in range(3)],
            "incidents": list(self.incidents),
        }


def snapshots(seed):
    """For ever: three matches at a time, and now and then a correction to a finished one."""
    dice = random.Random(seed)
    matches = [_Match(number) for number in range(_LIVE_MATCHES)]
    written = _FIRST_DAY
    while True:
        live = [match for match in matches if match.minute < _LAST_MINUTE]
        if len(live) < _LIVE_MATCHES:
            matches.append(_Match(len(matches)))
        match = dice.choice(matches if dice.random() < 0.05 else live)
        match.play(dice)
        written += timedelta(seconds=1)
        yield match.snapshot(written)


def true_stories(documents):
    """For each record, the values that it took one after the other. None is a deletion."""
    stories, events_of = {}, {}
    for document in documents:
        match_id = document["id"]
        rows = dict.fromkeys(events_of.get(match_id, ()))
        for incident in document["incidents"]:
            key = ("match_events", match_id, str(incident["number"]))
            rows[key] = (_TYPES[incident["code"]], incident["minute"])
        events_of[match_id] = list(rows)
        rows["match", match_id] = tuple(
            document[name] for name in ("home", "away", "home_goals", "away_goals", "crowd")
        )
        for key, row in rows.items():
            story = stories.setdefault(key, [])
            if story[-1:] != [row]:
                story.append(row)
    return stories


KEYS = {"match": ("match_id",), "match_events": ("match_id", "event_id")}
VALUES = {
    "match": ("home_team_name", "away_team_name", "home_score", "away_score", "attendance"),
    "match_events": ("type", "minute"),
}
