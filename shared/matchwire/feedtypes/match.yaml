name: match
extends: two_sided
description: A football match with its score, incidents, line-ups and statistics
fields:
  stage: {}
  group_name: {description: "The group, in a competition that has groups"}
  gender: {}
  age_group: {description: "The age limit, such as U21; empty for senior teams"}
  local_date: null
  period:
    type: text
    values: &periods [first_half, second_half, first_half_extratime, second_half_extratime, shootout]
  venue_name: {}
  referee_name: {description: The main referee}
  home_score:
    description: The home team's goals, with extra time and without the shoot-out; empty before kick-off
  home_score_halftime: {type: integer, description: The home team's goals at half-time}
  home_score_regular: {type: integer, description: The home team's goals after 90 minutes}
  home_score_shootout: {type: integer, description: The home team's goals in the shoot-out}
  home_formation: {description: "The home team's formation, such as 4-3-3"}
  home_coach_name: {description: The home team's coach}
  away_score:
    description: The away team's goals, with extra time and without the shoot-out; empty before kick-off
  away_score_halftime: {type: integer, description: The away team's goals at half-time}
  away_score_regular: {type: integer, description: The away team's goals after 90 minutes}
  away_score_shootout: {type: integer, description: The away team's goals in the shoot-out}
  away_formation: {description: "The away team's formation, such as 4-3-3"}
  away_coach_name: {description: The away team's coach}
collections:
  periods: null
  events:
    description: Goals, cards, substitutions and other incidents
    fields:
      type:
        values: [goal, own_goal, penalty_goal, penalty_missed, yellow_card, second_yellow_card,
                 red_card, substitution, var, shootout_goal, shootout_missed, other]
      period: {type: text, values: *periods}
      minute: {description: "The minute, without added time: 90 for 90+4; empty in a shoot-out"}
      extra_minute: {type: integer, description: "The minute of added time: 4 for 90+4"}
      team_id: {description: "The team; for an own goal, the team credited with it"}
      player_id: {description: "The player's id; in a substitution, the one who comes on"}
      player_name: {description: "The player; in a substitution, the one who comes on"}
      related_player_id: {description: "The id of the player who assisted, or who goes off"}
      related_player_name: {description: "The player who assisted, or who goes off"}
  statistics:
    fields:
      name: {description: "What is counted, such as possession, shots or corners"}
roles:
  sport: football
  low_scoring: true
  events:
    families:
      goal: [own_goal, penalty_goal]
      red_card: [second_yellow_card]
guards:
  lifecycle:
    overtime:
      period: period
      periods: [first_half_extratime, second_half_extratime, shootout]
      tiebreak_period: shootout
      clock: minute
      regular_length: 90
      regular_score: {home: home_score_regular, away: away_score_regular}
  scoring:
    partial_scores:
      - {home: home_score_halftime, away: away_score_halftime}
      - {home: home_score_regular, away: away_score_regular}
    tiebreak: {home: home_score_shootout, away: away_score_shootout}
  goals:
    collection: events
    type: type
    points: {goal: 1, penalty_goal: 1, own_goal: 1}
    own_goals: [own_goal]
    team: team_id
    teams: {home: home_team_id, away: away_team_id}
  substitutions:
    collection: events
    type: type
    types: [substitution]
    team: team_id
    player_on: [player_id, player_name]
    player_off: [related_player_id, related_player_name]
    order_by: [minute, extra_minute]
    lineup: {collection: lineups, team: team_id, player: player_id, is_starter: is_starter}
conciliation:
  groups:
    score: [home_score, away_score]
    score_halftime: [home_score_halftime, away_score_halftime]
    score_regular: [home_score_regular, away_score_regular]
    score_shootout: [home_score_shootout, away_score_shootout]
    period_score: null
    event_time: [events.minute, events.extra_minute]
  follows:
    score_regular: score
    score_shootout: status
  whole_lists:
    periods: null
notifications:
  score: [home_score, away_score, home_score_shootout, away_score_shootout]
warehouse:
  dimensions:
    team:
      attributes: {name: overwrite}
      effective: kickoff_date
      sources:
        - {id: home_team_id, attributes: {name: home_team_name}}
        - {id: away_team_id, attributes: {name: away_team_name}}
    player:
      attributes: {name: overwrite, position: overwrite, team_id: history}
      effective: kickoff_date
      sources:
        - {collection: events, id: related_player_id, attributes: {name: related_player_name}}
        - {collection: events, id: player_id, attributes: {name: player_name}}
        - collection: lineups
          id: player_id
          attributes: {name: player_name, position: position, team_id: team_id}
    competition:
      attributes: {name: overwrite}
      effective: kickoff_date
      sources:
        - {id: competition_id, attributes: {name: competition_name}}
    venue:
      attributes: {name: overwrite}
      sources:
        - {id: venue_name, attributes: {name: venue_name}}
  facts:
    match:
      time: [kickoff_time, kickoff_date]
      dimensions:
        date: kickoff_date
        competition: competition_id
        venue: venue_name
        home_team: {dimension: team, by: home_team_id}
        away_team: {dimension: team, by: away_team_id}
      fields: [match_id, season, stage, round, status, winner, attendance, home_score, away_score,
               home_score_halftime, away_score_halftime, home_score_shootout, away_score_shootout]
    event:
      collection: events
      time: [kickoff_time, kickoff_date]
      dimensions:
        date: kickoff_date
        competition: competition_id
        team: team_id
        player: player_id
        related_player: {dimension: player, by: related_player_id}
      fields: [match_id, type, period, minute, extra_minute]
