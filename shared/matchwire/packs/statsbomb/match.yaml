provider: statsbomb
feed_type: match
description: StatsBomb's list of a season's matches
zone: UTC+2

layouts:
  - name: matches
    format: json
    lenient: true
    when: "$[0].match_id || length($) == 0"
    each: "[*]"
    let:
      zone: {key: [competition.competition_id, season.season_id], steps: [lookup: zone]}
    fields:
      match_id: match_id
      competition_id: competition.competition_id
      competition_name: competition.competition_name
      season: {from: season.season_name, steps: [extract: '\d{4}']}
      stage: competition_stage.name
      group_name:
        when: "@.competition_stage.name == 'Group Stage'"
        from: home_team.home_team_group
        steps: [replace: {pattern: '^\w$', with: 'Group \0'}]
      round: match_week
      gender: home_team.home_team_gender
      kickoff_date: {first: [$record.kickoff_time, match_date]}
      kickoff_time:
        when: "$zone != null && search(@.kick_off, ':')"
        join: [match_date, kick_off]
        steps: [date: {zone_from: $zone}]
      status:
        note: match_status tells how far the data is collected, not how the match stands.
        first:
          - {when: "@.home_score && @.home_score != null && match(@.match_status, 'collecting|processing')", value: finished}
          - {from: match_status, steps: [lookup: status]}
      venue_name: {first: [stadium.name, stadium_name], steps: [trim]}
      referee_name: {first: [referee.name, referee_name], steps: [trim, null_if: None]}
      attendance: attendance
      winner:
        note: The file tells nothing of shoot-outs, so a level knockout match has no known winner.
        when: "$record.status == 'finished'"
        first:
          - {when: "$record.home_score > $record.away_score", value: home}
          - {when: "$record.home_score < $record.away_score", value: away}
          - {when: &no_knockout "match(@.competition_stage.name, 'Regular Season|.*Group.*')", value: draw}
      home_team_id: home_team.home_team_id
      home_team_name: home_team.home_team_name
      home_score: {when: &played "$record.status == 'finished'", from: home_score}
      home_score_regular: {when: *no_knockout, from: $record.home_score}
      home_coach_name: {join: ["home_team.managers[*].name"], with: ", "}
      away_team_id: away_team.away_team_id
      away_team_name: away_team.away_team_name
      away_score: {when: *played, from: away_score}
      away_score_regular: {when: *no_knockout, from: $record.away_score}
      away_coach_name: {join: ["away_team.managers[*].name"], with: ", "}

lookups:
  status:
    values:
      available: finished
      scheduled: scheduled
      collecting: live
      processing: finished
      postponed: postponed
      cancelled: cancelled
      deleted: cancelled
  zone:
    description: >-
      By competition id and season id. Kick-offs are neither local nor UTC, and their zone differs from
      season to season. A season that is not listed gets a date and no time.
    on_miss: default
    values:
      "43:3": UTC+2  # World Cup 2018
      "43:106": UTC+2  # World Cup 2022
      "55:43": UTC+2  # Euro 2020
      "55:282": UTC+3  # Euro 2024
      "11:2": Europe/Paris  # La Liga 2016/17
      "37:42": Europe/Paris  # Women's Super League 2019/20
