name: competition
description: One season of a league or cup, with its table
key: [competition_id, season]
fields:
  competition_id: {description: The provider's id of the league or cup}
  season: {type: integer, description: The year in which the season starts}
  name: {description: The name of the league or cup}
  country: {description: The country or region where it is played}
collections:
  standings:
    description: A team's place in the table
    key: [group_name, team_id]
    fields:
      group_name: {description: The group; empty in a league, default: ""}
      team_id: {description: "The provider's id of the team, or its name where there is no id"}
      team_name: {description: The team's name}
      position: {type: integer, description: "The place in the table, from 1"}
      played: {type: integer, description: Matches played}
      won: {type: integer, description: Matches won}
      drawn: {type: integer, description: Matches drawn}
      lost: {type: integer, description: Matches lost}
      goals_for: {type: integer, description: Goals scored}
      goals_against: {type: integer, description: Goals conceded}
      points: {type: integer, description: Points}
roles: {record: standings, matches: match}
conciliation:
  groups:
    record: [standings.position, standings.played, standings.won, standings.drawn, standings.lost,
             standings.goals_for, standings.goals_against, standings.points]
  whole_lists:
    standings: []
