description: A race or tournament with a field of competitors
key: [match_id]
fields:
  match_id: {description: The provider's id of the race or tournament}
  competition_id: {description: The provider's id of the series or tour}
  competition_name: {description: The name of the series or tour}
  season: {type: integer, description: The year in which the season starts}
  round: {description: Its number in the season}
  name: {description: The name of the race or tournament}
  session: {description: "Which part of a meeting it is, such as a heat or the final"}
  kickoff_date: {type: date, description: "The day of the start, in UTC where the time is known"}
  kickoff_time: {type: timestamp, description: The moment of the start; empty where only the day is known}
  local_date: {type: date, description: The day of the start where it takes place}
  status:
    description: Where it stands
    values: [scheduled, live, break, finished, postponed, suspended, abandoned, cancelled, awarded]
  venue_name: {description: The circuit or course}
collections:
  competitors:
    description: One who takes part, and how they stand
    key: [competitor_id]
    fields:
      competitor_id: {description: "The provider's id of the competitor, or the name where there is no id"}
      competitor_name: {description: The competitor's name}
      position: {type: integer, description: "The place, from 1; those who tie share one"}
      result: {description: "The result as the sport shows it, such as a time or a score"}
      status:
        description: Whether they are still in it, and if not, why
        values: [entered, active, finished, retired, cut, withdrawn, disqualified, not_started,
                 not_classified]
roles:
  record: field
  people:
    competitors: [competitor]
  linking: {hours: 2}
guards:
  lifecycle:
    status: status
    before: [scheduled]
    during: [live, break, suspended]
    after: [finished, awarded]
    start: [kickoff_time, kickoff_date]
conciliation:
  groups:
    competition: [competition_id, competition_name]
  follows:
    kickoff_date: status
    kickoff_time: kickoff_date
  whole_lists:
    competitors: []
notifications:
  status: status
  unplayed: [scheduled, postponed]
  in_play: [live, break]
  finished: [finished, awarded]
  start: [kickoff_time, kickoff_date]
  competition: competition_id
warehouse:
  dimensions:
    competitor:
      attributes: {name: overwrite}
      effective: kickoff_date
      sources:
        - {collection: competitors, id: competitor_id, attributes: {name: competitor_name}}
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
    result:
      collection: competitors
      time: [kickoff_time, kickoff_date]
      dimensions:
        date: kickoff_date
        competition: {dimension: competition, by: competition_id}
        venue: {dimension: venue, by: venue_name}
        competitor: {dimension: competitor, by: competitor_id}
      fields: [match_id, season, name, session, position, result, status]
