"""A small made-up provider: its rules and its documents."""

RULES = """
layouts:
  - name: game
    format: json
    when: $.id
    fields:
      match_id: id
      home_team_name: home
      away_team_name: away
      home_score: home_goals
      away_score: away_goals
      venue_name: ground
      attendance: crowd
    collections:
      events:
        each: incidents[*]
        fields:
          event_id: number
          type: {from: code, steps: [lookup: incident]}
          minute: minute
lookups:
  incident:
    values: {G: goal, Y: yellow_card}
"""


def game(match_id=1, incidents=(), **fields):
    """Each incident is its number, code and minute."""
    return {
        "id": match_id,
        "home": "Alder Quay",
        "away": "Brindle Town",
        "home_goals": 0,
        "away_goals": 0,
        "ground": "Quay Park",
        "town": "Alder",
        "crowd": 4000,
        "incidents": [{"number": n, "code": code, "minute": at} for n, code, at in incidents],
    } | fields
