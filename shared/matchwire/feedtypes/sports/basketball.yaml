name: basketball
extends: two_sided
description: A basketball game with its quarters, plays and box score
fields:
  stage: {description: "preseason, regular_season, play_in, postseason or all_star"}
  period: {description: "The quarter or half being played; overtimes count on"}
  seconds_left: {type: decimal, description: The seconds that are left of that period}
  minute: null
  home_score: {description: The home team's points; empty before the start}
  away_score: {description: The away team's points; empty before the start}
collections:
  events:
    description: Shots, rebounds, fouls and other plays
    fields:
      type:
        values: [two_pointer, three_pointer, free_throw, two_pointer_missed, three_pointer_missed,
                 free_throw_missed, rebound, steal, block, turnover, foul, violation, ejection,
                 jump_ball, substitution, timeout, review, stoppage, period_start, period_end,
                 game_end]
      period: {}
      seconds_left: {type: decimal, description: The seconds that were left of that period}
      minute: null
      player_name: {description: "The player; in a substitution, the one who comes on"}
      related_player_name: {description: "The player who assisted, or who goes off"}
      home_score: {type: integer, description: The home team's points after it}
      away_score: {type: integer, description: The away team's points after it}
roles:
  events:
    time: {period: 1000, seconds_left: -0.5}
  linking: {series: true, hours: 9}
  vocabulary:
    women: [wnba, wncaab, ncaaw]
guards:
  goals:
    collection: events
    type: type
    points: {free_throw: 1, two_pointer: 2, three_pointer: 3}
    team: team_id
    teams: {home: home_team_id, away: away_team_id}
conciliation:
  groups:
    clock: [period, seconds_left]
    event_time: [events.period, events.seconds_left]
    event_score: [events.home_score, events.away_score]
notifications:
  clock: null
