"""A made-up provider that sends the standard's own fields, and a feed that applies them."""

import json
from datetime import UTC, datetime, timedelta
from functools import cache

from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.state import MemoryState
from matchwire.engine.apply import apply_bytes
from matchwire.engine.documents import stored_documents
from matchwire.feedtypes import built_in_feed_types
from matchwire.rules import Bundle, Mapper, RuleSet

KICKOFF = datetime(2024, 5, 4, 15, tzinfo=UTC)
SCORES = {"score": "", "half": "_halftime", "regular": "_regular", "shootout": "_shootout"}
EVENT = dict.fromkeys(["event_id", "type", "minute", "team_id", "player_id", "related_player_id"])


def at(minutes):
    """The time so many minutes after kick-off."""
    return (KICKOFF + timedelta(minutes=minutes)).isoformat()


def match(status, score=None, *, stamp=0, events=(), lineups=(), **fields):
    """Each of SCORES is a pair, and `stamp` is in minutes after kick-off."""
    scores = {name: fields.pop(name, None) for name in SCORES} | {"score": score}
    whole = {
        "match_id": "m",
        "stamp": at(stamp),
        "status": status,
        "kickoff_time": at(0),
        **dict.fromkeys(["period", "minute", "winner", "venue_name"]),
        **{"home_team_id": "H", "home_team_name": "Ash", "away_team_id": "A"},
        "away_team_name": "Elm",
        "events": list(events),
        "lineups": list(lineups),
    }
    for name, suffix in SCORES.items():
        whole[f"home_score{suffix}"], whole[f"away_score{suffix}"] = scores[name] or (None, None)
    return whole | fields


def goal(event_id, team, kind="goal"):
    return EVENT | {"event_id": event_id, "type": kind, "team_id": team}


def substitution(minute, on, off):
    players = {"player_id": on, "related_player_id": off, "minute": minute}
    return goal(f"s{minute}", "H", "substitution") | players


def lineup(starters, bench):
    return [
        {"team_id": "H", "player_id": player, "is_starter": player in starters}
        for player in starters + bench
    ]


def rules(*, stamped=False, mode="snapshot"):
    def same(*names):
        return {name: name for name in names}

    own = (name for name in match(None) if name not in ("stamp", "events", "lineups"))
    events = {"each": "events[*]", "fields": same(*EVENT)}
    lineups = {"each": "lineups[*]", "fields": same("team_id", "player_id", "is_starter")}
    common = {"format": "json", "mode": mode} | ({"updated_at": "stamp"} if stamped else {})
    incidents = {"fields": same("match_id"), "collections": {"events": events}}
    matches = {"fields": same(*own), "collections": {"events": events, "lineups": lineups}}
    return {
        "layouts": [
            {"name": "incidents", "each": "incidents[*]", **common, **incidents},
            {"name": "matches", "each": "matches[*]", **common, **matches},
        ]
    }


@cache
def mapper(switched_off=(), **options):
    feed_type = built_in_feed_types()["match"]
    guards = feed_type.guards.model_copy(update={"switched_off": list(switched_off)})
    feed_type = feed_type.model_copy(update={"guards": guards})
    rule_set = RuleSet.model_validate(rules(**options))
    return Mapper(Bundle(provider="acme", rule_set=rule_set, feed_type=feed_type))


class GuardedFeed:
    def __init__(self, *first, **options):
        self.mapper, self.state = mapper(**options), MemoryState()
        self.minute, self.offset, self.open = 200, 0, {}
        for document in first:
            assert not self.send(document).problems

    def send(self, *matches, arrives=None, offset=None, accepted=(), layout="matches"):
        """One document. By default it arrives a minute after the one before."""
        self.offset += 1
        if arrives is None:
            arrives = self.minute = self.minute + 1
        time = int((KICKOFF + timedelta(minutes=arrives)).timestamp() * 10**6)
        version = document_version(0, offset or self.offset, 0)
        arrival = Arrival(time, version, accepted=frozenset(p.digest() for p in accepted))
        content = json.dumps({layout: matches}).encode()
        _, difference = apply_bytes(self.mapper, content, None, self.state, arrival)
        for digest in difference.resolved:
            self.open.pop(digest, None)
        self.open |= {problem.digest(): problem for problem in difference.problems}
        return difference

    def restart(self):
        """Keeps of each root only its rows, and what its checkpoint holds."""
        for key, old in list(self.state.roots.items()):
            del self.state.roots[key]
            root = self.state.root(key)
            root.restore_watermarks(json.loads(json.dumps(old.watermarks())))
            for place, group in old.groups.items():
                root.group(*place).records = group.records

    @property
    def held(self):
        return sorted(problem.kind for problem in self.open.values())

    @property
    def documents(self):
        return stored_documents(self.mapper, self.state)

    def stored(self, names):
        """Of the only match. A name in SCORES gives its pair."""
        [row] = self.documents
        pairs = {n: (row[f"home_score{s}"], row[f"away_score{s}"]) for n, s in SCORES.items()}
        values = row | {
            name: None if pair == (None, None) else pair for name, pair in pairs.items()
        }
        return tuple(values[name] for name in names.split())

    def events(self, names="event_id"):
        [row] = self.documents
        return sorted(" ".join(str(e[name]) for name in names.split()) for e in row["events"])
