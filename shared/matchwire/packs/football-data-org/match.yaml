provider: football-data-org
feed_type: match
description: >-
  football-data.org, version 4: /matches/{id} and every list of matches (all, or of a competition, team or
  person); also version 2's lists. Times are UTC, and lastUpdated decides what is late. A plain list changes
  only the fields that it has. In a list, a folded part looks like an empty one, so an empty
  part deletes nothing. Events have no ids: the key is the incident's kind, player and minute.
zone: UTC

layouts:
  - &matches
    name: matches
    format: json
    lenient: true
    when: >-
      $.matches && !$.matches[0].score.fullTime.homeTeam
      && !$.matches[*]['goals', 'bookings', 'substitutions'][0] && !$.matches[*].homeTeam.lineup[0]
    mode: patch
    each: matches[*]
    updated_at: lastUpdated
    let: &let
      started: {when: "!match(@.status, 'SCHEDULED|TIMED|POSTPONED|CANCELL?ED')", value: true}
      garbled:
        note: At times the status is the kick-off time. Beside a score, that says nothing of the match's state.
        when: match(@.status, '[0-9]{4}-[0-9]{2}-[0-9]{2}.*')
        first: [{when: "@.score.fullTime[?@ != null]", value: with a score}, value: without]
      shootout: {when: "lookup(@.score.duration, 'duration') == 'shootout' || @.score.penalties[?@ > 0]", value: true}
      extra_time:
        note: The duration can say REGULAR during extra time and after it.
        when: >-
          lookup(@.score.duration, 'duration') == 'extra_time' || @.status == 'EXTRA_TIME' || @.score.extraTime[?@ > 0]
          || @.score.duration == 'REGULAR' && @.status != 'FINISHED' && @.score.regularTime && @.score.extraTime[?@ == 0]
        value: true
      home_goals:
        when: $shootout
        sum: [score.regularTime.home, {from: score.extraTime.home, steps: [default: 0]}]
      home_kicks: {sum: [score.fullTime.home, {from: $home_goals, steps: [multiply: -1]}]}
      away_goals:
        when: $shootout
        sum: [score.regularTime.away, {from: score.extraTime.away, steps: [default: 0]}]
      away_kicks: {sum: [score.fullTime.away, {from: $away_goals, steps: [multiply: -1]}]}
      kicks_in_full_time:
        note: >-
          For hours, penalties can be level while fullTime has the right count. But FINISHED also comes before
          the last kick, so a low count is believed only where penalties has the leader's figure too.
        when: >-
          @.score.penalties.home == @.score.penalties.away
          && ($home_kicks > $away_kicks && ($home_kicks > 3 || $home_kicks == @.score.penalties.home)
          || $away_kicks > $home_kicks && ($away_kicks > 3 || $away_kicks == @.score.penalties.away))
        value: true
      clock: {from: minute, steps: [match_minute]}
      # In a list, a part that is folded is empty too.
      goals: {when: "@.goals[0] || @.score.fullTime.home == 0 && @.score.fullTime.away == 0", from: goals}
      bookings: bookings[0]
      substitutions: substitutions[0]
      kicks: penalties[0]
    fields: &match
      match_id: id
      competition_id: {first: [competition.id, $.competition.id]}
      competition_name: {first: [competition.name, $.competition.name]}
      season: {from: season.startDate, steps: [date_part: year]}
      stage: stage
      group_name: group
      round: matchday
      kickoff_date: utcDate
      kickoff_time:
        note: Midnight stands in for the time of a match that is only SCHEDULED, not yet TIMED.
        first: [{when: "@.status == 'SCHEDULED' && search(@.utcDate, 'T00:00:00')", value: null}, utcDate]
      status:
        stays_unless: &state_known $garbled != 'with a score'
        first: [{when: $garbled, value: scheduled}, {from: status, steps: [lookup: status]}]
      period:
        stays_unless: *state_known
        first:
          - {when: $record.status != 'live', value: null}
          - {when: "$shootout || @.status == 'PENALTY_SHOOTOUT'", value: shootout}
          - {when: $extra_time && $clock > 105, value: second_half_extratime}
          - {when: $extra_time && $clock <= 105, value: first_half_extratime}
          - {when: $extra_time, value: null}
          - {when: "$clock <= 45 || !(@.score.halfTime[?@ >= 0])", value: first_half}
          - value: second_half
      minute:
        stays_unless: *state_known
        first: [{when: $record.status == 'live' && $record.period != 'shootout', from: $clock}, value: null]
      venue_name: {from: venue, stays_unless: "@.venue"}
      referee_name:
        first:
          - referees[?@.type == 'REFEREE' || @.role == 'REFEREE'].name
          - referees[?!search(@.type, 'ASSIS|FOURTH|VIDEO') && lookup(@.type, 'official') == 'referee'].name
      attendance: {from: attendance, stays_unless: "@.attendance"}
      winner:
        note: During play, the provider names the side that leads; after a second leg's shoot-out, the tie's winner.
        stays_unless: *state_known
        first:
          - {when: "!match($record.status, 'finished|awarded')", value: null}
          - {when: $record.status == 'finished' && $record.home_score > $record.away_score, value: home}
          - {when: $record.status == 'finished' && $record.home_score < $record.away_score, value: away}
          - {when: "!$shootout || @.score.winner != null && @.score.winner != 'DRAW'", from: score.winner,
             steps: [lookup: winner]}
          - {when: $record.home_score_shootout > $record.away_score_shootout, value: home}
          - {when: $record.home_score_shootout < $record.away_score_shootout, value: away}
          - value: null
      home_team_id: homeTeam.id
      home_team_name: homeTeam.name
      home_score:
        note: After a shoot-out, fullTime counts the kicks too.
        first:
          - {when: "!$started", value: null}
          - $home_goals
          - when: $shootout
            sum: [score.fullTime.home, {from: score.penalties.home, steps: [default: 0, multiply: -1]}]
          - score.fullTime.home
      home_score_halftime: score.halfTime.home
      home_score_regular:
        stays_unless: *state_known
        first:
          - score.regularTime.home
          - when: &past_90 >-
              match($record.status, 'finished|awarded') || $shootout
              || $extra_time && (@.score.duration != 'REGULAR' || @.score.extraTime[?@ > 0])
            sum: [$record.home_score, {from: score.extraTime.home, steps: [default: 0, multiply: -1]}]
          - value: null
      home_score_shootout:
        first: [{when: $kicks_in_full_time, from: $home_kicks}, score.penalties.home, value: null]
      away_team_id: awayTeam.id
      away_team_name: awayTeam.name
      away_score:
        first:
          - {when: "!$started", value: null}
          - $away_goals
          - when: $shootout
            sum: [score.fullTime.away, {from: score.penalties.away, steps: [default: 0, multiply: -1]}]
          - score.fullTime.away
      away_score_halftime: score.halfTime.away
      away_score_regular:
        stays_unless: *state_known
        first:
          - score.regularTime.away
          - when: *past_90
            sum: [$record.away_score, {from: score.extraTime.away, steps: [default: 0, multiply: -1]}]
          - value: null
      away_score_shootout:
        first: [{when: $kicks_in_full_time, from: $away_kicks}, score.penalties.away, value: null]
    collections:
      events:
        # This layout has no goals, so it only deletes them, from a match that is back at 0-0.
        each: goals[*]
        container: $goals
        complete: true
        covers: &is_goal match(@.type, '(own_|penalty_)?goal')
        fields: {event_id: id}

  - <<: *matches
    name: v2_matches
    when: $.matches[0].score.fullTime.homeTeam
    collections: {}
    fields:
      <<: *match
      home_score:
        note: A fullTime that is not level after a shoot-out counts the kicks too.
        first:
          - when: &counts_kicks $shootout && @.score.fullTime.homeTeam != @.score.fullTime.awayTeam
            sum: [score.fullTime.homeTeam, {from: score.penalties.homeTeam, steps: [multiply: -1]}]
          - score.fullTime.homeTeam
      home_score_halftime: score.halfTime.homeTeam
      home_score_regular:
        when: match($record.status, 'finished|awarded')
        sum: [$record.home_score, {from: score.extraTime.homeTeam, steps: [default: 0, multiply: -1]}]
      home_score_shootout: score.penalties.homeTeam
      away_score:
        first:
          - when: *counts_kicks
            sum: [score.fullTime.awayTeam, {from: score.penalties.awayTeam, steps: [multiply: -1]}]
          - score.fullTime.awayTeam
      away_score_halftime: score.halfTime.awayTeam
      away_score_regular:
        when: match($record.status, 'finished|awarded')
        sum: [$record.away_score, {from: score.extraTime.awayTeam, steps: [default: 0, multiply: -1]}]
      away_score_shootout: score.penalties.awayTeam

  - &unfolded
    <<: *matches
    name: unfolded_matches
    when: $.matches[0].utcDate
    mode: snapshot
    fields:
      <<: *match
      home_formation: {from: homeTeam.formation, stays_unless: "@.homeTeam.lineup[0] || length(@.homeTeam.formation) > 0"}
      home_coach_name: {from: homeTeam.coach.name, stays_unless: "@.homeTeam.lineup[0] || length(@.homeTeam.coach.name) > 0"}
      away_formation: {from: awayTeam.formation, stays_unless: "@.awayTeam.lineup[0] || length(@.awayTeam.formation) > 0"}
      away_coach_name: {from: awayTeam.coach.name, stays_unless: "@.awayTeam.lineup[0] || length(@.awayTeam.coach.name) > 0"}
    collections:
      events:
        - each: goals[*]
          container: $goals
          covers: *is_goal
          fields:
            <<: &timed
              period:
                first:
                  - {when: "@.minute <= 45", value: first_half}
                  - {when: "@.minute <= 90 || $overrun", value: second_half}
                  - {when: "@.minute <= 105", value: first_half_extratime}
                  - {when: "@.minute > 105", value: second_half_extratime}
              minute: {first: [{when: $overrun, value: 90}, minute]}
              extra_minute: {first: [$overrun, {from: injuryTime, steps: [null_if: 0]}]}
              team_id: team.id
            event_id: {key: [value: goal, scorer.id, minute, injuryTime], numbered: true}
            type: {from: type, steps: [lookup: goal]}
            team_id:
              note: An own goal goes to the side whose score it raised.
              first:
                - {when: "@.type != 'OWN'", from: team.id}
                - when: "@.score.home > $previous.score.home || !$previous && @.score.home == 1"
                  from: $parent.home_team_id
                - when: "@.score.away > $previous.score.away || !$previous && @.score.away == 1"
                  from: $parent.away_team_id
                - team.id
            player_id: scorer.id
            player_name: scorer.name
            related_player_id: assist.id
            related_player_name: assist.name
          let: &overrun
            overrun:
              when: "@.minute > 90 && !$extra_time && !$shootout"
              sum: [minute, value: -90]
        - each: bookings[*]
          container: $bookings
          covers: match(@.type, '.*card')
          let: *overrun
          fields:
            <<: *timed
            event_id: {key: [card, player.id, minute], numbered: true}
            type: {from: card, steps: [lookup: card]}
            player_id: player.id
            player_name: player.name
        - each: substitutions[*]
          container: $substitutions
          covers: "@.type == 'substitution'"
          let: *overrun
          fields:
            <<: *timed
            event_id: {key: [value: substitution, playerOut.id, minute], numbered: true}
            type: {value: substitution}
            player_id: playerIn.id
            player_name: playerIn.name
            related_player_id: playerOut.id
            related_player_name: playerOut.name
        - each: penalties[*]
          container: $kicks
          covers: match(@.type, 'shootout.*')
          let:
            kicks_scored: {sum: [$parent.home_score_shootout, $parent.away_score_shootout]}
            in_play:
              note: The list also has the penalties of play, which come first and often name no team.
              when: >-
                @.team.id == null && ^.penalties[?@.team.id != null]
                || @.scored == true && count(^.penalties[?@.scored == true]) > $kicks_scored
                && count(^.penalties[?@.scored == true && @.player.id == $item.player.id && ~ <= $item~])
                <= count(^.goals[?@.type == 'PENALTY' && @.scorer.id == $item.player.id])
              value: true
          where: $shootout && !$in_play
          fields:
            event_id: {key: [value: shootout, player.id], numbered: true}
            type: {first: [{when: "@.scored == true", value: shootout_goal}, value: shootout_missed]}
            period: {value: shootout}
            team_id: team.id
            player_id: player.id
            player_name: player.name
      lineups:
        - each: ["homeTeam.lineup[*]", "awayTeam.lineup[*]"]
          container: homeTeam.lineup[0]
          fields: &player
            team_id: ^.id
            player_id: id
            player_name: name
            jersey_number: shirtNumber
            position: {from: position, steps: [lookup: position]}
            is_starter: {value: true}
        - each: ["homeTeam.bench[*]", "awayTeam.bench[*]"]
          fields: {<<: *player, is_starter: {value: false}}
      statistics:
        each: [homeTeam.statistics.*, awayTeam.statistics.*]
        container: "['homeTeam', 'awayTeam'].statistics[?@ > 0]"
        where: >-  # Zeros throughout, or as a side's possession, mean "not measured".
          @ > 0 || @ == 0 && ~ != 'ball_possession' && ^^^['homeTeam', 'awayTeam'].statistics[?@ > 0]
        fields:
          team_id: ^^.id
          name: {from: "~", steps: [lookup: statistic]}
          value: "@"

  - <<: *unfolded
    name: match
    when: $.utcDate && $.score.fullTime.home
    each: "@"
    let: {<<: *let, goals: goals, bookings: bookings, substitutions: substitutions, kicks: goals}

lookups:
  duration:
    values: {REGULAR: regular, EXTRA_TIME: extra_time, PENALTY_SHOOTOUT: shootout}
  official:
    values: {REFEREE: referee, REFEREE_OBSERVER: other}
  status:
    values: {SCHEDULED: scheduled, TIMED: scheduled, LIVE: live, IN_PLAY: live, EXTRA_TIME: live,
             PENALTY_SHOOTOUT: live, PAUSED: break, FINISHED: finished, POSTPONED: postponed,
             SUSPENDED: suspended, CANCELLED: cancelled, CANCELED: cancelled, AWARDED: awarded}
  winner:
    values: {HOME_TEAM: home, AWAY_TEAM: away, DRAW: draw}
  goal:
    values: {REGULAR: goal, OWN: own_goal, PENALTY: penalty_goal}
  card:
    values: {YELLOW: yellow_card, YELLOW_RED: second_yellow_card, RED: red_card}
  position:
    values: {Goalkeeper: goalkeeper, Defence: defender, Defender: defender, Centre-Back: defender,
             Left-Back: defender, Right-Back: defender, Midfield: midfielder, Midfielder: midfielder,
             Defensive Midfield: midfielder, Central Midfield: midfielder, Attacking Midfield: midfielder,
             Left Midfield: midfielder, Right Midfield: midfielder, Offence: forward, Attacker: forward,
             Forward: forward, Centre-Forward: forward, Second Striker: forward, Left Winger: forward,
             Right Winger: forward}
  statistic:
    on_miss: keep
    values: {ball_possession: possession, corner_kicks: corners, shots_on_goal: shots_on_target,
             shots_off_goal: shots_off_target}
