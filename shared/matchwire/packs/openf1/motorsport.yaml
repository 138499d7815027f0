provider: openf1
feed_type: motorsport
description: >-
  OpenF1's list of sessions. It has no competitors, and no status but whether a session is cancelled.
zone: UTC

layouts:
  - name: sessions
    format: json
    lenient: true
    when: "$[0].session_name || length($) == 0"
    each: $[*]
    let:
      zone:
        from: gmt_offset
        steps: [extract: '^[-+]?[0-9]+:[0-9]+', replace: {pattern: '^([0-9])', with: '+\1'}]
    fields:
      match_id: session_key
      competition_id: {value: f1}
      competition_name: {value: Formula 1}
      season: year
      session: {from: session_name, steps: [lookup: session]}
      kickoff_date: date_start
      kickoff_time: date_start
      local_date: {from: date_start, steps: [local_date: {zone_from: $zone}]}
      status: {when: "@.is_cancelled == true", value: cancelled}
      venue_name: circuit_short_name

lookups:
  session:
    values: {Day 1: testing, Day 2: testing, Day 3: testing, Practice 1: practice_1, Practice 2: practice_2,
             Practice 3: practice_3, Sprint Shootout: sprint_qualifying, Sprint Qualifying: sprint_qualifying,
             Sprint: sprint, Qualifying: qualifying, Race: race}
