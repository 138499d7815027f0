# The same rows as handwritten.py. $status, $period, $event, $position and $statistic are its tables.
def text: if . == null then null else tostring end;
def figure: if type == "string" then rtrimstr("%") | tonumber else . end;
def utc:
  (.[19:22] | tonumber) as $hours | (.[19:20] + .[23:25] | tonumber) as $minutes
  | (.[:19] + "Z" | fromdate) - 3600 * $hours - 60 * $minutes | todate;

def match_row:
  .fixture.status as {short: $state, $elapsed}
  | ($state | IN("TBD", "NS", "PST", "CANC") | not) as $started
  | ($started and $state != "1H") as $past_half
  | (.league.round | split(" - ")) as $round
  | (.fixture.date | utc) as $kickoff
  | def side($side):
      .teams[$side] as $team
      | (first(.lineups[]? | select(.team.id == $team.id)) // null) as $lineup
      | {"\($side)_team_id": ($team.id | text), "\($side)_team_name": $team.name,
         "\($side)_score": (if $started then .goals[$side] else null end),
         "\($side)_score_halftime": (if $past_half then .score.halftime[$side] else null end),
         "\($side)_score_regular": (if $past_half then .score.fulltime[$side] else null end),
         "\($side)_score_shootout": .score.penalty[$side],
         "\($side)_formation": $lineup.formation, "\($side)_coach_name": $lineup.coach.name};
    {match_id: (.fixture.id | text), competition_id: (.league.id | text),
     competition_name: .league.name, season: .league.season, stage: $round[0], round: $round[-1],
     group_name: (if $round[0] | startswith("Group ") then $round[0] else null end),
     gender: (if (.teams.home.name | endswith(" W")) or (.league.name | contains("Women"))
              then "female" else null end),
     age_group: ((.league.name | match("U[12][0-9]").string) // null),
     kickoff_date: $kickoff[:10], kickoff_time: (if $state == "TBD" then null else $kickoff end),
     status: $status[$state],
     period: (if $state == "ET" and $elapsed > 105 then "second_half_extratime"
              else $period[$state] end),
     minute: (if $state | IN("1H", "2H", "ET", "LIVE") then $elapsed else null end),
     venue_name: .fixture.venue.name,
     referee_name: (.fixture.referee | if . then split(",")[0] else null end),
     winner: (if $state | IN("FT", "AET", "PEN", "AWD", "WO") | not then null
              elif .teams.home.winner then "home" elif .teams.away.winner then "away"
              elif .goals.home == .goals.away and $state != "PEN" then "draw" else null end)}
    + side("home") + side("away");

def event_rows($match_id):
  (.fixture.status.short | IN("2H", "FT")) as $no_extra_time
  | foreach .events[]? as $e ({};
      .key = ([$e.type, (if $e.type == "subst" then "Substitution" else $e.detail end), $e.team.id,
               $e.player.id // $e.player.name, $e.time.elapsed, $e.time.extra] | join(":"))
      | .seen[.key] += 1;
      "\(.key):\(.seen[.key])" as $event_id | $e
      | (if .type == "subst" then [.assist, .player] else [.player, .assist] end) as [$one, $other]
      | (if $no_extra_time and .time.elapsed > 90 then [90, .time.elapsed - 90]
         else [.time.elapsed, .time.extra] end) as [$minute, $extra]
      | {$match_id, $event_id, $minute, extra_minute: $extra, team_id: (.team.id | text),
         type: ($event[.detail] // if .type == "subst" then "substitution" else "var" end),
         period: (if $minute <= 45 then "first_half" elif $minute <= 90 then "second_half"
                  elif $minute <= 105 then "first_half_extratime" else "second_half_extratime" end),
         player_id: ($one.id // $one.name | text), player_name: $one.name,
         related_player_id: ($other.id // $other.name | text), related_player_name: $other.name,
         info: (if .type == "Var" then .detail else .comments end)});

def lineup_rows($match_id):
  .lineups[]? | (.team.id | text) as $team_id
  | ([.startXI, true], [.substitutes, false]) as [$entries, $is_starter] | $entries[].player
  | {$match_id, $team_id, player_id: (.id // .name | text), player_name: .name,
     jersey_number: .number, position: $position[.pos // ""], $is_starter};

def statistic_rows($match_id):
  .statistics[]? | (.team.id | text) as $team_id | .statistics[] | select(.value != null)
  | {$match_id, $team_id, name: ($statistic[.type] // .type), value: (.value | figure)};

def player_rows($match_id):
  .players[]? | (.team.id | text) as $team_id
  | .players[] | (.player | .id // .name | text) as $player_id
  | .statistics[0] | keys_unsorted[] as $group | .[$group]
  | if type == "object"
    then keys_unsorted[] as $name | .[$name] | values
      | select($name != "number" and $name != "position" and type != "boolean")
      | [$group + "." + $name, .]
    else values | [$group, .] end
  | {$match_id, $team_id, $player_id, name: ($statistic[.[0]] // .[0]), value: (.[1] | figure)};

.response
| {match: map(match_row),
   match_events: map(event_rows(.fixture.id | text)),
   match_lineups: map(lineup_rows(.fixture.id | text)),
   match_statistics: map(statistic_rows(.fixture.id | text)),
   match_player_statistics: map(player_rows(.fixture.id | text))}
