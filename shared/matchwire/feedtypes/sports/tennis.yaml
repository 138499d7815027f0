name: tennis
extends: two_sided
description: A tennis match with its sets. A side is a player, or a pair with a slash between them
fields:
  competition_id: {description: The provider's id of the tournament}
  competition_name: {description: The name of the tournament}
  stage: {description: "The draw, such as Men's Singles"}
  period: {description: The set being played}
  minute: null
  venue_name: {description: The court}
  winner: {description: "Who goes through, which the score does not tell after a retirement"}
  ended_by: {description: What cut the match short, values: [retirement, walkover, default]}
  home_team_name: {description: The first listed player or pair; empty only while that side is undecided}
  home_score: {description: The sets that the home side has won; empty before the start}
  away_team_name: {description: The second listed player or pair; empty only while that side is undecided}
  away_score: {description: The sets that the away side has won; empty before the start}
collections:
  periods:
    description: The games of a set that has begun
    fields:
      away_score: {}
      home_tiebreak: {type: integer, description: The home side's points in the set's tiebreak}
      away_tiebreak: {type: integer, description: The away side's points in the set's tiebreak}
  events:
    description: Points of note
    fields:
      type: {values: [ace, double_fault, game, break, set]}
      period: {description: The set}
      game: {type: integer, description: "The game of that set, from 1"}
      minute: null
  lineups:
    description: The players of each side
roles:
  sides: people
  events:
    time: {period: 10000, game: 20}
  linking: {swapped_hours: 24}
guards:
  scoring: {winner: null}
conciliation:
  groups:
    clock: [period]
    period_score: [periods.home_score, periods.away_score]
    period_tiebreak: [periods.home_tiebreak, periods.away_tiebreak]
    event_time: [events.period, events.game]
  follows:
    ended_by: status
notifications:
  clock: null
