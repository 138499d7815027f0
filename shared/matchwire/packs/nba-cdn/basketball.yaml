provider: nba-cdn
feed_type: basketball
description: >-
  The NBA's public live data: the season's schedule, today's scoreboard, a box score and a play-by-play. A game's
  id holds its league, stage and season. A play-by-play names no teams, so it gives only the events.
zone: UTC

layouts:
  - name: schedule
    format: json
    lenient: true
    each: leagueSchedule.gameDates[*].games[*]
    let: &let
      start:
        note: The schedule's gameTimeUTC is dated 1900, and its Eastern times end in Z too.
        first: [gameDateTimeUTC, gameTimeUTC]
    fields:
      <<: &game
        match_id: gameId
        competition_id: {from: gameId, steps: [extract: '^[0-9]{2}']}
        competition_name: {from: $record.competition_id, steps: [lookup: league]}
        season:
          from: gameId
          steps:
            - extract: '^[0-9]{3}([0-9]{2})'
            - replace: {pattern: '^([0-3].)$', with: '20\1'}
            - replace: {pattern: '^(..)$', with: '19\1'}
        stage: {from: gameId, steps: [extract: '^[0-9]{2}([0-9])', lookup: stage]}
        kickoff_date: $start
        kickoff_time: {when: "@.gameStatusText != 'TBD'", from: $start}
        local_date: {from: $start, steps: [local_date: {zone: America/New_York}]}
        status:
          first:
            - {when: "match(@.gameStatusText, 'PPD|Postponed')", value: postponed}
            - {when: "match(@.gameStatusText, 'Cancell?ed|CNCL')", value: cancelled}
            - {when: "@.gameStatus == 2 && match(@.gameStatusText, '([Hh]alf|HALF|End|END).*')", value: break}
            - {from: gameStatus, steps: [lookup: status]}
        winner:
          when: "$record.status == 'finished'"
          first:
            - {when: "$record.home_score > $record.away_score", value: home}
            - {when: "$record.home_score < $record.away_score", value: away}
        home_team_id: {when: &home_is_known "@.homeTeam.teamId != 0", from: homeTeam.teamId}
        home_team_name: {when: *home_is_known, join: [homeTeam.teamCity, homeTeam.teamName]}
        home_score:
          note: A game that has not started stands at 0-0.
          when: &started "match($record.status, 'live|break|finished')"
          from: homeTeam.score
        away_team_id: {when: &away_is_known "@.awayTeam.teamId != 0", from: awayTeam.teamId}
        away_team_name: {when: *away_is_known, join: [awayTeam.teamCity, awayTeam.teamName]}
        away_score: {when: *started, from: awayTeam.score}
      venue_name: {from: arenaName, steps: [null_if: ""]}

  - name: scoreboard
    format: json
    lenient: true
    each: scoreboard.games[*]
    let: *let
    fields: &live
      <<: *game
      period: {when: "match($record.status, 'live|break')", from: period}
      seconds_left: {when: "$record.status == 'live'", from: gameClock, steps: [seconds]}
    collections:
      periods: &periods
        each: homeTeam.periods[*]
        # Quarters to come are listed with 0.
        where: "match($parent.status, 'live|break|finished') && @.period <= ^^.period"
        fields:
          number: period
          home_score: score
          away_score: ^^.awayTeam.periods[?@.period == $item.period].score

  - name: boxscore
    format: json
    lenient: true
    when: $.game.homeTeam
    each: game
    let: *let
    fields:
      <<: *live
      venue_name: arena.arenaName
      attendance: {when: "@.attendance > 0", from: attendance}
    collections:
      periods: *periods
      lineups:
        each: "['homeTeam', 'awayTeam'].players[*]"
        where: "@.status != 'INACTIVE'"
        fields:
          team_id: ^.teamId
          player_id: personId
          player_name: name
          jersey_number: jerseyNum
          position: position
          is_starter: starter
      statistics:
        each: "['homeTeam', 'awayTeam'].statistics.*"
        where: "$parent.status != 'scheduled' && ~ != 'minutes' && ~ != 'reboundsTotal'"
        fields:
          team_id: ^^.teamId
          name: {from: "~", steps: [lookup: statistic]}
          value: "@"
      player_statistics:
        each: "['homeTeam', 'awayTeam'].players[*].statistics.*"
        where: ^^.played == 1
        fields:
          team_id: ^^^.teamId
          player_id: ^^.personId
          name: {from: "~", steps: [lookup: statistic]}
          value: {first: [{when: "~ == 'minutes'", from: "@", steps: [seconds]}, "@"]}

  - name: play_by_play
    format: json
    lenient: true
    when: $.game.actions
    each: game
    fields:
      match_id: gameId
    collections:
      events:
        each: actions[*]
        let:
          goes_off: {when: "@.actionType == 'substitution' && @.subType == 'out'", value: true}
        fields:
          event_id: actionNumber
          type:
            join:
              - actionType
              - {when: "@.shotResult == 'Missed'", value: missed}
              - {when: "match(@.actionType, 'period|game')", from: subType}
            steps: [lookup: action]
          period: period
          seconds_left: {from: clock, steps: [seconds]}
          team_id: {when: "@.teamId > 0", from: teamId}
          player_id: {when: "@.personId > 0 && !$goes_off", from: personId}
          player_name: {when: "$record.player_id != null", from: playerNameI}
          related_player_id: {first: [{when: $goes_off, from: personId}, assistPersonId]}
          related_player_name: {first: [{when: $goes_off, from: playerNameI}, assistPlayerNameInitial]}
          home_score: scoreHome
          away_score: scoreAway
          info: description

lookups:
  league:
    values: {"00": NBA, "10": WNBA, "13": California Classic, "15": NBA Summer League,
             "16": Salt Lake City Summer League, "20": NBA G League}
  stage:
    description: The final of the in-season cup has a 6.
    values: {1: preseason, 2: regular_season, 3: all_star, 4: postseason, 5: play_in, 6: regular_season}
  status:
    values: {1: scheduled, 2: live, 3: finished}
  action:
    values:
      2pt: two_pointer
      2pt missed: two_pointer_missed
      3pt: three_pointer
      3pt missed: three_pointer_missed
      heave: three_pointer_missed
      heave missed: three_pointer_missed
      freethrow: free_throw
      freethrow missed: free_throw_missed
      rebound: rebound
      steal: steal
      block: block
      turnover: turnover
      foul: foul
      violation: violation
      ejection: ejection
      jumpball: jump_ball
      substitution: substitution
      timeout: timeout
      instantreplay: review
      stoppage: stoppage
      memo: stoppage
      period start: period_start
      period end: period_end
      game end: game_end
  statistic:
    description: A team's reboundsTotal has those that no player is credited with, so reboundsPersonal is taken.
    on_miss: drop
    values:
      minutes: seconds_played
      points: points
      reboundsTotal: rebounds
      reboundsPersonal: rebounds
      reboundsOffensive: offensive_rebounds
      reboundsDefensive: defensive_rebounds
      assists: assists
      steals: steals
      blocks: blocks
      turnovers: turnovers
      foulsPersonal: fouls
      plusMinusPoints: plus_minus
      fieldGoalsMade: field_goals_made
      fieldGoalsAttempted: field_goals_attempted
      threePointersMade: three_pointers_made
      threePointersAttempted: three_pointers_attempted
      freeThrowsMade: free_throws_made
      freeThrowsAttempted: free_throws_attempted
