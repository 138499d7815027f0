provider: espn
feed_type: tennis
description: >-
  ESPN's tennis scoreboard, whose uid starts with s:850. Its events are tournaments, with their matches under
  each draw. The side that ESPN calls home is home.
zone: UTC

layouts:
  - name: scoreboard
    format: json
    lenient: true
    when: >-
      !($.events[0].uid && !match($.events[0].uid, 's:850~.*'))
      && !($.leagues[0].uid && !match($.leagues[0].uid, 's:850~.*'))
    each: events[*].groupings[*].competitions[*]
    let:
      state: status
      home: "competitors[?lookup(@.homeAway, 'side') == 'home']"
      away: "competitors[?lookup(@.homeAway, 'side') == 'away']"
      home_name: {first: [$home.athlete.displayName, $home.roster.displayName]}
      away_name: {first: [$away.athlete.displayName, $away.roster.displayName]}
      placeholder: {value: '(TB[AD]|Bye|Qualifier)( / .*)?'}
    fields:
      match_id: id
      competition_id: {from: ^^.id, steps: [extract: '^[^-]+']}
      competition_name: ^^.name
      season: ^^.season.year
      stage: {first: [^.grouping.displayName, type.text]}
      round: round.displayName
      gender: {from: ^.grouping.slug, steps: [extract: '^[^-]*', lookup: gender]}
      kickoff_date: date
      kickoff_time: {when: "@.timeValid != false", from: date}
      status:
        first:
          - {when: "$state.type.state == 'pre' && search($state.type.name, 'DELAY')", value: scheduled}
          - {from: $state.type.name, steps: [lookup: status]}
      period: {when: "match($record.status, 'live|break|suspended') && $state.period > 0", from: $state.period}
      venue_name: {first: [venue.court, venue.fullName]}
      winner:
        when: "match($record.status, 'finished|awarded')"
        first: [{when: "$home.winner == true", value: home}, {when: "$away.winner == true", value: away}]
      ended_by: {from: $state.type.name, steps: [lookup: ending]}
      home_team_id: {when: "$record.home_team_name != null", from: $home.id}
      home_team_name: {when: "!match($home_name, $placeholder)", from: $home_name}
      home_score:
        when: &started "!match($record.status, 'scheduled|postponed|cancelled') && $record.ended_by != 'walkover'"
        count: $home.linescores[?@.winner == true]
      away_team_id: {when: "$record.away_team_name != null", from: $away.id}
      away_team_name: {when: "!match($away_name, $placeholder)", from: $away_name}
      away_score: {when: *started, count: "$away.linescores[?@.winner == true]"}
    collections:
      periods:
        each: $home.linescores[*]
        let:
          place: "~"
          other: $away.linescores[?~ == $place]
        fields:
          number: {sum: [$place, value: 1]}
          home_score: value
          away_score: $other.value
          home_tiebreak: tiebreak
          away_tiebreak: $other.tiebreak
      lineups:
        each: competitors[*].roster.athletes[*]
        container: competitors
        where: "@.guid && !match(@.displayName, $placeholder)"
        fields: {team_id: ^^.id, player_id: guid, player_name: displayName}

lookups:
  side:
    values: {home: home, away: away}
  gender:
    on_miss: default
    values: {mens: male, boys: male, womens: female, girls: female, mixed: mixed}
  ending:
    on_miss: default
    values: {STATUS_RETIRED: retirement, STATUS_WALKOVER: walkover, STATUS_DEFAULT: default}
  status:
    values:
      STATUS_SCHEDULED: scheduled
      STATUS_TBD: scheduled
      STATUS_PRE_GAME: scheduled
      STATUS_IN_PROGRESS: live
      STATUS_END_PERIOD: break
      STATUS_RETIRED: finished
      STATUS_DEFAULT: finished
      STATUS_WALKOVER: awarded
      STATUS_BYE: cancelled
      STATUS_FINAL: finished
      STATUS_POSTPONED: postponed
      STATUS_DELAYED: suspended
      STATUS_RAIN_DELAY: suspended
      STATUS_SUSPENDED: suspended
      STATUS_ABANDONED: abandoned
      STATUS_CANCELED: cancelled
