provider: jolpica
feed_type: motorsport
description: >-
  Jolpica's Formula 1 API, and the Ergast API whose format it keeps: the calendar, and the results of races, sprints
  and qualifying. A session's id is its season, round and kind. A page can end in mid-race, so no answer deletes a
  driver. Only the calendar has the times of sprints and qualifying.
zone: UTC

layouts:
  - name: results
    format: json
    lenient: true
    when: $.MRData.RaceTable.Races[0].Results
    each: MRData.RaceTable.Races[*]
    let:
      race: "@"
    fields:
      <<: &session
        match_id: {key: [$race.season, $race.round, $record.session]}
        competition_id: {value: f1}
        competition_name: {value: Formula 1}
        season: $race.season
        round: $race.round
        name: $race.raceName
        venue_name: $race.Circuit.circuitName
      session: {value: race}
      kickoff_date: date
      kickoff_time: &time {when: "@.time", join: [date, time], with: T}
      status: {value: finished}
    collections:
      competitors: &classification
        each: Results[*]
        complete: false
        fields:
          <<: &driver
            competitor_id: Driver.driverId
            competitor_name: {join: [Driver.givenName, Driver.familyName]}
            number: {from: number, steps: [null_if: None]}
            team_name: Constructor.name
            position: position
          result: {first: [{when: "@.status == 'Finished'", first: [Time.time, status]}, status]}
          status:
            first:
              - {when: "@.positionText > 0 && match(@.status, 'Finished|Lapped|[+][0-9]+ Laps?')", value: finished}
              - {when: "@.positionText > 0", value: retired}
              - {from: positionText, steps: [lookup: classification]}
          seconds: {from: Time.millis, steps: [multiply: 0.001]}
          laps: laps
          grid: {when: "@.grid > 0", from: grid}
          points: points

  - name: sprint
    format: json
    lenient: true
    when: $.MRData.RaceTable.Races[0].SprintResults
    each: MRData.RaceTable.Races[*]
    let:
      race: "@"
    fields: {<<: *session, session: {value: sprint}, status: {value: finished}}
    collections:
      competitors: {<<: *classification, each: "SprintResults[*]"}

  - name: qualifying
    format: json
    lenient: true
    when: $.MRData.RaceTable.Races[0].QualifyingResults
    each: MRData.RaceTable.Races[*]
    let:
      race: "@"
    fields: {<<: *session, session: {value: qualifying}, status: {value: finished}}
    collections:
      competitors:
        each: QualifyingResults[*]
        complete: false
        fields:
          <<: *driver
          result: {first: [{from: Q3, steps: &given [null_if: ""]}, {from: Q2, steps: *given}, {from: Q1, steps: *given}]}
          seconds: {from: $record.result, steps: [seconds]}

  - name: calendar
    format: json
    lenient: true
    when: $.MRData.RaceTable.Races
    each:
      - MRData.RaceTable.Races[*]
      - MRData.RaceTable.Races[*][?@.date]
    let:
      race: {first: [{when: "@.raceName", from: "@"}, ^]}
    fields:
      <<: *session
      session: {first: [{when: "@.raceName", value: race}, {from: "~", steps: [lookup: session]}]}
      kickoff_date: date
      kickoff_time: *time

lookups:
  classification:
    values: {R: retired, D: disqualified, E: disqualified, W: withdrawn, F: not_started, N: not_classified}
  session:
    values: {FirstPractice: practice_1, SecondPractice: practice_2, ThirdPractice: practice_3, Sprint: sprint,
             SprintQualifying: sprint_qualifying, SprintShootout: sprint_qualifying, Qualifying: qualifying}
