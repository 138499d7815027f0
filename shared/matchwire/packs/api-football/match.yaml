provider: api-football
feed_type: match
description: >-
  API-Football, version 3: /fixtures (lists, live and by id) and /fixtures/headtohead. It also takes
  /fixtures/events, /lineups, /statistics and /players, which fill only their own collection, when they are
  asked for with `fixture` as their only parameter. Times carry their offset. There is no update time, so
  documents apply in arrival order. Events have no ids: the key is the incident's kind, team, player and
  minute, so a corrected minute or scorer replaces the event. A statistic that is null is left out.
zone: UTC

layouts:
  - &fixtures
    name: fixtures
    format: json
    lenient: true
    when: >-
      length($.errors) == 0
      && (length($.response) == 0 || $.response[0].score && !$.response[0].lineups)
    each: response[*]
    let:
      state: {from: fixture.status.short, steps: [upper]}
      label: {from: league.round, steps: [trim, replace: {pattern: ' \p{Pd} ', with: ' - '}]}
      started: {when: "!match($state, 'TBD|NS|PST|CANC')", value: true}
      past_first_half: {when: "$started && $state != '1H'", value: true}
    fields: &match
      match_id: fixture.id
      competition_id: league.id
      competition_name: league.name
      season: league.season
      stage: {from: $label, steps: [replace: {pattern: ' - \d+$'}]}
      group_name:
        when: match($label, 'Group [A-Z0-9]{1,2} - [0-9]+')
        from: $record.stage
      round: {from: $label, steps: [replace: {pattern: '^.* - (\d+)$', with: '\1'}]}
      gender:
        note: Only women's teams are marked.
        when: match(@.teams.home.name, '.* W') || search(@.league.name, 'Women')
        value: female
      age_group:
        when: search(@.league.name, 'U[12][0-9]')
        from: league.name
        steps: [extract: 'U[12]\d']
      kickoff_date: fixture.date
      kickoff_time: {when: $state != 'TBD', from: fixture.date}
      status: {from: $state, steps: [lookup: status]}
      period:
        first:
          - {when: $state == '1H', value: first_half}
          - {when: $state == '2H', value: second_half}
          - {when: $state == 'ET' && @.fixture.status.elapsed > 105, value: second_half_extratime}
          - {when: $state == 'ET', value: first_half_extratime}
          - {when: $state == 'P', value: shootout}
      minute: {when: "$record.status == 'live' && $state != 'P'", from: fixture.status.elapsed}
      venue_name: fixture.venue.name
      referee_name:
        note: The referee's country may follow a comma.
        from: fixture.referee
        steps: [split: ",", take: 0]
      winner:
        note: During play, the provider marks the side that leads; after a second leg's shoot-out, the tie's winner.
        when: match($record.status, 'finished|awarded')
        first:
          - {when: "$record.status == 'finished' && $record.home_score > $record.away_score", value: home}
          - {when: "$record.status == 'finished' && $record.home_score < $record.away_score", value: away}
          - {when: "$record.home_score_shootout > $record.away_score_shootout", value: home}
          - {when: "$record.home_score_shootout < $record.away_score_shootout", value: away}
          - {when: "$record.status == 'finished' && $record.home_score >= 0 && $state != 'PEN'", value: draw}
          - {when: "@.teams.home.winner == true", value: home}
          - {when: "@.teams.away.winner == true", value: away}
          - {when: "$record.home_score > $record.away_score", value: home}
          - {when: "$record.home_score < $record.away_score", value: away}
      home_team_id: teams.home.id
      home_team_name: teams.home.name
      home_score: {when: $started, from: goals.home}
      home_score_halftime: {when: $past_first_half, from: score.halftime.home}
      home_score_regular: {when: $past_first_half, from: score.fulltime.home}
      home_score_shootout: score.penalty.home
      away_team_id: teams.away.id
      away_team_name: teams.away.name
      away_score: {when: $started, from: goals.away}
      away_score_halftime: {when: $past_first_half, from: score.halftime.away}
      away_score_regular: {when: $past_first_half, from: score.fulltime.away}
      away_score_shootout: score.penalty.away
    collections:
      events: &events
        each: events[*]
        where: "!$extra_card"
        let:
          all: "^['events', 'response']"
          yellow_cards:
            when: "@.type == 'Card' && (@.player.id != null || @.player.name != null)"
            from: "$all[?@.player == $item.player && @.team.id == $item.team.id && match(@.detail, '.*Yellow.*')]"
          red_card:
            when: count($yellow_cards) > 1
            from: "$all[?@.player == $item.player && @.team.id == $item.team.id && @.detail == 'Red Card']"
          extra_card:
            note: A second booking often comes as a yellow and a red card. The red one stands for both.
            when: >-
              $red_card && @.detail != 'Red Card' && $all[?~ < $item~ && @.type == 'Card' && @.player == $item.player]
            value: true
          side: {when: ^.teams, first: [{when: "@.team.id == ^.teams.home.id", value: home}, value: away]}
          late_penalties:
            note: Some shoot-outs have no comment, and their kicks look like penalties in the last minute.
            when: >-
              search(@.detail, 'Penalty') && @.type == 'Goal' && @.time.elapsed >= 90
              && !$all[?@.comments == 'Penalty Shootout']
              && (@.time.elapsed >= 120 || !$all[?@.time.elapsed > 105] && !(^.score.extratime.home >= 0))
            from: >-
              $all[?@.type == 'Goal' && search(@.detail, 'Penalty')
              && (@.time.elapsed >= 120 || @.time.elapsed >= 90 && $item.time.elapsed < 120)]
          in_play:
            note: A late penalty is a goal where the score has room for it and the shoot-out has none.
            when: >-
              $late_penalties && @.detail == 'Penalty'
              && count($all[?~ <= $item~ && @.team.id == $item.team.id && @.type == 'Goal'
              && @.detail != 'Missed Penalty']) <= value(^.goals[?~ == $side])
              && count($all[?~ >= $item~ && @.team.id == $item.team.id && @.detail == 'Penalty'])
              > value(^.score.penalty[?~ == $side])
            value: true
          kick:
            when: >-
              @.type == 'Goal' && @.comments == 'Penalty Shootout'
              || $late_penalties && !$in_play && (^.score.penalty.home >= 0 || !^.score && count($late_penalties) > 2)
            value: true
          clock:
            note: A card shown off the clock has a negative minute.
            when: "!$kick && @.time.elapsed >= 0"
            from: time.elapsed
          overrun:
            note: Older matches give 90+3 as 93.
            when: $clock > 90 && match(^.fixture.status.short, '2H|FT')
            sum: [$clock, value: -90]
          swapped: {when: "match(@.type, '[Ss]ubst')", value: true}
          player: {first: [{when: $swapped, from: assist}, player]}
          related: {first: [{when: $swapped, from: player}, assist]}
        fields:
          event_id:
            note: The number in "Substitution 2" is a position, so it stays out of the key.
            key:
              - type
              - {from: detail, steps: [replace: {pattern: ' \d+$'}]}
              - team.id
              - first: [player.id, player.name]
              - time.elapsed
              - time.extra
            numbered: true
          type:
            first:
              - {when: $swapped, value: substitution}
              - {when: "match(@.type, 'Var|VAR')", value: var}
              - {when: $red_card && @.detail == 'Red Card', value: second_yellow_card}
              - {when: $kick, from: detail, steps: [lookup: shootout_kick]}
              - {from: detail, steps: [lookup: event_type]}
          period:
            first:
              - {when: $kick, value: shootout}
              - {when: $clock <= 45, value: first_half}
              - {when: $clock <= 90 || $overrun, value: second_half}
              - {when: $clock <= 105, value: first_half_extratime}
              - {when: $clock > 105, value: second_half_extratime}
          minute: {first: [{when: $overrun, value: 90}, $clock]}
          extra_minute: {when: $clock, first: [$overrun, {from: time.extra, steps: [null_if: 0]}]}
          team_id: {from: team.id, note: An own goal is already listed under the team credited.}
          player_id: {first: [$player.id, $player.name]}
          player_name: $player.name
          related_player_id: {first: [$related.id, $related.name]}
          related_player_name: $related.name
          info: {first: [{when: "match(@.type, 'Var|VAR')", from: detail}, comments]}

  - <<: *fixtures
    name: details
    when: length($.errors) == 0 && $.response[0].score
    fields:
      <<: *match
      home_formation: lineups[?@.team.id == $item.teams.home.id].formation
      home_coach_name: lineups[?@.team.id == $item.teams.home.id].coach.name
      away_formation: lineups[?@.team.id == $item.teams.away.id].formation
      away_coach_name: lineups[?@.team.id == $item.teams.away.id].coach.name
    collections:
      events: *events
      lineups: &lineups
        each: ["lineups[*].startXI[*]", "lineups[*].substitutes[*]"]
        where: "@.player.id != null || @.player.name != null"
        fields:
          team_id: ^.team.id
          player_id: {first: [{from: player.id, steps: [null_if: 0]}, player.name]}
          player_name: player.name
          jersey_number: player.number
          position: {from: player.pos, steps: [lookup: position]}
          is_starter: {first: [{when: "^.startXI[?@.player == $item.player]", value: true}, value: false]}
      statistics: &statistics
        each: statistics[*].statistics[*]
        where: >-  # Zeros throughout, or as a side's possession, mean "not measured".
          @.value != null && !(@.type == 'Ball Possession' && match(@.value, '0%?'))
          && ^^['statistics', 'response'][*].statistics[?@.value > 0 || match(@.value, '[1-9].*')]
        fields:
          team_id: ^.team.id
          name: {from: type, steps: [lookup: statistic]}
          value: {from: value, steps: [replace: {pattern: "%$"}]}
      player_statistics: &player_statistics
        each: ["players[*].players[*].statistics[0].*.*", "players[*].players[*].statistics[0].offsides"]
        where: "!match(~, 'number|position|captain|substitute') && (@ >= 0 || match(@, '[0-9.]+%'))"
        let:
          entry: {first: [{when: ~ == 'offsides', from: ^^}, ^^^]}
        fields:
          team_id: $entry^.team.id
          player_id: {first: [{from: $entry.player.id, steps: [null_if: 0]}, $entry.player.name]}
          name:
            note: passes.accuracy counts the accurate passes, unless it ends in a per cent sign.
            first:
              - {when: ~ == 'offsides', value: offsides}
              - {when: "~ == 'accuracy' && match(@, '.*%')", value: pass_accuracy}
              - {join: [^~, "~"], with: ., steps: [lookup: statistic]}
          value: {from: "@", steps: [replace: {pattern: "%$"}]}

  - &part
    name: events
    format: json
    lenient: true
    when: $.get == 'fixtures/events' && length($.parameters) == 1 && $.response[0]
    fields: {match_id: parameters.fixture}
    collections:
      events: {<<: *events, each: "response[*]"}

  - <<: *part
    name: lineups
    when: $.get == 'fixtures/lineups' && length($.parameters) == 1 && $.response[0]
    collections:
      lineups: {<<: *lineups, each: ["response[*].startXI[*]", "response[*].substitutes[*]"]}

  - <<: *part
    name: statistics
    when: $.get == 'fixtures/statistics' && length($.parameters) == 1 && $.response[0]
    collections:
      statistics: {<<: *statistics, each: "response[*].statistics[*]"}

  - <<: *part
    name: players
    when: $.get == 'fixtures/players' && length($.parameters) == 1 && $.response[0]
    collections:
      player_statistics:
        <<: *player_statistics
        each: ["response[*].players[*].statistics[0].*.*", "response[*].players[*].statistics[0].offsides"]

lookups:
  status:
    ignore_case: true
    values: {TBD: scheduled, NS: scheduled, 1H: live, 2H: live, ET: live, P: live, LIVE: live,
             HT: break, BT: break, FT: finished, AET: finished, PEN: finished, PST: postponed,
             SUSP: suspended, INT: suspended, ABD: abandoned, CANC: cancelled, AWD: awarded, WO: awarded}
  event_type:
    ignore_case: true
    values:
      Normal Goal: goal
      Own Goal: own_goal
      Penalty: penalty_goal
      Missed Penalty: penalty_missed
      Yellow Card: yellow_card
      Second Yellow Card: second_yellow_card
      Red Card: red_card
  shootout_kick:
    ignore_case: true
    values: {Penalty: shootout_goal, Missed Penalty: shootout_missed}
  position:
    values: {G: goalkeeper, D: defender, M: midfielder, F: forward, "": null, SUB: null}
  statistic:
    on_miss: keep
    values:
      Ball Possession: possession
      Total Shots: shots
      Shots on Goal: shots_on_target
      Shots off Goal: shots_off_target
      Blocked Shots: shots_blocked
      Corner Kicks: corners
      Fouls: fouls
      Offsides: offsides
      Yellow Cards: yellow_cards
      Red Cards: red_cards
      Goalkeeper Saves: saves
      Total passes: passes
      Passes accurate: passes_accurate
      Passes %: pass_accuracy
      games.minutes: minutes_played
      games.rating: rating
      goals.total: goals
      goals.assists: assists
      goals.saves: saves
      shots.total: shots
      shots.on: shots_on_target
      passes.total: passes
      passes.accuracy: passes_accurate
      tackles.total: tackles
      fouls.committed: fouls
      cards.yellow: yellow_cards
      cards.red: red_cards
