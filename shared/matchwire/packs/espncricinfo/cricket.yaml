provider: espncricinfo
feed_type: cricket
description: >-
  ESPNcricinfo's match object, alone, under `match`, or in a list of `matches`. Ids are the objectId, which its
  addresses and Cricsheet use too. Where no team is at home, the first listed is. A score is text, as 250 & 176/6d.
zone: UTC

layouts:
  - &match
    name: match
    format: json
    lenient: true
    when: $.objectId && $.teams
    let:
      home: {first: ["teams[?@.isHome == true]", "teams[0]"]}
      away: "teams[?@.team.id != $home.team.id]"
      victor: {first: [tiebreakerTeamId, winnerTeamId]}
      words: {from: status, steps: [lower]}
    fields:
      match_id: objectId
      competition_id: series.objectId
      competition_name: {first: [series.longName, series.name]}
      season: {from: season, steps: [extract: '^[0-9]{4}']}
      round: title
      gender: {first: [{when: "search($home.team.longName, 'Women')", value: female}]}
      format: {from: format, steps: [lookup: format]}
      kickoff_date: {first: [$record.kickoff_time, startDate]}
      kickoff_time: {when: "@.timePublished != false", from: startTime}
      local_date: startDate
      status:
        first:
          - {when: "@.isCancelled == true || $words == 'cancelled'", value: cancelled}
          - {when: "$words == 'postponed'", value: postponed}
          - {when: "match($words, 'abandoned|no result')", value: abandoned}
          - {when: "match($words, 'walkover|forfeit|conceded|awarded')", value: awarded}
          - {when: "@.state == 'LIVE' && match($words, 'stumps|lunch|tea|dinner|drinks|.*break|.*timeout')", value: break}
          - {when: "@.state == 'LIVE' && search($words, 'delay|rain|light|wet')", value: suspended}
          - {from: state, steps: [lookup: state]}
      period: {when: "match($record.status, 'live|break|suspended')", from: liveInning}
      venue_name: ground.name
      winner:
        when: "match($record.status, 'finished|awarded')"
        first:
          - {when: "$victor == $home.team.id", value: home}
          - {when: "$victor == $away.team.id", value: away}
          - {when: "$record.status == 'finished'", value: draw}
      result: {when: "match($record.status, 'finished|awarded|abandoned')", from: statusText}
      decided_by:
        when: "$record.status == 'finished'"
        first:
          - {when: "@.isSuperOver == true", value: super_over}
          - {when: "search(@.statusText, 'DLS|D/L|VJD')", value: rain_rule}
      home_team_id: {when: "$record.home_team_name != null", from: $home.team.objectId}
      home_team_name: {when: "!match($home.team.longName, 'TB[ACD]')", from: $home.team.longName}
      home_score:
        when: &started "match($record.status, 'live|break|suspended|finished') || @.teams[?@.score != null]"
        sum:
          - {from: $home.score, steps: &first [split: "&", take: 0, extract: '^[0-9]+', default: 0]}
          - {from: $home.score, steps: &second [split: "&", take: 1, extract: '^[0-9]+', default: 0]}
      away_team_id: {when: "$record.away_team_name != null", from: $away.team.objectId}
      away_team_name: {when: "!match($away.team.longName, 'TB[ACD]')", from: $away.team.longName}
      away_score: {when: *started, sum: [{from: $away.score, steps: *first}, {from: $away.score, steps: *second}]}
    collections:
      periods:
        each: teams[*].inningNumbers[*]
        let:
          shown:
            first:
              - {when: "~ == 0", from: ^.score, steps: [split: "&", take: 0]}
              - {when: "~ == 1", from: ^.score, steps: [split: "&", take: 1]}
          runs: {from: $shown, steps: [extract: '^[0-9]+']}
        where: "$runs >= 0"
        order_by: "@"
        fields:
          number: "@"
          home_score: {when: "^.team.id == $home.team.id", from: $runs}
          away_score: {when: "^.team.id != $home.team.id", from: $runs}
          wickets: {first: [{when: "search($shown, '/')", from: $shown, steps: [extract: '/([0-9]+)']}, value: 10]}
          is_super_over: {value: false}

  - <<: *match
    name: page
    when: $.match.teams
    each: match

  - <<: *match
    name: matches
    when: $.matches || $.content.matches
    each: ["matches[*]", "content.matches[*]"]

lookups:
  state:
    values: {PRE: scheduled, LIVE: live, POST: finished}
  format:
    on_miss: keep
    values: {TEST: Test}
