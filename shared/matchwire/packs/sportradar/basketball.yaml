provider: sportradar
feed_type: basketball
description: >-
  Sportradar's basketball API as JSON: daily and season schedules, also saved as a bare list of games, and a game's
  summary or box score. A schedule that has no points leaves the stored score alone.
zone: UTC

layouts:
  - &schedule
    name: schedule
    format: json
    lenient: true
    when: "!$.league.alias || match($.league.alias, 'W?NBA|NBDL|NCAA[MW]B?')"
    each: games[*]
    let: &let
      home: {first: [home, summary.home]}
      away: {first: [away, summary.away]}
      venue: {first: [venue, summary.venue]}
      season: {first: [$.season, summary.season, {when: $.year, from: $}]}
      zone: {first: [time_zones.venue, $venue.time_zone]}
      home_points: {first: [home_points, scoring.home_points, $home.points]}
      away_points: {first: [away_points, scoring.away_points, $away.points]}
    fields: &game
      match_id: id
      competition_id: {from: $.league.id, stays_unless: $.league}
      competition_name: {from: $.league.name, stays_unless: $.league}
      season: {from: $season.year, stays_unless: $season}
      stage: {from: $season.type, steps: [lookup: stage], stays_unless: $season}
      kickoff_date: scheduled
      kickoff_time: {when: "@.status != 'time-tbd'", from: scheduled}
      local_date: {from: scheduled, steps: [local_date: {zone: America/New_York, zone_from: $zone}]}
      status:
        first:
          - {when: "@.status == 'delayed' && !($home_points > 0 || $away_points > 0)", value: scheduled}
          - {from: status, steps: [lookup: status]}
      venue_name: {from: $venue.name, stays_unless: $venue}
      attendance: {from: attendance, stays_unless: "@.attendance"}
      winner:
        stays_unless: &has_points "$home_points || match($record.status, 'scheduled|postponed|cancelled')"
        when: "$record.status == 'finished'"
        first:
          - {when: "$record.home_score > $record.away_score", value: home}
          - {when: "$record.home_score < $record.away_score", value: away}
          - {when: "$record.home_score >= 0", value: draw}
      home_team_id: {when: "$record.home_team_name != null", from: $home.id}
      home_team_name: {when: "$home.name != 'TBD'", join: [$home.market, $home.name]}
      home_score:
        stays_unless: *has_points
        when: &started "!match($record.status, 'scheduled|postponed|cancelled')"
        from: $home_points
      away_team_id: {when: "$record.away_team_name != null", from: $away.id}
      away_team_name: {when: "$away.name != 'TBD'", join: [$away.market, $away.name]}
      away_score: {stays_unless: *has_points, when: *started, from: $away_points}

  - <<: *schedule
    name: games
    when: "$[0].scheduled"
    each: $[*]

  - name: summary
    format: json
    lenient: true
    when: "$.scheduled && ($.home || $.summary.home)"
    let: *let
    fields:
      <<: *game
      period: {when: "match($record.status, 'live|break|suspended')", first: [quarter, period, half]}
      seconds_left: {when: "$record.status == 'live'", from: clock, steps: [seconds]}
    collections:
      periods:
        each: $home.scoring[*]
        fields:
          number: sequence
          home_score: points
          away_score: $away.scoring[?@.sequence == $item.sequence].points
      lineups:
        each: ["$home.players[*]", "$away.players[*]"]
        fields:
          team_id: ^.id
          player_id: id
          player_name: full_name
          jersey_number: jersey_number
          position: primary_position
          is_starter: {from: starter, steps: [default: false]}
      statistics:
        each: ["$home.statistics.*", "$away.statistics.*"]
        where: "~ != 'minutes'"
        fields:
          team_id: ^^.id
          name: {from: "~", steps: [lookup: statistic]}
          value: "@"
      player_statistics:
        each: ["$home.players[*].statistics.*", "$away.players[*].statistics.*"]
        where: ^^.played == true
        fields:
          team_id: ^^^.id
          player_id: ^^.id
          name: {from: "~", steps: [lookup: statistic]}
          value: {first: [{when: "~ == 'minutes'", from: "@", steps: [seconds]}, "@"]}

lookups:
  stage:
    values: {PRE: preseason, REG: regular_season, PST: postseason, IST: regular_season, CC: regular_season, PIT: play_in, CT: postseason}
  status:
    values:
      scheduled: scheduled
      created: scheduled
      time-tbd: scheduled
      flex-schedule: scheduled
      if-necessary: scheduled
      inprogress: live
      halftime: break
      complete: finished
      closed: finished
      delayed: suspended
      suspended: suspended
      postponed: postponed
      cancelled: cancelled
      unnecessary: cancelled
  statistic:
    on_miss: drop
    values:
      minutes: seconds_played
      points: points
      rebounds: rebounds
      offensive_rebounds: offensive_rebounds
      defensive_rebounds: defensive_rebounds
      assists: assists
      steals: steals
      blocks: blocks
      turnovers: turnovers
      personal_fouls: fouls
      pls_min: plus_minus
      field_goals_made: field_goals_made
      field_goals_att: field_goals_attempted
      three_points_made: three_pointers_made
      three_points_att: three_pointers_attempted
      free_throws_made: free_throws_made
      free_throws_att: free_throws_attempted
