provider: mlb-statsapi
feed_type: baseball
description: >-
  MLB's Stats API: the schedule, with or without line scores, and a game's live feed (GUMBO) with its diffPatch. A start that is
  undecided has an invented time, which is left out. The status is codedGameState, since a postponed game's
  abstract state is Final.
zone: UTC

messages:
  - name: live_feed
    kind: full_document
    format: json
    when: $.gameData && $.liveData
    id: gamePk
    updated_at: {from: metaData.timeStamp, steps: [date: {format: "%Y%m%d_%H%M%S"}]}
  - name: diff_patch
    kind: json_patch
    format: json
    when: $[0].diff
    each: $[*].diff
    id: {first: [$meta.query.gamePk, $meta.key]}
  - {name: no_change, kind: heartbeat, format: json, when: "length($) == 0"}

layouts:
  - name: schedule
    format: json
    lenient: true
    each: dates[*].games[*]
    where: >-  # A postponed or resumed game is listed on both of its days.
      !(@.rescheduleDate && $.dates[*].games[?@.gamePk == $item.gamePk && @.gameDate > $item.gameDate])
      && !(@.resumedFrom && $.dates[*].games[?@.gamePk == $item.gamePk && @.gameDate < $item.gameDate
      && !@.rescheduleDate])
    let:
      game: "@"
      state: status
      start: {first: [resumedFrom, gameDate]}
      day: officialDate
      home: teams.home.team
      away: teams.away.team
      line: linescore
      home_runs: teams.home.score
      away_runs: teams.away.score
    fields:
      <<: &game
        match_id: gamePk
        competition_id: {from: $home.sport.id, stays_unless: $home.sport}
        competition_name: {from: $home.sport.name, stays_unless: $home.sport.name}
        season: {from: $game.season, steps: [extract: '^[0-9]{4}']}
        stage: {first: [$game.gameType, $game.type], steps: [lookup: stage]}
        kickoff_date: {first: [{when: "$state.startTimeTBD == true", from: $record.local_date}, $start]}
        kickoff_time: {when: "$state.startTimeTBD != true", from: $start}
        local_date:
          note: A postponed game's official date is already the new one, while its time is still the old.
          first:
            - {when: "$state.codedGameState == 'D'", from: $start, steps: [local_date: {zone: America/New_York}]}
            - $day
            - {from: $start, steps: [local_date: {zone: America/New_York}]}
        game_number: {when: "match($game.doubleHeader, '[YS]')", from: $game.gameNumber}
        status:
          first:
            - {when: "$state.codedGameState == 'I' && match($state.detailedState, 'Delayed.*')", value: suspended}
            - {from: $state.codedGameState, steps: [lookup: status]}
        period:
          stays_unless: &has_line "$line || !match($record.status, 'live|suspended')"
          when: &in_play "match($record.status, 'live|suspended')"
          from: $line.currentInning
        inning_half: {stays_unless: *has_line, when: *in_play, from: $line.inningState, steps: [lower]}
        outs: {stays_unless: *has_line, when: *in_play, from: $line.outs}
        balls: {stays_unless: *has_line, when: *in_play, from: $line.balls}
        strikes: {stays_unless: *has_line, when: *in_play, from: $line.strikes}
        winner:
          when: "match($record.status, 'finished|awarded')"
          first:
            - {when: "@.teams.home.isWinner == true", value: home}
            - {when: "@.teams.away.isWinner == true", value: away}
            - {when: "$record.home_score > $record.away_score", value: home}
            - {when: "$record.home_score < $record.away_score", value: away}
            - {when: "$record.status == 'finished' && $record.home_score >= 0", value: draw}
        home_team_id: {when: "$record.home_team_name != null", from: $home.id}
        home_team_name: {when: "!search($home.name, '(Winner|Seed|Champion|Wild Card|TBD|/)')", from: $home.name}
        home_score: {when: &started "!match($record.status, 'scheduled|postponed|cancelled')", from: $home_runs}
        away_team_id: {when: "$record.away_team_name != null", from: $away.id}
        away_team_name: {when: "!search($away.name, '(Winner|Seed|Champion|Wild Card|TBD|/)')", from: $away.name}
        away_score: {when: *started, from: $away_runs}
      venue_name: venue.name
    collections:
      periods: &innings
        each: $line.innings[*]
        where: "@.away.runs && !match($parent.status, 'scheduled|postponed|cancelled')"
        fields: {number: num, home_score: home.runs, away_score: away.runs}
      statistics: &totals
        each: $line.teams.*.*
        where: "!match($parent.status, 'scheduled|postponed|cancelled')"
        fields:
          team_id: {first: [{when: "^~ == 'home'", from: $home.id}, $away.id]}
          name: {from: "~", steps: [lookup: total]}
          value: "@"

  - name: live
    format: json
    lenient: true
    when: $.gameData && $.liveData
    let:
      game: gameData.game
      state: gameData.status
      start: {first: [gameData.datetime.resumedFromDateTime, gameData.datetime.dateTime]}
      day: gameData.datetime.officialDate
      home: gameData.teams.home
      away: gameData.teams.away
      line: liveData.linescore
      home_runs: liveData.linescore.teams.home.runs
      away_runs: liveData.linescore.teams.away.runs
    fields:
      <<: *game
      venue_name: gameData.venue.name
      attendance: gameData.gameInfo.attendance
    collections:
      periods: *innings
      statistics: *totals
      events:
        each: liveData.plays.allPlays[*]
        where: "@.about.isComplete == true && @.result.eventType != 'game_advisory'"
        fields:
          event_id: about.atBatIndex
          type: {from: result.eventType, steps: [replace: {pattern: '_([123]b|home)$'}, lookup: play]}
          period: about.inning
          plate_appearance: {sum: [about.atBatIndex, value: 1]}
          team_id: {first: [{when: "@.about.halfInning == 'top'", from: $away.id}, $home.id]}
          player_id: matchup.batter.id
          player_name: matchup.batter.fullName
          related_player_id: matchup.pitcher.id
          related_player_name: matchup.pitcher.fullName
          runs: {count: "runners[?@.details.isScoringEvent == true]"}
          info: result.description
      lineups:
        each: liveData.boxscore.teams.*.players.*
        fields:
          team_id: ^^.team.id
          player_id: person.id
          player_name: person.fullName
          jersey_number: jerseyNumber
          position: position.abbreviation
          is_starter:
            note: A batting order of 401 is the first to replace the starter who has 400.
            first:
              - {when: "@.stats.pitching.gamesStarted == 1", value: true}
              - {from: battingOrder, steps: [extract: '..$', lookup: starts]}
              - value: false
      player_statistics:
        - each: liveData.boxscore.teams.*.players.*.stats.batting.*
          fields:
            <<: &player
              team_id: ^^^^^.team.id
              player_id: ^^^.person.id
              value: "@"
            name: {from: "~", steps: [lookup: batting]}
        - each: liveData.boxscore.teams.*.players.*.stats.pitching.*
          fields:
            <<: *player
            name: {from: "~", steps: [lookup: pitching]}

lookups:
  stage:
    values: {S: preseason, E: preseason, I: preseason, R: regular_season, N: regular_season, A: all_star,
             F: postseason, D: postseason, L: postseason, W: postseason, C: postseason, P: postseason}
  status:
    description: M and N are a challenge and a review; O is over, but not yet official.
    values: {S: scheduled, P: scheduled, I: live, M: live, N: live, T: suspended, U: suspended, O: finished,
             F: finished, D: postponed, C: cancelled, Q: awarded, R: awarded}
  starts:
    on_miss: default
    default: false
    values: {"00": true}
  play:
    values:
      single: single
      double: double
      triple: triple
      home_run: home_run
      walk: walk
      intent_walk: walk
      hit_by_pitch: hit_by_pitch
      strikeout: strikeout
      strike_out: strikeout
      strikeout_double_play: strikeout
      strikeout_triple_play: strikeout
      field_out: out
      force_out: out
      batter_interference: out
      fan_interference: interference
      runner_interference: runner_out
      double_play: double_play
      grounded_into_double_play: double_play
      triple_play: triple_play
      grounded_into_triple_play: triple_play
      fielders_choice: fielders_choice
      fielders_choice_out: fielders_choice
      sac_fly: sacrifice
      sac_fly_double_play: sacrifice
      sac_bunt: sacrifice
      sac_bunt_double_play: sacrifice
      field_error: error
      error: error
      pickoff_error: error
      catcher_interf: interference
      fielder_interference: interference
      caught_stealing: runner_out
      pickoff: runner_out
      pickoff_caught_stealing: runner_out
      cs_double_play: runner_out
      runner_double_play: runner_out
      other_out: runner_out
      stolen_base: runner_advance
      wild_pitch: runner_advance
      passed_ball: runner_advance
      balk: runner_advance
      forced_balk: runner_advance
      defensive_indiff: runner_advance
      other_advance: runner_advance
  total:
    on_miss: drop
    values: {runs: runs, hits: hits, errors: errors, leftOnBase: left_on_base}
  batting:
    on_miss: drop
    values: {atBats: at_bats, runs: runs, hits: hits, doubles: doubles, triples: triples, homeRuns: home_runs,
             rbi: runs_batted_in, baseOnBalls: walks, strikeOuts: strikeouts, stolenBases: stolen_bases}
  pitching:
    on_miss: drop
    values: {outs: outs_pitched, numberOfPitches: pitches, hits: hits_allowed, runs: runs_allowed,
             earnedRuns: earned_runs, baseOnBalls: walks_allowed, strikeOuts: strikeouts_pitched}
