"""A small feed of games and their goals, for the tests of drift, fixes and rebuilds."""

from tests.unit.rules.support import Feed, mapper_of

FEED_TYPE = """
name: game
key: [id]
fields:
  id: {}
  home: {mandatory: true}
  score: {type: integer}
  crowd: {type: integer}
  venue: {}
  status: {values: [scheduled, live, finished]}
collections:
  goals:
    key: [id]
    fields:
      id: {}
      minute: {type: integer}
      kind: {values: [shot, own_goal, other]}
"""
RULES = """
layouts:
  - name: live
    format: json
    each: games[*]
    let: {state: state}
    fields:
      id: id
      home: home
      score: {when: "$state == 1 || $state == 2", from: score}
      crowd: crowd
      venue: ground.name
      status: {from: $state, steps: [lookup: status]}
    collections:
      goals:
        each: goals[*]
        fields: {id: id, minute: minute, kind: {from: kind, steps: [lookup: kind]}}
lookups:
  status: {values: {0: scheduled, 1: live, 2: finished}}
  kind: {values: {Shot: shot}}
checks: [{field: crowd, max: 200000}]
"""


def game(id_="g", *, without=(), **values):
    whole = {
        "id": id_,
        "home": "Quay Town",
        "state": 1,
        "score": 1,
        "crowd": 900,
        "ground": {"name": "Quay", "city": "Port"},
        "goals": [{"id": "a", "minute": 10, "kind": "Shot"}],
    }
    return {name: value for name, value in (whole | values).items() if name not in without}


def games(count=1, **values):
    return {"games": [game(f"g{number or ''}", **values) for number in range(count)]}


def started(count=1, rules=RULES):
    feed = Feed(mapper_of(rules, FEED_TYPE))
    first = feed.send(games(count))
    assert (first.problems, first.notices) == ([], [])
    return feed
