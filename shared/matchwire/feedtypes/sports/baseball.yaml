name: baseball
extends: two_sided
description: A baseball game with its innings, plate appearances and box score
fields:
  stage: {description: "preseason, regular_season, postseason or all_star"}
  local_date: {}
  game_number: {type: integer, description: "1 or 2 in a doubleheader; otherwise empty"}
  period: {description: The inning being played}
  inning_half: {description: Where that inning stands, values: [top, middle, bottom, end]}
  outs: {type: integer, description: The outs in this half-inning}
  balls: {type: integer, description: The balls in the count}
  strikes: {type: integer, description: The strikes in the count}
  minute: null
  home_score: {description: The home team's runs; empty before the start}
  away_score: {description: The away team's runs; empty before the start}
collections:
  periods:
    description: The runs of an inning. A side's are empty if it has not batted
  events:
    description: A plate appearance that has ended
    fields:
      type:
        values: [single, double, triple, home_run, walk, hit_by_pitch, strikeout, out, double_play,
                 triple_play, fielders_choice, sacrifice, error, interference, runner_out,
                 runner_advance]
      period: {description: The inning}
      plate_appearance: {type: integer, description: "Its number in the game, from 1"}
      minute: null
      team_id: {description: The team that bats}
      player_name: {description: The batter}
      related_player_name: {description: The pitcher}
      runs: {type: integer, description: The runs that came in during it}
roles:
  opponents: [related_player]
  events:
    time: {plate_appearance: 20}
  linking: {series: true, hours: 3, swapped_hours: 0}
conciliation:
  groups:
    clock: [period, inning_half, outs, balls, strikes]
    event_time: [events.period, events.plate_appearance]
notifications:
  clock: null
