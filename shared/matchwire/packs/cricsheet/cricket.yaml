provider: cricsheet
feed_type: cricket
description: >-
  Cricsheet's JSON of one match, ball by ball. The match's id is the number that ends the file's name; without
  one it is made of the day and the teams. The first listed team is home, and totals are sums of the deliveries.
zone: UTC

layouts:
  - name: match
    format: json
    lenient: true
    when: $.info.teams && $.info.dates
    let:
      home: info.teams[0]
      away: info.teams[1]
      outcome: info.outcome
      victor: {first: [$outcome.winner, $outcome.eliminator, $outcome.bowl_out]}
      people: info.registry.people
      home_innings: "innings[?@.team == $home && @.super_over != true]"
      away_innings: "innings[?@.team == $away && @.super_over != true]"
    fields:
      match_id:
        first:
          - when: "match($meta.filename, '(.*[^0-9])?[0-9]{5,}[.]json([.]gz)?')"
            from: $meta.filename
            steps: [extract: '((?:wi_)?[0-9]+)\.json']
          - key: ["info.dates[0]", $home, $away, info.gender]
      competition_id: info.event.name
      competition_name: info.event.name
      season: {from: info.season, steps: [extract: '^[0-9]{4}']}
      stage: info.event.stage
      round: info.event.match_number
      gender: info.gender
      format: {from: info.match_type, steps: [lookup: format]}
      kickoff_date: info.dates[0]
      local_date: info.dates[0]
      status:
        first:
          - {when: "$outcome.result == 'no result'", value: abandoned}
          - {when: "$outcome.method == 'Awarded'", value: awarded}
          - value: finished
      venue_name: info.venue
      winner:
        first:
          - {when: "$victor == $home", value: home}
          - {when: "$victor == $away", value: away}
          - {when: "match($outcome.result, 'tie|draw')", value: draw}
      result:
        first:
          - when: $outcome.winner
            join:
              - $outcome.winner
              - value: won
              - {when: $outcome.by, value: by}
              - {when: $outcome.by.innings, value: an innings and}
              - {when: $outcome.by.runs, join: [$outcome.by.runs, value: runs]}
              - {when: $outcome.by.wickets, join: [$outcome.by.wickets, value: wickets]}
          - $outcome.result
      decided_by:
        first:
          - {when: $outcome.eliminator, value: super_over}
          - {when: $outcome.bowl_out, value: bowl_out}
          - {from: $outcome.method, steps: [lookup: method]}
      home_team_id: $home
      home_team_name: $home
      home_score:
        when: "$home_innings || $record.status == 'finished'"
        sum:
          - {sum: ["$home_innings.overs[*].deliveries[*].runs.total"], steps: [default: 0]}
          - {sum: ["$home_innings.penalty_runs.*"], steps: [default: 0]}
      away_team_id: $away
      away_team_name: $away
      away_score:
        when: "$away_innings || $record.status == 'finished'"
        sum:
          - {sum: ["$away_innings.overs[*].deliveries[*].runs.total"], steps: [default: 0]}
          - {sum: ["$away_innings.penalty_runs.*"], steps: [default: 0]}
    collections:
      periods:
        each: innings[*]
        let:
          runs:
            sum:
              - {sum: ["overs[*].deliveries[*].runs.total"], steps: [default: 0]}
              - {sum: [penalty_runs.*], steps: [default: 0]}
        fields:
          number: {sum: ["~", value: 1]}
          home_score: {when: "@.team == $home", from: $runs}
          away_score: {when: "@.team == $away", from: $runs}
          wickets: {count: "overs[*].deliveries[*].wickets[?!match(@.kind, 'retired (hurt|not out)')]"}
          is_super_over: {from: super_over, steps: [default: false]}
      events:
        each: innings[*].overs[*].deliveries[*]
        fields:
          event_id: {key: [$record.period, $record.over, $record.delivery]}
          type:
            first:
              - {when: "@.wickets[?!match(@.kind, 'retired (hurt|not out)')]", value: wicket}
              - {when: "@.extras.wides", value: wide}
              - {when: "@.extras.noballs", value: no_ball}
              - {when: "@.extras.byes", value: bye}
              - {when: "@.extras.legbyes", value: leg_bye}
              - {when: "@.runs.batter == 6 && @.runs.non_boundary != true", value: six}
              - {when: "@.runs.batter == 4 && @.runs.non_boundary != true", value: four}
              - {when: "@.runs.total > 0", value: runs}
              - value: dot
          period: {sum: [^^~, value: 1]}
          over: ^.over
          delivery: {sum: ["~", value: 1]}
          team_id: ^^.team
          player_id: {first: ["$people[?~ == $item.batter]", batter]}
          player_name: batter
          related_player_id: {first: ["$people[?~ == $item.bowler]", bowler]}
          related_player_name: bowler
          runs: runs.total
          info: {join: ["wickets[0].player_out", "wickets[0].kind"], with: ", "}
      lineups:
        each: info.players.*[*]
        fields:
          team_id: {first: [{when: "^[?~ == $home][?@ == $item]", from: $home}, $away]}
          player_id: {first: ["$people[?~ == $item]", "@"]}
          player_name: "@"

lookups:
  format:
    on_miss: keep
    values: {IT20: T20}
  method:
    values: {D/L: rain_rule, DLS: rain_rule, VJD: rain_rule, Awarded: award, 1st innings score: null,
             Lost fewer wickets: null}
