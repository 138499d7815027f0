name: ice_hockey
extends: two_sided
description: An ice hockey game with its periods, plays and line-ups
fields:
  stage: {description: "preseason, regular_season, postseason or all_star"}
  period: {description: "The period being played; overtimes and the shoot-out count on"}
  seconds_left: {type: decimal, description: The seconds that are left of that period}
  minute: null
  winner: {}
  decided_in: {description: How far a finished game went, values: [regulation, overtime, shootout]}
  home_score: {description: "The home team's goals, with one for a won shoot-out; empty before the start"}
  home_score_shootout: {type: integer, description: The home team's goals in the shoot-out}
  away_score: {description: "The away team's goals, with one for a won shoot-out; empty before the start"}
  away_score_shootout: {type: integer, description: The away team's goals in the shoot-out}
collections:
  periods:
    description: The goals of a period that has begun. A shoot-out is a period that ends 1-0 or 0-1
  events:
    description: Goals, shots, penalties and other plays
    fields:
      type:
        values: [goal, shot_on_goal, shot_missed, shot_blocked, penalty, delayed_penalty, faceoff,
                 hit, giveaway, takeaway, stoppage, shootout_goal, shootout_missed, period_start,
                 period_end, game_end]
      period: {}
      seconds_played: {type: integer, description: The seconds since that period began}
      minute: null
      related_player_name: {description: "The first to assist, or the opponent in a hit, penalty or face-off"}
      penalty_minutes: {type: integer, description: The length of a penalty}
roles:
  low_scoring: true
  events:
    time: {period: 1000, seconds_played: 0.2}
  # Split squads meet at both teams' homes on one day.
  linking: {series: true, hours: 9, swapped_hours: 0}
  vocabulary:
    women: [pwhl]
guards:
  goals:
    collection: events
    type: type
    points: {goal: 1}
    team: team_id
    teams: {home: home_team_id, away: away_team_id}
conciliation:
  groups:
    score_shootout: [home_score_shootout, away_score_shootout]
    clock: [period, seconds_left]
    event_time: [events.period, events.seconds_played]
  follows:
    decided_in: status
    score_shootout: status
notifications:
  clock: null
