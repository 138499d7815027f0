provider: espn
feed_type: golf
description: >-
  ESPN's golf leaderboard and scoreboard, whose uid starts with s:1100, for stroke play. A tournament's time is
  midnight in Eastern time, so only its day is kept. Only the leaderboard has places.
zone: UTC

layouts:
  - name: leaderboard
    format: json
    lenient: true
    when: >-
      !($.events[0].uid && !match($.events[0].uid, 's:1100~.*'))
      && !($.leagues[0].uid && !match($.leagues[0].uid, 's:1100~.*'))
    each: events[*]
    let:
      match: competitions[0]
      state:
        note: The competition's status is that of the round.
        first: [status, $match.status]
    fields:
      match_id: id
      competition_id: {first: [league.id, "$.leagues[0].id"]}
      competition_name: {first: [league.name, "$.leagues[0].name"]}
      season: season.year
      name: name
      kickoff_date: &day {from: date, steps: [local_date: {zone: America/New_York}]}
      local_date: *day
      status:
        first:
          - {when: "$state.type.state == 'pre' && search($state.type.name, 'DELAY')", value: scheduled}
          - {from: $state.type.name, steps: [lookup: status]}
      period: {when: "match($record.status, 'live|break|suspended')", from: $match.status.period}
      venue_name: {from: "courses[0].name", stays_unless: "@.courses"}
    collections:
      competitors:
        each: $match.competitors[*]
        where: "@.athlete"
        let:
          shown:
            when: "$parent.status != 'scheduled' && @.linescores[?@.value > 0]"
            first:
              - note: In play, `score` lacks the round that is under way.
                when: "@.status.type.state == 'in' && @.statistics[?@.name == 'scoreToPar']"
                from: statistics[?@.name == 'scoreToPar'].displayValue
              - {when: "@.score.displayValue", from: score.displayValue}
              - score
            steps: [null_if: ["-", "--", CUT, WD, DQ]]
        fields:
          competitor_id: id
          competitor_name: athlete.displayName
          position:
            stays_unless: "@.status"
            from: status.position.displayName
            steps: [null_if: ["-", ""], extract: '^T?([0-9]+)$']
          is_tied: {stays_unless: "@.status", when: "$record.position > 0", from: status.position.isTie}
          result: $shown
          to_par: {from: $shown, steps: [replace: {pattern: '^E$', with: "0"}]}
          strokes: {stays_unless: "@.score.value", when: "@.score.value > 0", from: score.value}
          status:
            stays_unless: "@.status"
            first:
              - {when: "match(@.status.displayValue, 'CUT|MDF|WD|DQ|DNS')", from: status.displayValue}
              - {when: "$parent.status == 'finished'", value: STATUS_FINISH}
              - {when: $shown, value: STATUS_IN_PROGRESS}
              - value: STATUS_SCHEDULED
            steps: [lookup: standing]
      rounds:
        each: $match.competitors[*].linescores[*]
        where: "^.athlete && @.value > 0 && @.isPlayoff != true"
        fields:
          competitor_id: ^.id
          number: period
          strokes: value
          to_par: {from: displayValue, steps: [null_if: ["-", "--"], replace: {pattern: '^E$', with: "0"}]}

lookups:
  standing:
    values: {CUT: cut, MDF: cut, WD: withdrawn, DQ: disqualified, DNS: not_started, STATUS_FINISH: finished,
             STATUS_IN_PROGRESS: active, STATUS_SCHEDULED: entered}
  status:
    values:
      STATUS_SCHEDULED: scheduled
      STATUS_TBD: scheduled
      STATUS_PRE_GAME: scheduled
      STATUS_IN_PROGRESS: live
      STATUS_PLAY_COMPLETE: break
      STATUS_END_PERIOD: break
      STATUS_FINAL: finished
      STATUS_POSTPONED: postponed
      STATUS_DELAYED: suspended
      STATUS_RAIN_DELAY: suspended
      STATUS_SUSPENDED: suspended
      STATUS_ABANDONED: abandoned
      STATUS_CANCELED: cancelled
