description: A match between two sides
key: [match_id]
fields:
  match_id: {description: The provider's id of the match}
  competition_id: {description: The provider's id of the league or cup}
  competition_name: {description: The name of the league or cup}
  season: {type: integer, description: The year in which the season starts}
  stage: {description: "The part of the competition, such as the group stage or the final"}
  round: {description: The matchday or round}
  gender: {description: Whether men or women play}
  kickoff_date: {type: date, description: "The day of kick-off, in UTC where the time is known"}
  kickoff_time: {type: timestamp, description: The moment of kick-off; empty where only the day is known}
  local_date: {type: date, description: The day of the match where it is played}
  status:
    description: Where the match stands
    values: [scheduled, live, break, finished, postponed, suspended, abandoned, cancelled, awarded]
  period: {type: integer, description: The period being played}
  minute: {type: integer, description: The minute on the match clock}
  venue_name: {description: The stadium}
  attendance: {type: integer, description: The number of spectators}
  winner: {description: "Who won, once the match is over", values: [home, away, draw]}
  home_team_id: {description: "The provider's id of the home team, or its name where there is no id"}
  home_team_name:
    description: The home team's name; empty only while that side is undecided
    mandatory: true
    unless: >-
      @.home_team_id == null && (@.status == null || @.status == 'scheduled'
      || @.status == 'postponed' || @.status == 'cancelled')
  home_score: {type: integer, description: The home team's score; empty before the start}
  away_team_id: {description: "The provider's id of the away team, or its name where there is no id"}
  away_team_name:
    description: The away team's name; empty only while that side is undecided
    mandatory: true
    unless: >-
      @.away_team_id == null && (@.status == null || @.status == 'scheduled'
      || @.status == 'postponed' || @.status == 'cancelled')
  away_score: {type: integer, description: The away team's score; empty before the start}
collections:
  periods:
    description: What each side has scored in a period that has begun
    key: [number]
    fields:
      number: {type: integer, description: "The period, from 1"}
      home_score: {type: integer, description: The home team's score in this period}
      away_score: {type: integer, description: The away team's score in this period}
  events:
    description: Incidents
    key: [event_id]
    fields:
      event_id: {description: "The provider's id of the incident, or one built from its details"}
      type: {description: What happened, mandatory: true}
      period: {type: integer, description: The period in which it happened}
      minute: {type: integer, description: The minute on the match clock}
      team_id: {description: The team}
      player_id: {description: The player's id}
      player_name: {description: The player}
      related_player_id: {description: "The id of a second player, such as the one who assisted"}
      related_player_name: {description: "A second player, such as the one who assisted"}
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
      name: {description: What is counted}
      value: {type: decimal, description: The figure; percentages run from 0 to 100}
  player_statistics:
    description: A figure for a player
    key: [team_id, player_id, name]
    fields:
      team_id: {description: The player's team}
      player_id: {description: The player}
      name: {description: What is counted}
      value: {type: decimal, description: The figure; percentages run from 0 to 100}
roles:
  record: two_sided
  people:
    lineups: [player]
    events: [player, related_player]
    player_statistics: [player]
  events: {}
guards:
  lifecycle:
    status: status
    before: [scheduled]
    during: [live, break, suspended]
    after: [finished, awarded]
    start: [kickoff_time, kickoff_date]
  scoring:
    score: {home: home_score, away: away_score}
    final: [finished]
    winner: winner
conciliation:
  groups:
    competition: [competition_id, competition_name]
    home_team: [home_team_id, home_team_name]
    away_team: [away_team_id, away_team_name]
    score: [home_score, away_score]
    clock: [period, minute]
    period_score: [periods.home_score, periods.away_score]
    event_time: [events.period, events.minute]
    event_player: [events.player_id, events.player_name]
    event_related_player: [events.related_player_id, events.related_player_name]
  follows:
    status: score
    winner: status
    clock: status
    kickoff_date: status
    kickoff_time: kickoff_date
  whole_lists:
    periods: []
    lineups: [team_id]
    player_statistics: [team_id, name]
notifications:
  status: status
  unplayed: [scheduled, postponed]
  in_play: [live, break]
  finished: [finished, awarded]
  start: [kickoff_time, kickoff_date]
  score: [home_score, away_score]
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
        competition: {dimension: competition, by: competition_id}
        venue: {dimension: venue, by: venue_name}
        home_team: {dimension: team, by: home_team_id}
        away_team: {dimension: team, by: away_team_id}
      fields: [match_id, season, stage, round, status, winner, attendance, home_score, away_score]
    event:
      collection: events
      time: [kickoff_time, kickoff_date]
      dimensions:
        date: kickoff_date
        competition: {dimension: competition, by: competition_id}
        team: {dimension: team, by: team_id}
        player: {dimension: player, by: player_id}
      fields: [match_id, type, period]
