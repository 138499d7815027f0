provider: espn
feed_type: basketball
description: >-
  ESPN's basketball scoreboard, and the summary of one game. The uid of this sport starts with s:40. Team ids
  repeat between leagues, so a team's id here is its league's and its own, as in 46:28.
zone: UTC

layouts:
  - name: scoreboard
    format: json
    lenient: true
    when: >-
      !$.team && !($.events[0].uid && !match($.events[0].uid, 's:40~.*'))
      && !($.leagues[0].uid && !match($.leagues[0].uid, 's:40~.*'))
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
          note: ESPN counts a winter's season by the year in which it ends.
          sum: [season.year, {from: $league, steps: [lookup: season_offset]}]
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
    when: "$.header.competitions && !($.header.uid && !match($.header.uid, 's:40~.*'))"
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
        let:
          athletes: $.boxscore.players[*].statistics[0].athletes[*]
          worth:
            when: "@.shootingPlay == true"
            first:
              - {when: "search(@.type.text, 'Free ?Throw')", value: free_throw}
              - {when: "@.scoreValue == 3 || @.pointsAttempted == 3", value: three_pointer}
              - {when: "@.scoreValue == 2 || @.pointsAttempted == 2", value: two_pointer}
              - {when: "search(@.text, '[Tt]hree [Pp]oint')", value: three_pointer}
              - value: two_pointer
        fields:
          event_id: id
          type:
            first:
              - {when: "$worth && @.scoringPlay == true", from: $worth}
              - {when: $worth, join: [$worth, value: missed], with: _}
              - from: type.text
                steps:
                  - trim
                  - replace: {pattern: '^.*(Turnover|Rebound|Time[Oo]ut|Review|Challenge|Violation).*$', with: '\1'}
                  - replace: {pattern: '^.*(Foul|Technical|Goaltending).*$', with: '\1'}
                  - lookup: play
          period: period.number
          seconds_left: {from: clock.displayValue, steps: [seconds]}
          team_id: {when: "@.team.id", key: [$league, team.id]}
          player_id: participants[0].athlete.id
          player_name: $athletes[?@.id == $item.participants[0].athlete.id].displayName
          related_player_id:
            note: Of a missed shot the second player is the blocker, who has not assisted.
            when: &has_partner "@.scoringPlay == true || $record.type == 'substitution'"
            from: participants[1].athlete.id
          related_player_name:
            when: *has_partner
            from: $athletes[?@.id == $item.participants[1].athlete.id].displayName
          home_score: homeScore
          away_score: awayScore
          info: text
      lineups:
        each: $.boxscore.players[*].statistics[0].athletes[*]
        where: "@.athlete.id"
        fields:
          team_id: {key: [$league, ^^.team.id]}
          player_id: athlete.id
          player_name: athlete.displayName
          jersey_number: athlete.jersey
          position: athlete.position.abbreviation
          is_starter: starter
      statistics:
        - each: $.boxscore.teams[*].statistics[*]
          complete: false
          where: *played
          fields:
            team_id: {key: [$league, ^.team.id]}
            name: {from: name, steps: [lookup: statistic]}
            value: {from: displayValue, steps: &figure [null_if: ["", "-", "--", "-----"], extract: '^[-+]?[0-9.]+']}
        - each: $.boxscore.teams[*].statistics[*]
          complete: false
          where: *played
          fields:
            team_id: {key: [$league, ^.team.id]}
            name: {from: name, steps: [lookup: attempts]}
            value: {from: displayValue, steps: &attempts [null_if: ["", "-", "--", "-----"], extract: '[0-9.]+$']}
      player_statistics:
        - each: $.boxscore.players[*].statistics[0].athletes[*].stats[*]
          where: ^.athlete.id
          let: &column
            place: "~"
            column: ^^.keys[?~ == $place]
          fields:
            <<: &player
              team_id: {key: [$league, ^^^.team.id]}
              player_id: ^.athlete.id
            name: {from: $column, steps: [lookup: statistic]}
            value:
              first:
                - {when: "$column == 'minutes'", from: "@", steps: [null_if: ["-", "--"], multiply: 60]}
                - {from: "@", steps: *figure}
        - each: $.boxscore.players[*].statistics[0].athletes[*].stats[*]
          where: ^.athlete.id
          let: *column
          fields:
            <<: *player
            name: {from: $column, steps: [lookup: attempts]}
            value: {from: "@", steps: *attempts}

lookups:
  side:
    values: {home: home, away: away}
  stage:
    values: {1: preseason, 2: regular_season, 3: postseason, 4: null, 5: play_in}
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
  season_offset:
    description: By league. The WNBA plays within one year.
    on_miss: default
    default: -1
    values: {59: 0}
  play:
    ignore_case: true
    values:
      Rebound: rebound
      Turnover: turnover
      Traveling: turnover
      Steal: steal
      Block Shot: block
      Foul: foul
      Technical: foul
      Offensive Charge: foul
      Violation: violation
      Goaltending: violation
      Kicked Ball: violation
      Lane: violation
      Double Lane: violation
      Delay of Game: violation
      Ejection: ejection
      Jumpball: jump_ball
      Jump Ball: jump_ball
      Substitution: substitution
      Timeout: timeout
      Review: review
      Challenge: review
      Not Available: stoppage
      Start Period: period_start
      End Period: period_end
      End Game: game_end
  statistic:
    description: The others are averages and percentages.
    on_miss: drop
    values:
      minutes: seconds_played
      points: points
      rebounds: rebounds
      totalRebounds: rebounds
      offensiveRebounds: offensive_rebounds
      defensiveRebounds: defensive_rebounds
      assists: assists
      steals: steals
      blocks: blocks
      turnovers: turnovers
      fouls: fouls
      plusMinus: plus_minus
      fieldGoalsMade: field_goals_made
      fieldGoalsAttempted: field_goals_attempted
      fieldGoalsMade-fieldGoalsAttempted: field_goals_made
      threePointFieldGoalsMade: three_pointers_made
      threePointFieldGoalsAttempted: three_pointers_attempted
      threePointFieldGoalsMade-threePointFieldGoalsAttempted: three_pointers_made
      freeThrowsMade: free_throws_made
      freeThrowsAttempted: free_throws_attempted
      freeThrowsMade-freeThrowsAttempted: free_throws_made
  attempts:
    description: The second half of a figure such as 5-8.
    on_miss: drop
    values:
      fieldGoalsMade-fieldGoalsAttempted: field_goals_attempted
      threePointFieldGoalsMade-threePointFieldGoalsAttempted: three_pointers_attempted
      freeThrowsMade-freeThrowsAttempted: free_throws_attempted
