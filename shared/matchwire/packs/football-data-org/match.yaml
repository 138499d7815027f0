provider: football-data-org
feed_type: match
description: Match lists of football-data.org, version 4
zone: UTC

layouts:
  - name: matches
    format: json
    each: matches[*]
    updated_at: lastUpdated
    fields:
      match_id: id
      competition_id: competition.id
      competition_name: competition.name
      season: {from: season.startDate, steps: [date_part: year]}
      stage: stage
      group_name: group
      round: matchday
      kickoff_date: utcDate
      kickoff_time: utcDate
      status: {from: status, steps: [lookup: status]}
      referee_name: "referees[?@.type == 'REFEREE'].name"
      home_team_id: homeTeam.id
      home_team_name: homeTeam.name
      away_team_id: awayTeam.id
      away_team_name: awayTeam.name
      home_score:
        note: After a shoot-out, fullTime counts the kicks too.
        first:
          - when: "@.score.duration == 'PENALTY_SHOOTOUT'"
            sum: [score.regularTime.home, score.extraTime.home]
          - score.fullTime.home
      away_score:
        first:
          - when: "@.score.duration == 'PENALTY_SHOOTOUT'"
            sum: [score.regularTime.away, score.extraTime.away]
          - score.fullTime.away

lookups:
  status:
    values: {SCHEDULED: scheduled, TIMED: scheduled, LIVE: live, IN_PLAY: live, PAUSED: break, FINISHED: finished}
