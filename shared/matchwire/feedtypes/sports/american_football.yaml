name: american_football
extends: two_sided
description: An American football game with its quarters and scoring plays
fields:
  stage: {description: "preseason, regular_season or postseason"}
  round: {description: "The week; in the postseason, the round from 1"}
  period: {description: "The quarter being played; overtimes count on"}
  seconds_left: {type: decimal, description: The seconds that are left of that period}
  down: {type: integer, description: "The down, from 1 to 4"}
  distance: {type: integer, description: The yards to a first down}
  minute: null
  home_score: {description: The home team's points; empty before the start}
  away_score: {description: The away team's points; empty before the start}
collections:
  events:
    description: Scoring plays. A touchdown stands for its conversion too
    fields:
      type: {values: [touchdown, field_goal, safety, defensive_conversion]}
      period: {}
      seconds_left: {type: decimal, description: The seconds that were left of that period}
      minute: null
roles:
  events:
    time: {period: 1000, seconds_left: -0.2}
guards:
  goals:
    collection: events
    type: type
    points: {touchdown: 6, field_goal: 3, safety: 2, defensive_conversion: 2}
    team: team_id
    teams: {home: home_team_id, away: away_team_id}
conciliation:
  groups:
    clock: [period, seconds_left, down, distance]
    event_time: [events.period, events.seconds_left]
notifications:
  clock: null
