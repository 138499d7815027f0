name: golf
extends: field
description: A stroke-play tournament with its leaderboard
fields:
  session: null
  status: {}
  period: {type: integer, description: The round being played}
collections:
  competitors:
    description: A player, and how they stand
    fields:
      position: {description: "The place, from 1; those who tie share one, and those who are out have none"}
      is_tied: {type: boolean, description: Whether others have the same place}
      result: {description: "The score to par as it is shown, such as -5 or E"}
      to_par: {type: integer, description: The strokes above par; the lowest wins}
      strokes: {type: integer, description: All strokes so far}
  rounds:
    description: A player's round that has begun
    key: [competitor_id, number]
    fields:
      competitor_id: {description: The player}
      number: {type: integer, description: "The round, from 1"}
      strokes: {type: integer, description: The strokes of this round}
      to_par: {type: integer, description: The strokes above par in this round}
roles:
  people:
    competitors: [competitor]
    rounds: [competitor]
  linking: {hours: 24}
  vocabulary:
    common: [open, championship, classic, invitational, masters, golf, club, country, course, tpc,
             presented, by]
conciliation:
  follows:
    period: status
  whole_lists:
    rounds: []
warehouse:
  dimensions:
    golf_competitor:
      attributes: {name: overwrite}
      effective: kickoff_date
      sources:
        - {collection: competitors, id: competitor_id, attributes: {name: competitor_name}}
    golf_competition:
      attributes: {name: overwrite}
      effective: kickoff_date
      sources:
        - {id: competition_id, attributes: {name: competition_name}}
  facts:
    golf_result:
      collection: competitors
      time: kickoff_date
      dimensions:
        date: kickoff_date
        competition: {dimension: golf_competition, by: competition_id}
        competitor: {dimension: golf_competitor, by: competitor_id}
      fields: [match_id, season, name, position, to_par, strokes, status]
