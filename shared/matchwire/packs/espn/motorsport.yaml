provider: espn
feed_type: motorsport
description: >-
  ESPN's racing scoreboard, whose uid starts with s:2000. Its events are race weekends, and each of their
  competitions is one session.
zone: UTC

layouts:
  - name: scoreboard
    format: json
    lenient: true
    when: >-
      !($.events[0].uid && !match($.events[0].uid, 's:2000~.*'))
      && !($.leagues[0].uid && !match($.leagues[0].uid, 's:2000~.*'))
    each: events[*].competitions[*]
    let:
      state: status
    fields:
      match_id: id
      competition_id: $.leagues[0].id
      competition_name: $.leagues[0].name
      season: ^.season.year
      name: ^.name
      session:
        note: Outside Formula 1, an event has only its race.
        from: type.abbreviation
        steps: [default: Race, lookup: session]
      kickoff_date: date
      kickoff_time: {when: "@.timeValid != false", from: date}
      status:
        first:
          - {when: "$state.type.state == 'pre' && search($state.type.name, 'DELAY')", value: scheduled}
          - {from: $state.type.name, steps: [lookup: status]}
      venue_name: {first: [^.circuit.fullName, venue.fullName]}
    collections:
      competitors:
        each: competitors[*]
        fields:
          competitor_id: id
          competitor_name: athlete.displayName
          number: vehicle.number
          team_name: vehicle.manufacturer
          position: {when: "!match($parent.status, 'scheduled|postponed|cancelled') && @.order > 0", from: order}

lookups:
  session:
    ignore_case: true
    values: {FP1: practice_1, FP2: practice_2, FP3: practice_3, SS: sprint_qualifying, SQ: sprint_qualifying,
             SR: sprint, Sprint: sprint, Qual: qualifying, Race: race, STD: race}
  status:
    values:
      STATUS_SCHEDULED: scheduled
      STATUS_TBD: scheduled
      STATUS_PRE_GAME: scheduled
      STATUS_IN_PROGRESS: live
      STATUS_END_PERIOD: break
      STATUS_SESSION_COMPLETE: finished
      STATUS_FINAL: finished
      STATUS_POSTPONED: postponed
      STATUS_DELAYED: suspended
      STATUS_RAIN_DELAY: suspended
      STATUS_SUSPENDED: suspended
      STATUS_ABANDONED: abandoned
      STATUS_CANCELED: cancelled
