name: match
description: A football match with its score, incidents, line-ups and statistics
key: [match_id]
fields:
  match_id: {description: The provider's id of the match}
  competition_id: {description: The provider's id of the league or cup}
  competition_name: {description: The name of the league or cup}
  season: {type: integer, description: The year in which the season starts}
  stage: {description: "The part of the competition, such as the group stage or the final"}
  group_name: {description: "The group, in a competition that has groups"}
  round: {description: The matchday or round}
  gender: {description: Whether men or women play}
  age_group: {description: "The age limit, such as U21; empty for senior teams"}
  kickoff_date: {type: date, description: "The day of kick-off, in UTC where the time is known"}
  kickoff_time: {type: timestamp, description: The moment of kick-off; empty where only the day is known}
  status:
    description: Where the match stands
    values: [scheduled, live, break, finished, postponed, suspended, abandoned, cancelled, awarded]
  period:
    description: The period being played
    values: &periods [first_half, second_half, first_half_extratime, second_half_extratime, shootout]
  minute: {type: integer, description: The minute on the match clock}
  venue_name: {description: The stadium}
  referee_name: {description: The main referee}
  attendance: {type: integer, description: The number of spectators}
  winner: {description: "Who won, once the match is over", values: [home, away, draw]}
  home_team_id: {description: "The provider's id of the home team, or its name where there is no id"}
  home_team_name:
    description: The home team's name; empty only while that side is undecided
    mandatory: true
    unless: >-
      @.home_team_id == null && (@.status == null || @.status == 'scheduled'
      || @.status == 'postponed' || @.status == 'cancelled')
  home_score:
    type: integer
    description: The home team's goals, with extra time and without the shoot-out; empty before kick-off
  home_score_halftime: {type: integer, description: The home team's goals at half-time}
  home_score_regular: {type: integer, description: The home team's goals after 90 minutes}
  home_score_shootout: {type: integer, description: The home team's goals in the shoot-out}
  home_formation: {description: "The home team's formation, such as 4-3-3"}
  home_coach_name: {description: The home team's coach}
  away_team_id: {description: "The provider's id of the away team, or its name where there is no id"}
  away_team_name:
    description: The away team's name; empty only while that side is undecided
    mandatory: true
    unless: >-
      @.away_team_id == null && (@.status == null || @.status == 'scheduled'
      || @.status == 'postponed' || @.status == 'cancelled')
  away_score:
    type: integer
    description: The away team's goals, with extra time and without the shoot-out; empty before kick-off
  away_score_halftime: {type: integer, description: The away team's goals at half-time}
  away_score_regular: {type: integer, description: The away team's goals after 90 minutes}
  away_score_shootout: {type: integer, description: The away team's goals in the shoot-out}
  away_formation: {description: "The away team's formation, such as 4-3-3"}
  away_coach_name: {description: The away team's coach}
collections:
  events:
    description: Goals, cards, substitutions and other incidents
    key: [event_id]
    fields:
      event_id: {description: "The provider's id of the incident, or one built from its details"}
      type:
        description: What happened
        mandatory: true
        values: [goal, own_goal, penalty_goal, penalty_missed, yellow_card, second_yellow_card,
                 red_card, substitution, var, shootout_goal, shootout_missed, other]
      period: {description: The period in which it happened, values: *periods}
      minute: {type: integer, description: "The minute, without added time: 90 for 90+4; empty in a shoot-out"}
      extra_minute: {type: integer, description: "The minute of added time: 4 for 90+4"}
      team_id: {description: "The team; for an own goal, the team credited with it"}
      player_id: {description: "The player's id; in a substitution, the one who comes on"}
      player_name: {description: "The player; in a substitution, the one who comes on"}
      related_player_id: {description: "The id of the player who assisted, or who goes off"}
      related_player_name: {description: "The player who assisted, or who goes off"}
      info: {description: The provider's remark}
  lineups:
    description: The starters and substitutes of both teams
    key: [team_id, player_id]
    fields:
      team_id: {description: The player's team}
      player_id: {description: "The provider's id of the player, or the name where there is no id"}
      player_name: {description: The player's name}
      jersey_number: {type: integer, description: The shirt number}
      position: {description: Where the player plays}
      is_starter: {type: boolean, description: Whether the player starts the match}
  statistics:
    description: A figure for a team
    key: [team_id, name]
    fields:
      team_id: {description: The team}
      name: {description: "What is counted, such as possession, shots or corners"}
      value: {type: decimal, description: The figure; percentages run from 0 to 100}
  player_statistics:
    description: A figure for a player
    key: [team_id, player_id, name]
    fields:
      team_id: {description: The player's team}
      player_id: {description: The player}
      name: {description: What is counted}
      value: {type: decimal, description: The figure; percentages run from 0 to 100}
guards:
  lifecycle:
    status: status
    before: [scheduled]
    during: [live, break, suspended]
    after: [finished, awarded]
    start: [kickoff_time, kickoff_date]
    overtime:
      period: period
      periods: [first_half_extratime, second_half_extratime, shootout]
      tiebreak_period: shootout
      clock: minute
      regular_length: 90
      regular_score: {home: home_score_regular, away: away_score_regular}
  scoring:
    score: {home: home_score, away: away_score}
    final: [finished]
    partial_scores:
      - {home: home_score_halftime, away: away_score_halftime}
      - {home: home_score_regular, away: away_score_regular}
    tiebreak: {home: home_score_shootout, away: away_score_shootout}
    winner: winner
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
    competition: [competition_id, competition_name]
    home_team: [home_team_id, home_team_name]
    away_team: [away_team_id, away_team_name]
    score: [home_score, away_score]
    score_halftime: [home_score_halftime, away_score_halftime]
    score_regular: [home_score_regular, away_score_regular]
    score_shootout: [home_score_shootout, away_score_shootout]
    clock: [period, minute]
    event_time: [events.minute, events.extra_minute]
    event_player: [events.player_id, events.player_name]
    event_related_player: [events.related_player_id, events.related_player_name]
  follows:
    status: score
    winner: status
    clock: status
    score_regular: score
    score_shootout: status
    kickoff_date: status
    kickoff_time: kickoff_date
  whole_lists:
    lineups: [team_id]
    player_statistics: [team_id, name]
notifications:
  status: status
  unplayed: [scheduled, postponed]
  in_play: [live, break]
  finished: [finished, awarded]
  start: [kickoff_time, kickoff_date]
  score: [home_score, away_score, home_score_shootout, away_score_shootout]
  teams: [home_team_id, away_team_id]
  competition: competition_id
  events: events
  clock: minute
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
