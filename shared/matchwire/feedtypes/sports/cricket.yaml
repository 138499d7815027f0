name: cricket
extends: two_sided
description: A cricket match with its innings and deliveries
fields:
  gender: {}
  format: {description: "Test, ODI, T20 or the provider's name for another"}
  period: {description: The innings being played}
  minute: null
  winner: {description: "Who won, which the runs do not tell after rain or a super over; a tie is a draw"}
  result: {description: The result in words}
  decided_by:
    description: What decided it, if the runs did not
    values: [rain_rule, super_over, bowl_out, award]
  home_score: {description: "The home side's runs in all its innings, without super overs"}
  away_score: {description: "The away side's runs in all its innings, without super overs"}
collections:
  periods:
    description: An innings. Only the side that bats has a score
    fields:
      away_score: {}
      wickets: {type: integer, description: The wickets that have fallen}
      is_super_over: {type: boolean, description: Whether it only breaks a tie}
  events:
    description: A delivery
    fields:
      type: {values: [dot, runs, four, six, wide, no_ball, bye, leg_bye, wicket]}
      period: {description: The innings}
      over: {type: integer, description: "The over, from 0"}
      delivery: {type: integer, description: "Its number in the over, from 1, with wides and no-balls"}
      minute: null
      team_id: {description: The side that bats}
      player_name: {description: The batter}
      related_player_name: {description: The bowler}
      runs: {type: integer, description: "The runs from it, with extras"}
      info: {description: "For a wicket, who was out and how"}
roles:
  opponents: [related_player]
  events:
    time: {period: 1000000, over: 1000, delivery: 20}
  linking: {series: true, hours: 9}
  vocabulary:
    women: [wpl, wbbl]
    second_side: [a, xi]
guards:
  scoring: {winner: null}
conciliation:
  groups:
    clock: [period]
    event_time: [events.period, events.over, events.delivery]
  follows:
    result: status
    decided_by: status
notifications:
  clock: null
