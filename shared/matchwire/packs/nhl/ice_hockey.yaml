provider: nhl
feed_type: ice_hockey
description: >-
  The NHL's web API: a week's schedule, a day's scores, a club's schedule, and a game's landing page, box score
  and play-by-play. The score is the official one, so the winner of a shoot-out has a goal that nobody scored.
zone: UTC

layouts:
  - &schedule
    name: schedule
    format: json
    lenient: true
    each: gameWeek[*].games[*]
    let: &let
      home_name: {first: [homeTeam.commonName.default, homeTeam.name.default]}
      away_name: {first: [awayTeam.commonName.default, awayTeam.name.default]}
      last_period: {first: [gameOutcome.lastPeriodType, periodDescriptor.periodType]}
    fields: &game
      match_id: id
      competition_id: {value: nhl}
      competition_name: {value: NHL}
      season: {from: season, steps: [extract: '^[0-9]{4}']}
      stage: {from: gameType, steps: [lookup: stage]}
      kickoff_date: startTimeUTC
      kickoff_time: {when: "@.gameScheduleState != 'TBD'", from: startTimeUTC}
      local_date: {first: [gameDate, ^.date]}
      status:
        first:
          - {when: "!match(@.gameScheduleState, 'OK|TBD') && @.gameScheduleState", from: gameScheduleState}
          - {when: "match(@.gameState, 'LIVE|CRIT') && @.clock.inIntermission == true", value: INTERMISSION}
          - gameState
        steps: [lookup: status]
      period: {when: "match($record.status, 'live|break|suspended')", from: periodDescriptor.number}
      seconds_left:
        stays_unless: "@.clock || $record.status != 'live'"
        when: "$record.status == 'live'"
        from: clock.secondsRemaining
      venue_name: venue.default
      winner:
        when: "$record.status == 'finished'"
        first:
          - {when: "$record.home_score > $record.away_score", value: home}
          - {when: "$record.home_score < $record.away_score", value: away}
          - {when: "$record.home_score >= 0", value: draw}
      decided_in: {when: "$record.status == 'finished'", from: $last_period, steps: [lookup: period_type]}
      home_team_id: {when: "$record.home_team_name != null", from: homeTeam.id}
      home_team_name:
        note: Some answers give only half of a name.
        first:
          - {from: homeTeam.abbrev, steps: [lookup: team]}
          - {when: "@.homeTeam.abbrev != 'TBD'", join: [homeTeam.placeName.default, $home_name], steps: &tidy [
              replace: {pattern: '^Utah (Utah .*)$', with: '\1'}, replace: {pattern: '^(Mammoth)$', with: 'Utah \1'}]}
      home_score: {when: &started "!match($record.status, 'scheduled|postponed|cancelled')", from: homeTeam.score}
      away_team_id: {when: "$record.away_team_name != null", from: awayTeam.id}
      away_team_name:
        first:
          - {from: awayTeam.abbrev, steps: [lookup: team]}
          - {when: "@.awayTeam.abbrev != 'TBD'", join: [awayTeam.placeName.default, $away_name], steps: *tidy}
      away_score: {when: *started, from: awayTeam.score}

  - <<: *schedule
    name: scores
    each: games[*]

  - name: play_by_play
    format: json
    lenient: true
    view: plays
    when: $.gameState && $.plays
    let:
      <<: *let
      home: homeTeam.id
      away: awayTeam.id
      shootout_goals: "plays[?@.periodDescriptor.periodType == 'SO' && @.typeDescKey == 'goal'].details"
    fields:
      <<: *game
      home_score_shootout:
        when: &has_shootout "@.plays[?@.periodDescriptor.periodType == 'SO']"
        count: $shootout_goals[?~ == 'eventOwnerTeamId' && @ == $home]
      away_score_shootout: {when: *has_shootout, count: "$shootout_goals[?~ == 'eventOwnerTeamId' && @ == $away]"}
    collections:
      periods:
        each: plays[?@.typeDescKey == 'period-start']
        let:
          number: periodDescriptor.number
          goals: ^.plays[?@.typeDescKey == 'goal' && @.periodDescriptor.number == $number].details
        fields:
          number: $number
          home_score:
            first:
              - {when: "@.periodDescriptor.periodType != 'SO'", count: "$goals[?~ == 'eventOwnerTeamId' && @ == $home]"}
              - {when: "$parent.winner == 'home'", value: 1}
              - value: 0
          away_score:
            first:
              - {when: "@.periodDescriptor.periodType != 'SO'", count: "$goals[?~ == 'eventOwnerTeamId' && @ == $away]"}
              - {when: "$parent.winner == 'away'", value: 1}
              - value: 0
      events:
        each: plays[*]
        where: "@.typeDescKey != 'shootout-complete'"
        order_by: sortOrder
        let:
          is_attempt:
            when: "@.periodDescriptor.periodType == 'SO' && search(@.typeDescKey, 'goal|shot')"
            value: true
        fields:
          event_id: eventId
          type:
            first:
              - {when: "$is_attempt && @.typeDescKey == 'goal'", value: shootout_goal}
              - {when: $is_attempt, value: shootout_missed}
              - {from: typeDescKey, steps: [lookup: play]}
          period: periodDescriptor.number
          seconds_played: {from: timeInPeriod, steps: [seconds]}
          team_id: details.eventOwnerTeamId
          player_id:
            first: [details.scoringPlayerId, details.shootingPlayerId, details.committedByPlayerId,
                    details.hittingPlayerId, details.winningPlayerId, details.playerId]
          player_name:
            join:
              - ^.rosterSpots[?@.playerId == $record.player_id].firstName.default
              - ^.rosterSpots[?@.playerId == $record.player_id].lastName.default
          related_player_id:
            first: [details.assist1PlayerId, details.drawnByPlayerId, details.hitteePlayerId,
                    details.losingPlayerId, details.blockingPlayerId]
          related_player_name:
            join:
              - ^.rosterSpots[?@.playerId == $record.related_player_id].firstName.default
              - ^.rosterSpots[?@.playerId == $record.related_player_id].lastName.default
          penalty_minutes: details.duration
          info: {first: [details.descKey, details.shotType, details.reason]}
      lineups:
        each: rosterSpots[*]
        fields:
          team_id: teamId
          player_id: playerId
          player_name: {join: [firstName.default, lastName.default]}
          jersey_number: sweaterNumber
          position: positionCode
      statistics: &shots
        each: "['homeTeam', 'awayTeam']"
        where: "@.sog"
        complete: false
        fields: {team_id: id, name: {value: shots_on_goal}, value: sog}

  - name: boxscore
    format: json
    lenient: true
    when: $.gameState && $.playerByGameStats
    let: *let
    fields: *game
    collections:
      statistics: *shots
      player_statistics:
        each: playerByGameStats.*.*[*].*
        let:
          side: ^^~
        fields:
          team_id: $[?~ == $side].id
          player_id: ^.playerId
          name: {from: "~", steps: [lookup: statistic]}
          value: {first: [{when: "~ == 'toi'", from: "@", steps: [seconds]}, "@"]}

  - name: landing
    format: json
    lenient: true
    view: summary
    when: $.gameState && $.homeTeam
    let:
      <<: *let
      home: homeTeam.abbrev
      away: awayTeam.abbrev
    fields:
      <<: *game
      home_score_shootout:
        when: &lists_shootout "@.summary.shootout..playerId"
        count: summary.shootout..[?@.result == 'goal' && (@.teamAbbrev == $home || @.teamAbbrev.default == $home)]
      away_score_shootout:
        when: *lists_shootout
        count: summary.shootout..[?@.result == 'goal' && (@.teamAbbrev == $away || @.teamAbbrev.default == $away)]
    collections:
      periods:
        each: summary.scoring[*]
        fields:
          number: periodDescriptor.number
          home_score: {count: "goals[?@.teamAbbrev == $home || @.teamAbbrev.default == $home]"}
          away_score: {count: "goals[?@.teamAbbrev == $away || @.teamAbbrev.default == $away]"}
      events:
        - each: summary.scoring[?@.periodDescriptor.periodType != 'SO'].goals[*]
          let: &team
            team: {first: [teamAbbrev.default, teamAbbrev]}
          fields:
            event_id: {first: [eventId, key: [value: goal, $record.period, $record.seconds_played]]}
            type: {value: goal}
            period: ^.periodDescriptor.number
            seconds_played: {from: timeInPeriod, steps: [seconds]}
            team_id: &team_id "$['homeTeam', 'awayTeam'][?~ == 'id' && ^.abbrev == $team]"
            player_id: playerId
            player_name: &name {join: [first: [firstName.default, firstName], first: [lastName.default, lastName]]}
            related_player_id: assists[0].playerId
            related_player_name: {join: ["assists[0].firstName.default", "assists[0].lastName.default"]}
            info: shotType
        - each: summary.penalties[*].penalties[*]
          let: *team
          fields:
            event_id: {key: [value: penalty, $record.period, $record.seconds_played, $team], numbered: true}
            type: {value: penalty}
            period: ^.periodDescriptor.number
            seconds_played: {from: timeInPeriod, steps: [seconds]}
            team_id: *team_id
            player_name:
              first:
                - join: [committedByPlayer.firstName.default, committedByPlayer.lastName.default]
                - committedByPlayer.default
                - committedByPlayer
            penalty_minutes: duration
            info: descKey
        - each: summary.shootout..[?@.playerId]
          container: summary.scoring
          let: *team
          fields:
            event_id: {key: [value: shootout, sequence]}
            type: {first: [{when: "@.result == 'goal'", value: shootout_goal}, value: shootout_missed]}
            period: $.periodDescriptor.number
            seconds_played: {value: 0}
            team_id: *team_id
            player_id: playerId
            player_name: *name
            info: shotType
      statistics: *shots

same_item:
  events:
    fields: [team_id, type, period]
    within: {seconds_played: 5}
    in_every_view: "@.type == 'goal'"

lookups:
  stage:
    description: The higher numbers are tournaments of national teams.
    values: {1: preseason, 2: regular_season, 3: postseason, 4: all_star, 6: null, 7: null, 8: null, 9: null,
             12: all_star, 18: null, 19: null, 20: null}
  status:
    values: {FUT: scheduled, PRE: scheduled, LIVE: live, CRIT: live, INTERMISSION: break, OVER: finished,
             FINAL: finished, "OFF": finished, PPD: postponed, SUSP: suspended, CNCL: cancelled}
  period_type:
    values: {REG: regulation, OT: overtime, SO: shootout}
  play:
    values:
      goal: goal
      shot-on-goal: shot_on_goal
      missed-shot: shot_missed
      failed-shot-attempt: shot_missed
      blocked-shot: shot_blocked
      penalty: penalty
      delayed-penalty: delayed_penalty
      faceoff: faceoff
      hit: hit
      giveaway: giveaway
      takeaway: takeaway
      stoppage: stoppage
      period-start: period_start
      period-end: period_end
      game-end: game_end
  statistic:
    on_miss: drop
    values: {goals: goals, assists: assists, sog: shots_on_goal, hits: hits, pim: penalty_minutes,
             giveaways: giveaways, takeaways: takeaways, blockedShots: blocks, plusMinus: plus_minus,
             saves: saves, toi: seconds_played}
  team:
    on_miss: default
    values:
      ANA: Anaheim Ducks
      ARI: Arizona Coyotes
      BOS: Boston Bruins
      BUF: Buffalo Sabres
      CAR: Carolina Hurricanes
      CBJ: Columbus Blue Jackets
      CGY: Calgary Flames
      CHI: Chicago Blackhawks
      COL: Colorado Avalanche
      DAL: Dallas Stars
      DET: Detroit Red Wings
      EDM: Edmonton Oilers
      FLA: Florida Panthers
      LAK: Los Angeles Kings
      MIN: Minnesota Wild
      MTL: Montréal Canadiens
      NJD: New Jersey Devils
      NSH: Nashville Predators
      NYI: New York Islanders
      NYR: New York Rangers
      OTT: Ottawa Senators
      PHI: Philadelphia Flyers
      PIT: Pittsburgh Penguins
      SEA: Seattle Kraken
      SJS: San Jose Sharks
      STL: St. Louis Blues
      TBL: Tampa Bay Lightning
      TOR: Toronto Maple Leafs
      VAN: Vancouver Canucks
      VGK: Vegas Golden Knights
      WPG: Winnipeg Jets
      WSH: Washington Capitals
