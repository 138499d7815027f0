provider: espn
feed_type: ice_hockey
description: >-
  ESPN's ice hockey scoreboard, and the summary of one game. The uid of this sport starts with s:70. Team ids
  repeat between leagues, so a team's id here is its league's and its own, as in 46:28.
zone: UTC

layouts:
  - name: scoreboard
    format: json
    lenient: true
    when: >-
      !$.team && !($.events[0].uid && !match($.events[0].uid, 's:70~.*'))
      && !($.leagues[0].uid && !match($.leagues[0].uid, 's:70~.*'))
    each: events[*]
    let: &let
      match: competitions[0]
      date: {first: [date, $match.date]}
      state: {first: [$match.status, status]}
      league:
        first:
          - {when: "search(@.uid, '~l:')", from: uid, steps: [extract: '~l:(\d+)']}
          - league.id
          - $.leagues[0].id
      home: "$match.competitors[?lookup(@.homeAway, 'side') == 'home']"
      away: "$match.competitors[?lookup(@.homeAway, 'side') == 'away']"
      placeholder: {value: 'TB[AD]( .*)?|.*(Winner|Loser)( .*)?|.*[a-z]/[A-Z].*'}
    fields:
      <<: &match
        match_id: id
        competition_id: $league
        season:
          note: ESPN counts a season by the year in which it ends.
          sum: [season.year, value: -1]
        stage: {from: season.type, steps: [lookup: stage]}
        kickoff_date: $date
        kickoff_time: {when: "$match.timeValid != false && @.timeValid != false", from: $date}
        local_date:
          note: ESPN names no venue's zone, and counts its days in Eastern time.
          from: $date
          steps: [local_date: {zone: America/New_York}]
        status:
          first:
            - {when: "$state.type.state == 'pre' && search($state.type.name, 'DELAY')", value: scheduled}
            - {from: $state.type.name, steps: [lookup: status]}
        period: {when: "match($record.status, 'live|break|suspended') && $state.period > 0", from: $state.period}
        seconds_left: {when: "$record.status == 'live'", from: $state.displayClock, steps: [null_if: "-", seconds]}
        decided_in:
          when: "$record.status == 'finished'"
          first:
            - {when: "search($state.type.detail, '/SO')", value: shootout}
            - {when: "search($state.type.detail, '/[0-9]*OT')", value: overtime}
            - value: regulation
        winner:
          when: "match($record.status, 'finished|awarded')"
          first:
            - {when: "$home.winner == true", value: home}
            - {when: "$away.winner == true", value: away}
            - {when: "$record.home_score > $record.away_score", value: home}
            - {when: "$record.home_score < $record.away_score", value: away}
            - {when: "$record.status == 'finished' && $record.home_score >= 0", value: draw}
        home_team_id: {when: "$record.home_team_name != null", key: [$league, $home.team.id]}
        home_team_name: {when: "!match($home.team.displayName, $placeholder)", from: $home.team.displayName}
        home_score:
          note: A game that has not started stands at 0-0.
          when: &started "!match($record.status, 'scheduled|postponed|cancelled')"
          from: $home.score
        away_team_id: {when: "$record.away_team_name != null", key: [$league, $away.team.id]}
        away_team_name: {when: "!match($away.team.displayName, $placeholder)", from: $away.team.displayName}
        away_score: {when: *started, from: $away.score}
      competition_name:
        stays_unless: $.leagues[?@.id == $record.competition_id]
        from: $.leagues[?@.id == $record.competition_id].name
      venue_name: {from: $match.venue.fullName, stays_unless: $match.venue}
      attendance: {from: $match.attendance, stays_unless: $match.attendance && $match.attendance != 0}
    collections:
      periods: &periods
        each: $away.linescores[*]
        where: &played "!match($parent.status, 'scheduled|postponed|cancelled')"
        let:
          place: "~"
          other: $home.linescores[?~ == $place]
        fields:
          number: {sum: [$place, value: 1]}
          home_score: {first: [$other.value, $other.displayValue], steps: [null_if: ["-", X]]}
          away_score: {first: [value, displayValue], steps: [null_if: ["-", X]]}
      statistics:
        each: $match.competitors[*].statistics[*]
        complete: false
        where: *played  # Before the start they are the season's.
        fields:
          team_id: {key: [$league, ^.team.id]}
          name: {from: name, steps: [lookup: statistic]}
          value: {from: displayValue, steps: [null_if: ["-", "--"]]}

  - name: summary
    format: json
    lenient: true
    when: "$.header.competitions && !($.header.uid && !match($.header.uid, 's:70~.*'))"
    each: header
    let: *let
    fields:
      <<: *match
      competition_name: league.name
      venue_name: {from: $.gameInfo.venue.fullName, stays_unless: $.gameInfo.venue}
      attendance:
        from: $.gameInfo.attendance
        stays_unless: $.gameInfo.attendance && $.gameInfo.attendance != 0
    collections:
      periods: *periods
      events:
        each: $.plays[*]
        where: >-  # Outside the postseason, a fifth period is the shoot-out.
          @.scoringPlay == true && (@.period.number < 5 || $parent.stage == 'postseason')
        fields:
          event_id: id
          type: {value: goal}
          period: period.number
          seconds_played: {from: clock.displayValue, steps: [seconds]}
          team_id: {key: [$league, team.id]}
          player_id: participants[0].athlete.id
          player_name: participants[0].athlete.displayName
          related_player_id: participants[1].athlete.id
          related_player_name: participants[1].athlete.displayName
          info: text

lookups:
  side:
    values: {home: home, away: away}
  stage:
    values: {1: preseason, 2: regular_season, 3: postseason, 4: null}
  status:
    values:
      STATUS_SCHEDULED: scheduled
      STATUS_TBD: scheduled
      STATUS_PRE_GAME: scheduled
      STATUS_IN_PROGRESS: live
      STATUS_FIRST_HALF: live
      STATUS_SECOND_HALF: live
      STATUS_OVERTIME: live
      STATUS_SHOOTOUT: live
      STATUS_HALFTIME: break
      STATUS_END_PERIOD: break
      STATUS_END_OF_REGULATION: break
      STATUS_FORFEIT: awarded
      STATUS_UNCONTESTED: cancelled
      STATUS_FINAL_OT: finished
      STATUS_FINAL_SO: finished
      STATUS_FINAL: finished
      STATUS_POSTPONED: postponed
      STATUS_DELAYED: suspended
      STATUS_RAIN_DELAY: suspended
      STATUS_SUSPENDED: suspended
      STATUS_ABANDONED: abandoned
      STATUS_CANCELED: cancelled
  statistic:
    description: The others are sums over the season, or follow from these.
    on_miss: drop
    values: {goals: goals, assists: assists, saves: saves}
