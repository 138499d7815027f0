# How each standard field is recognised, by the role of its feed type and its collection.
# A home_ or away_ field stands here without its side.
#   kind:  what its values look like, which also decides the steps
#   names: sets of meanings from vocabulary.yaml, and how strongly each set points to the field
#   allow: meanings that may stand beside them; any other counts against
#   `outer` marks a value from outside the item, and `side` a home or away one.
two_sided: &match
  match_id:
    kind: key
    names: {match id: 1.05, event id: 1, id: 1, match code: 0.8, code: 0.65, match number: 0.6,
            number: 0.55, match: 0.7}
  competition_id: &competition_id
    kind: id
    names: {competition id: 1, competition code: 0.75, category id outer: 0.75, competition unique id: 1.1}
    allow: outer
  competition_name: &competition_name
    kind: title
    names: {competition name: 1, competition: 0.95, name outer: 0.7, sport name: 0.55, category name outer: 0.75,
            competition stage name: 0.8, competition unique name: 0.9}
    allow: outer full detail
  season: &season
    kind: year
    names: {season: 1, season year: 1.05, season start date: 0.95, year: 0.75, competition name: 0.62,
            name outer: 0.6, season id: 0.8}
    allow: outer name competition full start id
    shares: true
  stage: {kind: title, names: {stage: 1, stage name: 1.05, round type: 0.55}, allow: outer competition detail}
  group_name: {kind: group, names: {group: 0.95, group name: 1}, allow: outer side team detail}
  round:
    kind: round
    names: {round: 1, round number: 1.05, group name: 0.35}
    allow: outer name competition value order
  gender: {kind: code, names: {gender: 1}, allow: outer side team competition}
  age_group: {kind: title, names: {age: 0.9}, allow: outer competition}
  kickoff_date:
    kind: day
    names: {start: 1, date: 0.95, time: 0.85, "": 0.6}
    allow: date time utc formatted outer
    shares: true
  kickoff_time:
    kind: moment
    names: {start: 1, date: 0.95, time: 0.9, "": 0.6}
    allow: date time utc formatted outer
  status:
    kind: code
    names: {status: 0.9, period: 0.5, "": 0.45}
    allow: type name short full detail code time stage
  period: {kind: code, names: {period: 0.8}, allow: status current name, shares: true}
  minute: {kind: minute, names: {minute: 0.95}, allow: status time current full}
  venue_name:
    kind: name
    names: {venue: 0.95, venue name: 1, location name: 0.7, location: 0.6}
    allow: full location value detail
  referee_name:
    kind: name
    names: {referee: 0.95, referee name: 1, official name: 0.8}
    allow: full official value player detail
  attendance: {kind: crowd, names: {attendance: 1}, allow: value name number total venue}
  winner:
    kind: code
    names: {winner: 0.9, score: 0.6, outcome: 0.7}
    allow: score fulltime final code status
  team_id: {kind: id, names: {team id: 1, id: 0.95, team: 0.7, team code: 0.6, "": 0.5}, allow: time}
  team_name:
    kind: team
    names: {team name: 1, name: 0.97, team: 0.95, "": 0.9, short name: 0.65, country: 0.55}
    allow: full team detail time  # Portuguese for team
  score:
    kind: score
    names: {score: 0.95, goal: 0.95, current score: 1.05, final: 0.95, fulltime: 0.9, points: 0.8,
            regular: 0.65, "": 0.6}
    allow: score goal points team total value current final fulltime full status number
  score_halftime:
    kind: score
    names: {halftime: 1, period 1: 0.95, score: 0.5, goal: 0.5, points: 0.5, "": 0.5}
    allow: score goal points team value period first 1
  score_regular:
    kind: score
    names: {regular: 1, fulltime: 0.8}
    allow: score goal points team value period time
  score_shootout:
    kind: kicks
    names: {shootout: 1, penalty score: 0.95, penalty: 0.8}
    allow: score goal points team value penalty period
  score_extratime: {kind: kicks, names: {extratime: 1}, allow: score goal points team value period}
  formation: {kind: formation, names: {formation: 1, "": 0.6}, allow: team lineup statistic value name}
  coach_name:
    kind: name
    names: {coach name: 1, coach: 0.95, team official name: 0.75}
    allow: team lineup full official player detail
two_sided.periods:
  number: {kind: ordinal, names: {number: 1, period: 1, order: 0.7}, allow: period number}
  score: {kind: score, names: {score: 1, points: 1, goal: 1, "": 0.7}, allow: score points goal team value period}
two_sided.events:
  event_id: {kind: key, names: {event id: 1.05, id: 0.95}, allow: goal card substitution}
  type: {kind: incident, names: {type: 1, event: 0.9, card: 0.9, code: 0.8, detail: 0.7, "": 0.5},
         allow: name detail code goal card type}
  period: {kind: code, names: {period: 0.9, halftime: 0.7}, allow: name number id, shares: true}
  minute: {kind: minute, names: {minute: 1, time: 0.9, "": 0.55}, allow: time goal full value}
  extra_minute: {kind: added, names: {added: 1, extratime: 0.8}, allow: time minute goal}
  team_id: &team
    kind: team_reference
    names: {team: 0.9, "": 0.65}
    allow: id name outer side role location lineup statistic player detail number type home away
  player_id:
    kind: id
    names: {player id: 1, scorer id: 1, in id: 1, substitution in: 0.85, player: 0.7, in: 0.7}
    allow: player goal substitution home away
    fills: true
  player_name:
    kind: name
    names: {player name: 1, scorer name: 1, player: 0.95, scorer: 0.95, in: 0.95, name: 0.75}
    allow: player name full goal substitution home away
    fills: true
  related_player_id:
    kind: id
    names: {assist id: 1, related id: 1, out id: 1, substitution out: 0.85, player id 2: 0.8,
            out: 0.7, assist: 0.75}
    allow: player substitution 1
    fills: true
  related_player_name:
    kind: name
    names: {assist: 1, related: 1, out: 0.95, player name 2: 0.8}
    allow: player name full substitution 1
    fills: true
  info: {kind: text, names: {comment: 0.8, detail: 0.6}, allow: goal type, shares: true}
two_sided.lineups:
  team_id: *team
  player_id: {kind: id, names: {player id: 1, id: 0.85, player: 0.7}}
  player_name: {kind: name, names: {player name: 1, name: 0.95, player: 0.9}, allow: full team}
  jersey_number: {kind: jersey, names: {jersey: 1, number: 0.9}, allow: number player}
  position: {kind: code, names: {position: 0.9, role: 0.7, type: 0.5}, allow: player name short code substitution,
             fills: true}
  is_starter: {kind: starter, names: {starter: 1, start: 1, bench: 1, status: 0.6, type: 0.6, role: 0.6,
               "": 0.5}, allow: id}
two_sided.statistics: &figures
  team_id: *team
  name:
    kind: statistic
    names: {name: 0.9, type: 0.9, code: 0.8, type id: 0.6, statistic: 0.8, detail: 0.6}
    allow: statistic type full
  value: {kind: decimal, names: {value: 1, total: 0.8, "": 0.7}, allow: statistic full}
two_sided.player_statistics:
  <<: *figures
  player_id: {kind: id, names: {player id: 1, player: 0.75, id outer: 0.7, player name: 0.6},
              allow: outer lineup starter bench team}
field:
  <<: *match
  name: {kind: title, names: {name: 1, match name: 1.05, event name: 1.05}, allow: full}
field.competitors:
  competitor_id: {kind: id, names: {player id: 1, team id: 0.8, id: 0.85}}
  competitor_name: {kind: name, names: {player name: 1, player: 0.9, name: 0.9, team name: 0.7}, allow: full}
  position: {kind: ordinal, names: {position: 1, rank: 1, order: 0.7}, allow: status final id}
standings:
  competition_id: {<<: *competition_id, names: {competition id: 1, competition code: 0.75, id: 0.7}}
  season: *season
  name: {<<: *competition_name, names: {competition name: 1, competition: 0.95, name: 0.8}}
  country: {kind: name, names: {country: 0.95, country name: 1, category name: 0.7}, allow: competition outer}
standings.standings:
  group_name: {kind: group, names: {group: 1, name outer: 0.4}, allow: outer name standings}
  team_id: {kind: id, names: {team id: 1, id: 0.8}}
  team_name: {kind: name, names: {team name: 1, team: 0.95, name: 0.9, "": 0.6}, allow: full}
  position: {kind: count, names: {position: 1, rank: 1, location: 0.8, number: 0.6}, allow: &all total competition statistic value team}
  played: {kind: count, names: {played: 1, match: 0.9}, allow: *all}
  won: {kind: count, names: {won: 1}, allow: *all}
  drawn: {kind: count, names: {drawn: 1}, allow: *all}
  lost: {kind: count, names: {lost: 1}, allow: *all}
  goals_for: {kind: count, names: {goal for: 1, score for: 1, for: 0.9, goal: 0.8}, allow: *all}
  goals_against: {kind: count, names: {against: 1, goal against: 1, score against: 1, goal own: 0.8}, allow: *all}
  points: {kind: count, names: {points: 1}, allow: *all}
odds:
  <<: *match
  competition_name: {<<: *competition_name, names: {competition name: 1, competition: 0.95, sport: 0.7}}
  sport: {kind: code, names: {sport: 1}, allow: code name outer, shares: true}
odds.prices:
  bookmaker:
    kind: text
    names: {bookmaker code: 1, bookmaker: 0.95, bookmaker name: 0.95, bookmaker id: 0.75}
    allow: outer price
  market:
    kind: open_code
    names: {market: 0.9, market id: 0.7, type: 0.55, name outer: 0.45}
    allow: outer price name code detail type
  line: {kind: line, names: {line: 1, points: 0.85, total: 0.8}, allow: outer market value outcome, fills: true}
  outcome: {kind: outcome, names: {outcome: 1, name: 0.85, value: 0.6, type: 0.6, id: 0.6},
            allow: name type}
  price: {kind: price, names: {price: 1, value: 0.8, "": 0.55}, allow: value current}
  is_suspended: {kind: boolean, names: {suspended: 1}, allow: outer market}
