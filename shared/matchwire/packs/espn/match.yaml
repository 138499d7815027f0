provider: espn
feed_type: match
description: >-
  ESPN's soccer scoreboard, a team's schedule, and the summary of one match. ESPN's other sports have the same
  shape, and are told apart by their uid, which for soccer starts with s:600, or by the team's address.
zone: UTC

layouts:
  - name: scoreboard
    format: json
    lenient: true
    when: >-
      !$.team && !($.events[0].uid && !match($.events[0].uid, 's:600~.*'))
      && !($.leagues[0].uid && !match($.leagues[0].uid, 's:600~.*'))
    each: events[*]
    let: &let
      match: competitions[0]
      date: {first: [date, $match.date]}
      state: {first: [$match.status, status]}
      home: "$match.competitors[?lookup(@.homeAway, 'side') == 'home']"
      away: "$match.competitors[?lookup(@.homeAway, 'side') == 'away']"
      placeholder: {value: 'TB[AD]( .*)?|.*(Winner|Loser|Runner.[Uu]p|(nd|rd) Place)( .*)?'}
    fields:
      <<: &match
        match_id: id
        season: season.year
        kickoff_date: $date
        kickoff_time: {when: "$match.timeValid != false && @.timeValid != false", from: $date}
        status:
          first:
            - {when: "$state.type.state == 'pre' && search($state.type.name, 'DELAY')", value: scheduled}
            - {from: $state.type.name, steps: [lookup: status]}
        period: {when: "$record.status == 'live'", from: $state.period, steps: [lookup: period]}
        minute:
          when: "$record.status == 'live' && $record.period != 'shootout'"
          from: $state.displayClock
          steps: [extract: '^\d+']
        winner:
          when: "match($record.status, 'finished|awarded')"
          first:
            - {when: "$record.home_score > $record.away_score", value: home}
            - {when: "$record.home_score < $record.away_score", value: away}
            - {when: "$record.home_score_shootout > $record.away_score_shootout", value: home}
            - {when: "$record.home_score_shootout < $record.away_score_shootout", value: away}
            - when: "$record.status == 'finished' && $record.home_score >= 0 && !search($state.type.name, 'PEN')"
              value: draw
            - {when: "$home.winner == true", value: home}
            - {when: "$away.winner == true", value: away}
        home_team_id: {when: "$record.home_team_name != null", from: $home.team.id}
        home_team_name: {when: "!match($home.team.displayName, $placeholder)", from: $home.team.displayName}
        home_score:
          note: A match that has not started stands at 0-0.
          when: &started "!match($record.status, 'scheduled|postponed|cancelled')"
          first: [$home.score.displayValue, $home.score.value, $home.score]
        home_score_regular: {when: &no_extra_time "$state.type.name == 'STATUS_FULL_TIME'", from: $record.home_score}
        home_score_shootout: {first: [$home.shootoutScore, $home.score.shootoutScore]}
        away_team_id: {when: "$record.away_team_name != null", from: $away.team.id}
        away_team_name: {when: "!match($away.team.displayName, $placeholder)", from: $away.team.displayName}
        away_score: {when: *started, first: [$away.score.displayValue, $away.score.value, $away.score]}
        away_score_regular: {when: *no_extra_time, from: $record.away_score}
        away_score_shootout: {first: [$away.shootoutScore, $away.score.shootoutScore]}
      competition_id:
        first:
          - {when: "search(@.uid, '~l:')", from: uid, steps: [extract: '~l:(\d+)']}
          - $.leagues[0].id
      competition_name:
        note: The scoreboard of all leagues names none of them.
        stays_unless: $.leagues[?@.id == $record.competition_id]
        from: $.leagues[?@.id == $record.competition_id].name
      stage:
        note: In a league the slug only repeats the season's name.
        when: "!match(@.season.slug, '[0-9]{4}.*')"
        from: season.slug
      group_name:
        when: "search($match.altGameNote, ', Group ')"
        from: $match.altGameNote
        steps: [extract: ', (Group [^,]*)']
      venue_name: {first: [$match.venue.fullName, venue.displayName], stays_unless: "$match.venue || @.venue"}
      attendance: {from: $match.attendance, stays_unless: $match.attendance && $match.attendance != 0}
    collections:
      events:
        each: $match.details[*]
        covers: "!match(@.type, 'substitution|var|penalty_missed|shootout_missed')"
        let:
          player: athletesInvolved[0]
          kind:
            note: Coarser than type.id, which changes when a goal is later called a header.
            first:
              - {when: "@.shootout == true", value: kick}
              - {when: "@.scoringPlay == true", value: goal}
              - {when: "@.redCard == true", value: red}
              - {when: "@.yellowCard == true", value: yellow}
              - type.id
        fields: &event
          event_id:
            key: [team.id, $kind, {when: $kind != 'kick', from: clock.displayValue}, $player.id]
            numbered: true
          type:
            first:
              - {when: "$kind == 'kick' && @.scoringPlay == true", value: shootout_goal}
              - {when: "$kind == 'kick'", value: shootout_missed}
              - {when: "$kind == 'goal' && @.ownGoal == true", value: own_goal}
              - {when: "$kind == 'goal' && @.penaltyKick == true", value: penalty_goal}
              - {when: "$kind == 'goal'", value: goal}
              - {when: "$kind == 'red' && @.yellowCard == true", value: second_yellow_card}
              - {when: "$kind == 'red'", value: red_card}
              - {when: "$kind == 'yellow'", value: yellow_card}
              - {when: "@.penaltyKick == true", value: penalty_missed}
              - {from: type.text, steps: [replace: {pattern: '^VAR\b.*', with: VAR}, lookup: event]}
          period:
            first:
              - {when: "$kind == 'kick'", value: shootout}
              - {when: "$record.minute <= 45", value: first_half}
              - {when: "$record.minute <= 90", value: second_half}
              - {when: "$record.minute <= 105", value: first_half_extratime}
              - {when: "$record.minute > 105", value: second_half_extratime}
          minute: {when: "$kind != 'kick'", from: clock.displayValue, steps: [match_minute]}
          extra_minute: {when: "$kind != 'kick'", from: clock.displayValue, steps: [added_minutes]}
          team_id: team.id
          player_id: {first: [$player.id, $player.displayName]}
          player_name: $player.displayName
          info: type.text
      statistics:
        each: $match.competitors[*].statistics[*]
        # Scoreboard and summary each have some that the other lacks, so they delete only a statistic
        # that is stored under ESPN's name for it, and now has a shared one.
        covers: &renamed match(@.name, 'passPct|totalGoals|goalAssists')
        let:
          figures: $match.competitors[*].statistics
        where: &measured >-  # A match that nobody measures has zeros for possession and shots.
          $state.type.state != 'pre' && !search($state.type.name, 'POSTPONED|CANCEL')
          && (!$figures[?@.name == 'possessionPct'] || search(@.displayValue, '[1-9]') && @.name == 'possessionPct'
          || @.name != 'possessionPct'
          && $figures[?match(@.name, 'possessionPct|totalShots') && search(@.displayValue, '[1-9]')])
        fields: &statistic
          team_id: ^.team.id
          name: {from: name, steps: [lookup: statistic]}
          value:
            note: Every percentage but possession comes as a fraction.
            first:
              - when: "match(@.name, '.*Pct') && @.name != 'possessionPct' && match(@.displayValue, '0?[.].*|1([.]0*)?')"
                from: displayValue
                steps: [multiply: 100]
              - {from: displayValue, steps: [null_if: ["-", "--"], replace: {pattern: "%$"}]}

  - name: schedule
    format: json
    lenient: true
    when: $.team && (!$.team.clubhouse || search($.team.clubhouse, '/soccer/'))
    each: events[*]
    let: *let
    fields:
      <<: *match
      competition_id: league.id
      competition_name: league.name

  - name: summary
    format: json
    lenient: true
    when: "$.header.competitions && !($.header.uid && !match($.header.uid, 's:600~.*'))"
    each: header
    let: *let
    fields:
      <<: *match
      competition_id: league.id
      competition_name: league.name
      venue_name: {from: $.gameInfo.venue.fullName, stays_unless: $.gameInfo.venue}
      attendance:
        from: $.gameInfo.attendance
        stays_unless: $.gameInfo.attendance && $.gameInfo.attendance != 0
      referee_name: {from: "$.gameInfo.officials[0].displayName", stays_unless: $.gameInfo}
      home_score_halftime: {when: &past_first_half "$home.linescores[1]", from: "$home.linescores[0].displayValue"}
      home_formation: "$.rosters[?@.homeAway == 'home'].formation"
      away_score_halftime: {when: *past_first_half, from: "$away.linescores[0].displayValue"}
      away_formation: "$.rosters[?@.homeAway == 'away'].formation"
    collections:
      events:
        - each: $.keyEvents[*]
          where: "@.shootout != true && !match(@.type.text, 'Kickoff|Halftime.*|(Start|End) .*')"
          let:
            player:
              note: A player who is only named has his id in the line-up.
              first:
                - {when: "@.participants[0].athlete.id", from: "participants[0].athlete"}
                - last: "$.rosters[*].roster[?@.athlete.displayName == $item.participants[0].athlete.displayName].athlete"
                  order_by: {when: "^^.team.id == $item.team.id", value: 1}
                - participants[0].athlete
            related:
              first:
                - {when: "@.participants[1].athlete.id", from: "participants[1].athlete"}
                - last: "$.rosters[*].roster[?@.athlete.displayName == $item.participants[1].athlete.displayName].athlete"
                  order_by: {when: "^^.team.id == $item.team.id", value: 1}
                - participants[1].athlete
            kind:
              first:
                - {when: "@.scoringPlay == true", value: goal}
                - {when: "@.type.text == 'Red Card'", value: red}
                - {when: "@.type.text == 'Yellow Card'", value: yellow}
                - type.id
          fields:
            <<: *event
            type:
              first:
                - {when: "$kind == 'goal' && @.type.text == 'Own Goal'", value: own_goal}
                - {when: "$kind == 'goal' && match(@.type.text, 'Penalty.*')", value: penalty_goal}
                - {when: "$kind == 'goal'", value: goal}
                - {from: type.text, steps: [replace: {pattern: '^VAR\b.*', with: VAR}, lookup: event]}
            related_player_id: {first: [$related.id, $related.displayName]}
            related_player_name: $related.displayName
        - each: $.shootout[*].shots[*]
          container: $.keyEvents
          fields:
            event_id: {key: [^.id, value: kick, value: null, playerId], numbered: true}
            type: {first: [{when: "@.didScore == true", value: shootout_goal}, value: shootout_missed]}
            period: {value: shootout}
            team_id: ^.id
            player_id: {first: [playerId, player]}
            player_name: player
            info: {when: "@.didScore == true", value: Penalty - Scored}
      lineups:
        each: $.rosters[*].roster[*]
        container: $.rosters[*].roster
        fields:
          team_id: ^.team.id
          player_id: {first: [athlete.id, athlete.displayName]}
          player_name: athlete.displayName
          jersey_number: jersey
          position: {from: position.abbreviation, steps: [replace: {pattern: '-[LR]$'}, lookup: position]}
          is_starter: starter
      statistics:
        each: $.boxscore.teams[*].statistics[*]
        covers: *renamed
        let:
          figures: $.boxscore.teams[*].statistics
        where: *measured
        fields: *statistic
      player_statistics:
        each: $.rosters[*].roster[*].stats[*]
        container: $.rosters[*].roster
        where: "$state.type.state != 'pre' && !search($state.type.name, 'POSTPONED|CANCEL')"
        fields:
          <<: *statistic
          team_id: ^^.team.id
          player_id: {first: [^.athlete.id, ^.athlete.displayName]}

lookups:
  side:
    values: {home: home, away: away}
  position:
    values: {G: goalkeeper, D: defender, CD: defender, LB: defender, RB: defender, SW: defender,
             M: midfielder, DM: midfielder, CM: midfielder, LM: midfielder, RM: midfielder, AM: midfielder,
             F: forward, CF: forward, LF: forward, RF: forward, RCF: forward, LCF: forward,
             LWB: defender, RWB: defender, LW: forward, RW: forward, ST: forward, SUB: null, "-": null}
  status:
    values:
      STATUS_SCHEDULED: scheduled
      STATUS_TBD: scheduled
      STATUS_IN_PROGRESS: live
      STATUS_FIRST_HALF: live
      STATUS_SECOND_HALF: live
      STATUS_OVERTIME: live
      STATUS_EXTRA_TIME: live
      STATUS_IN_PROGRESS_ET: live
      STATUS_SHOOTOUT: live
      STATUS_IN_PROGRESS_PEN: live
      STATUS_HALFTIME: break
      STATUS_HALFTIME_ET: break
      STATUS_END_PERIOD: break
      STATUS_END_OF_REGULATION: break
      STATUS_END_OF_EXTRATIME: break
      STATUS_FULL_TIME: finished
      STATUS_FINAL: finished
      STATUS_FINAL_AET: finished
      STATUS_FINAL_ET: finished
      STATUS_FINAL_AGT: finished
      STATUS_FINAL_PEN: finished
      STATUS_POSTPONED: postponed
      STATUS_DELAYED: suspended
      STATUS_RAIN_DELAY: suspended
      STATUS_SUSPENDED: suspended
      STATUS_ABANDONED: abandoned
      STATUS_CANCELED: cancelled
      STATUS_FORFEIT: awarded
  period:
    values: {0: null, 1: first_half, 2: second_half, 3: first_half_extratime, 4: second_half_extratime, 5: shootout}
  event:
    description: Incidents that none of the flags explains
    ignore_case: true
    values:
      Yellow Card: yellow_card
      Red Card: red_card
      Substitution: substitution
      Penalty - Missed: penalty_missed
      Penalty - Saved: penalty_missed
      Penalty - Hit Woodwork: penalty_missed
      VAR: var
  statistic:
    on_miss: keep
    values:
      possessionPct: possession
      totalShots: shots
      shotsOnTarget: shots_on_target
      blockedShots: shots_blocked
      wonCorners: corners
      foulsCommitted: fouls
      yellowCards: yellow_cards
      redCards: red_cards
      totalPasses: passes
      accuratePasses: passes_accurate
      totalTackles: tackles
      passPct: pass_accuracy
      totalGoals: goals
      goalAssists: assists
