provider: sportmonks
feed_type: match
description: >-
  Sportmonks, versions 3 and 2: fixtures and livescores, as a list or singly, and version 3's schedules and
  rounds. Kick-off comes from the timestamp, whatever zone was asked for. There is no update time, so
  documents apply in arrival order. Include the teams (participants; localTeam and visitorTeam): version 2
  has no names without them. An answer leaves alone the fields and items of the includes that it lacks.
  A statistic with no shared name keeps its code, or its type id where types are not included.
zone: UTC

layouts:
  - &v3_full
    name: v3_full
    format: json
    lenient: true
    when: >-
      ($.data.scores && $.data.participants && $.data['events', 'lineups', 'statistics']
      && $.data['league', 'season', 'stage', 'group', 'round', 'venue', 'referees', 'coaches', 'formations',
      'metadata'])
      || ($.data[0].scores && $.data[0].participants && $.data[0]['events', 'lineups', 'statistics']
      && $.data[0]['league', 'season', 'stage', 'group', 'round', 'venue', 'referees', 'coaches',
      'formations', 'metadata'])
    each: &one_or_many ["data[?~ >= 0]", "$[?~ == 'data' && @.id]"]
    let:
      state: {first: [state_id, state.id], steps: [as: integer]}
      status: {from: $state, steps: [lookup: v3_status]}
      unplayed: {when: "match($status, 'scheduled|postponed|cancelled')", value: true}
      past_90: {from: $state, steps: [lookup: v3_past_90]}
      home: participants[?lookup(@.meta.location, 'side') == 'home']
      away: participants[?lookup(@.meta.location, 'side') == 'away']
      # The usual code comes first, so that an unknown one holds up only the scores that are not found.
      current: {first: ["scores[?@.description == 'CURRENT']", "scores[?lookup(@.description, 'score') == 'current']"]}
      halftime: {first: ["scores[?@.description == '1ST_HALF']", "scores[?lookup(@.description, 'score') == 'halftime']"]}
      regular: {first: ["scores[?@.description == '2ND_HALF']", "scores[?lookup(@.description, 'score') == 'regular']"]}
      shootout: scores[?lookup(@.description, 'score') == 'shootout']
      clock: periods[?@.ticking == true]
      end: {sum: [$clock.counts_from, $clock.period_length]}
      kickoff:
        first:
          - {from: starting_at_timestamp, steps: [epoch: seconds]}
          - {from: starting_at, steps: [date: {zone_from: $.timezone}]}
    fields:
      <<: &v3_match
        match_id: id
        competition_id: league_id
        gender: {when: "match($home.gender, 'male|female')", from: $home.gender}
        kickoff_date: $kickoff
        kickoff_time: {first: [{when: $state == 13, value: null}, $kickoff]}
        status: $status
        period:
          first:
            - {when: $state == 6 && $clock.minutes > 105 && $end > 105, value: second_half_extratime}
            - {from: $state, steps: [lookup: v3_period]}
        minute:
          stays_unless: "@.periods || $status != 'live' || $state == 9"
          first:
            - {when: $status != 'live' || $state == 9, value: null}
            - {when: $clock.minutes > $end, from: $end}
            - $clock.minutes
        winner: &winner
          first:
            - {when: "!match($status, 'finished|awarded')", value: null}
            - {when: $record.home_score > $record.away_score, value: home}
            - {when: $record.home_score < $record.away_score, value: away}
            - {when: $record.home_score_shootout > $record.away_score_shootout, value: home}
            - {when: $record.home_score_shootout < $record.away_score_shootout, value: away}
            - {when: "$record.home_score >= 0 && $status == 'finished' && $state != 8 && $state != 'FT_PEN'", value: draw}
            - {when: $home.meta.winner == true || $home.id && @.winner_team_id == $home.id, value: home}
            - {when: $away.meta.winner == true || $away.id && @.winner_team_id == $away.id, value: away}
        home_team_id: {first: [{when: $home.placeholder == true, value: null}, $home.id]}
        home_team_name:
          first:
            - {when: $home.placeholder == true, value: null}
            - $home.name
            - {when: "@.placeholder != true", from: name, steps: [split: " vs ", take: 0]}
        home_score:
          first: [{when: $unplayed, value: null}, "$current[?lookup(@.participant, 'side') == 'home'].goals"]
        home_score_halftime:
          first:
            - {when: $unplayed || $state == 2, value: null}
            - $halftime[?lookup(@.participant, 'side') == 'home'].goals
        home_score_regular:
          first: [{when: $past_90 != true, value: null}, "$regular[?lookup(@.participant, 'side') == 'home'].goals"]
        home_score_shootout: $shootout[?lookup(@.participant, 'side') == 'home'].goals
        away_team_id: {first: [{when: $away.placeholder == true, value: null}, $away.id]}
        away_team_name:
          first:
            - {when: $away.placeholder == true, value: null}
            - $away.name
            - {when: "@.placeholder != true", from: name, steps: [split: " vs ", take: 1]}
        away_score:
          first: [{when: $unplayed, value: null}, "$current[?lookup(@.participant, 'side') == 'away'].goals"]
        away_score_halftime:
          first:
            - {when: $unplayed || $state == 2, value: null}
            - $halftime[?lookup(@.participant, 'side') == 'away'].goals
        away_score_regular:
          first: [{when: $past_90 != true, value: null}, "$regular[?lookup(@.participant, 'side') == 'away'].goals"]
        away_score_shootout: $shootout[?lookup(@.participant, 'side') == 'away'].goals
      competition_name: {from: league.name, stays_unless: "@.league"}
      season: {from: season.name, steps: [extract: '\d{4}'], stays_unless: "@.season"}
      stage: {from: stage.name, stays_unless: "@.stage"}
      group_name: {from: group.name, stays_unless: "@.group"}
      round: {from: round.name, stays_unless: "@.round"}
      venue_name: {from: venue.name, stays_unless: "@.venue"}
      referee_name:
        stays_unless: "@.referees[*].referee || length(@.referees) == 0"
        from: referees[?@.type_id == 6].referee.name
      attendance: {from: "metadata[?@.type_id == 578].values.attendance", stays_unless: "@.metadata"}
      home_formation:
        stays_unless: &formations "@.formations || @.metadata[?@.type_id == 159]"
        first: ["formations[?@.location == 'home'].formation", "metadata[?@.type_id == 159].values.home"]
      home_coach_name: {from: "coaches[?@.meta.participant_id == $home.id].display_name", stays_unless: "@.coaches"}
      away_formation:
        stays_unless: *formations
        first: ["formations[?@.location == 'away'].formation", "metadata[?@.type_id == 159].values.away"]
      away_coach_name: {from: "coaches[?@.meta.participant_id == $away.id].display_name", stays_unless: "@.coaches"}
    collections:
      events:
        each: events[*]
        complete: true
        where: "@.rescinded != true"
        let:
          type: {from: type_id, steps: [lookup: v3_event]}
          half: ^.periods[?@.id == $item.period_id].type_id
          kick: {when: "@.type_id == 22 || @.type_id == 23 || $half == 5", value: true}
          had_home_scored: &had_home_scored
            note: The score before an own goal shows which side it counts for.
            when: &own_goal $type == 'own_goal' && match(@.result, '[0-9]+-[0-9]+')
            join:
              - sum: [&home_part {from: result, steps: [split: "-", take: 0]}, value: -1]
              - &away_part {from: result, steps: [split: "-", take: 1]}
            with: "-"
          had_away_scored: &had_away_scored
            when: *own_goal
            join: [*home_part, sum: [*away_part, value: -1]]
            with: "-"
          goals:
            when: $type == 'own_goal'
            from: ^.events[?@.type_id >= 14 && @.type_id <= 16]
        fields: &event
          event_id: id
          type: $type
          period:
            first:
              - {when: $kick, value: shootout}
              - {when: "$half == 1 || $half != 2 && @.minute <= 45", value: first_half}
              - {when: "$half == 2 || @.minute <= 90", value: second_half}
              - {when: "@.minute <= 105", value: first_half_extratime}
              - {when: "@.minute > 105", value: second_half_extratime}
          minute: {when: "!$kick && @.minute >= 0", from: minute}
          extra_minute: {when: "!$kick", from: extra_minute, steps: [null_if: 0]}
          team_id:
            first:
              - when: $had_home_scored == '0-0' || $goals[?~ == 'result' && @ == $had_home_scored]
                from: $home.id
              - when: $had_away_scored == '0-0' || $goals[?~ == 'result' && @ == $had_away_scored]
                from: $away.id
              - participant_id
              - team_id
          player_id: {first: [player_id, player_in_id, $record.player_name]}
          player_name: {first: [player_name, player_in_name], steps: [trim]}
          related_player_id:
            first: [related_player_id, player_out_id, player_assist_id, $record.related_player_name]
          related_player_name:
            first: [related_player_name, player_out_name, player_assist_name]
            steps: [trim]
          info: {first: [info, reason, var_result]}
      lineups:
        each: lineups[*]
        complete: true
        fields:
          team_id: team_id
          player_id: {first: [player_id, $record.player_name]}
          player_name: {from: player_name, steps: [trim]}
          jersey_number: jersey_number
          position: {from: position_id, steps: [lookup: position]}
          is_starter: {from: type_id, steps: [lookup: v3_starter]}
      statistics:
        - &v3_statistics
          each: statistics[*]
          complete: true
          covers: "!match(@.name, 'expected.*|53[0-9]{2}|79[0-9]{2}|96[0-9]{2}')"
          where: >-  # Zeros throughout, or as a side's possession, mean "not measured".
            @.data.value > 0 || @.data.value < 0
            || @.data.value == 0 && @.type_id != 45 && ^.statistics[?@.data.value > 0]
          fields:
            team_id: participant_id
            name: &statistic {first: [{from: type_id, steps: [lookup: v3_statistic]}, type.code, type_id]}
            value: data.value
        - <<: *v3_statistics
          each: xgfixture[*]
          covers: match(@.name, 'expected.*|53[0-9]{2}|79[0-9]{2}|96[0-9]{2}')
      player_statistics:
        each: lineups[*].details[*]
        complete: true
        container: lineups[*].details
        where: "@.data.value >= 0 || @.data.value < 0"
        fields:
          team_id: ^.team_id
          player_id: {first: [^.player_id, {from: ^.player_name, steps: [trim]}]}
          name: *statistic
          value: data.value

  - <<: *v3_full
    name: v3_live
    when: >-
      $.data.scores && $.data.participants && $.data['events', 'lineups', 'statistics']
      || $.data[0].scores && $.data[0].participants && $.data[0]['events', 'lineups', 'statistics']
    fields: *v3_match

  - <<: *v3_full
    name: v3_fixtures
    when: $.data.starting_at && !$.data.finished || $.data[0].starting_at && !$.data[0].finished
    mode: patch

  - <<: *v3_full
    name: v3_schedule
    when: $.data.fixtures[0].state_id || $.data[*]['rounds', 'aggregates', 'fixtures'] && $.data[0].sport_id
    mode: patch
    each: data..fixtures[*]

  - &v2_full
    name: v2_full
    format: json
    lenient: true
    when: >-
      ($.data.localTeam && $.data['events', 'lineup', 'stats'] && $.data['league', 'season', 'stage',
      'group', 'round', 'venue', 'referee', 'localCoach'])
      || ($.data[0].localTeam && $.data[0]['events', 'lineup', 'stats'] && $.data[0]['league', 'season',
      'stage', 'group', 'round', 'venue', 'referee', 'localCoach'])
    each: *one_or_many
    let:
      state: {from: time.status, steps: [upper]}
      status: {from: $state, steps: [lookup: v2_status]}
      unplayed: {when: "match($status, 'scheduled|postponed|cancelled')", value: true}
      first_half:
        when: $state == 'LIVE' && (@.time.minute <= 45 || @.scores.ht_score == null && @.time.minute < 60)
        value: true
      home: localTeam.data
      away: visitorTeam.data
      halftime: {first: [{when: $first_half, value: null}, scores.ht_score], steps: [split: "-"]}
      regular: {first: [{when: $state == 'LIVE', value: null}, scores.ft_score], steps: [split: "-"]}
      kickoff: {from: time.starting_at.timestamp, steps: [epoch: seconds]}
    fields:
      <<: &v2_match
        match_id: id
        competition_id: league_id
        kickoff_date: $kickoff
        kickoff_time: {first: [{when: $state == 'TBA', value: null}, $kickoff]}
        status: $status
        period:
          first:
            - {when: $first_half, value: first_half}
            - {when: $state == 'LIVE', value: second_half}
            - {when: $state == 'ET' && @.time.minute > 105, value: second_half_extratime}
            - {when: $state == 'ET', value: first_half_extratime}
            - {when: $state == 'PEN_LIVE', value: shootout}
            - value: null
        minute:
          first:
            - {when: $first_half && @.time.minute > 45, value: 45}
            - {when: $state == 'LIVE' && @.time.minute > 90, value: 90}
            - {when: "match($state, 'LIVE|ET')", from: time.minute}
            - value: null
        attendance: attendance
        winner: *winner
        home_team_id: {first: [{when: $home.is_placeholder == true, value: null}, localteam_id]}
        home_team_name: {first: [{when: $home.is_placeholder == true, value: null}, $home.name]}
        home_score: {first: [{when: $unplayed, value: null}, scores.localteam_score]}
        home_score_halftime: {from: $halftime, steps: [take: 0]}
        home_score_regular: {from: $regular, steps: [take: 0]}
        home_score_shootout: scores.localteam_pen_score
        home_formation: formations.localteam_formation
        away_team_id: {first: [{when: $away.is_placeholder == true, value: null}, visitorteam_id]}
        away_team_name: {first: [{when: $away.is_placeholder == true, value: null}, $away.name]}
        away_score: {first: [{when: $unplayed, value: null}, scores.visitorteam_score]}
        away_score_halftime: {from: $halftime, steps: [take: 1]}
        away_score_regular: {from: $regular, steps: [take: 1]}
        away_score_shootout: scores.visitorteam_pen_score
        away_formation: formations.visitorteam_formation
      competition_name: {from: league.data.name, stays_unless: "@.league"}
      season: {from: season.data.name, steps: [extract: '\d{4}'], stays_unless: "@.season"}
      stage: {from: stage.data.name, stays_unless: "@.stage"}
      group_name: {from: group.data.name, stays_unless: "@.group"}
      round: {from: round.data.name, stays_unless: "@.round"}
      venue_name: {from: venue.data.name, stays_unless: "@.venue"}
      referee_name: {from: referee.data.fullname, stays_unless: "@.referee"}
      home_coach_name: {from: localCoach.data.common_name, stays_unless: "@.localCoach"}
      away_coach_name: {from: visitorCoach.data.common_name, stays_unless: "@.visitorCoach"}
    collections:
      events:
        # The include "events" has every kind. Without it, three others have one kind each.
        - &v2_events
          each: events.data[*]
          complete: true
          covers: "!match(@.type, '(own_|penalty_)?goal|.*card|substitution')"
          where: "@^~ == 'events' || !@^^.events"
          let:
            type: {from: type, steps: [lookup: v2_event]}
            half: {value: null}
            kick: {when: "search(@.type, 'shootout')", value: true}
            had_home_scored: *had_home_scored
            had_away_scored: *had_away_scored
            goals:
              when: $type == 'own_goal'
              from: ^.data[?match(@.type, 'goal|penalty|own-goal')]
          fields: *event
        - <<: *v2_events
          each: goals.data[*]
          container: "['events', 'goals'].data"
          covers: match(@.type, '(own_|penalty_)?goal')
        - <<: *v2_events
          each: cards.data[*]
          container: "['events', 'cards'].data"
          covers: match(@.type, '.*card')
        - <<: *v2_events
          each: substitutions.data[*]
          container: "['events', 'substitutions'].data"
          covers: "@.type == 'substitution'"
      lineups:
        each: ["lineup.data[*]", "bench.data[*]"]
        complete: true
        fields:
          team_id: team_id
          player_id: {first: [player_id, $record.player_name]}
          player_name: {from: player_name, steps: [trim]}
          jersey_number: number
          position: {from: position, steps: [lookup: position]}
          is_starter: {first: [{when: "@^~ == 'lineup'", value: true}, value: false]}
      statistics:
        each: ["stats.data[*].*", "stats.data[*].*.*"]
        complete: true
        let:
          both_teams: {first: [{when: ^.team_id, from: ^^.data}, ^^^.data]}
        where: >-
          !match(~, 'team_id|fixture_id') && (@ > 0
          || @ == 0 && ~ != 'possessiontime' && $both_teams..[?@ > 0 && !match(~, 'team_id|fixture_id')])
        fields:
          team_id: {first: [^.team_id, ^^.team_id]}
          name:
            first: [{when: ^.team_id, from: "~"}, {join: [^~, "~"], with: .}]
            steps: [lookup: v2_statistic]
          value: "@"
      player_statistics:
        each: ["lineup.data[*].stats.*.*", "bench.data[*].stats.*.*", "lineup.data[*].stats.rating",
               "bench.data[*].stats.rating"]
        where: "@ >= 0"
        let:
          entry: {first: [{when: "@^~ == 'stats'", from: ^^}, ^^^]}
        fields:
          team_id: $entry.team_id
          player_id: {first: [$entry.player_id, {from: $entry.player_name, steps: [trim]}]}
          name:
            first: [{when: "@^~ == 'stats'", from: "~"}, {join: [^~, "~"], with: .}]
            steps: [lookup: v2_statistic]
          value: "@"

  - <<: *v2_full
    name: v2_live
    when: >-
      $.data.localTeam && $.data['events', 'lineup', 'stats']
      || $.data[0].localTeam && $.data[0]['events', 'lineup', 'stats']
    fields: *v2_match

  - <<: *v2_full
    name: v2_fixtures
    when: $.data.localteam_id && $.data.time || $.data[0].localteam_id && $.data[0].time
    mode: patch

  - name: no_results
    format: json
    lenient: true
    when: length($.data) == 0 || match($.message, 'No result.*')
    each: data[*]
    container: $
    fields: {match_id: id}

lookups:
  side:
    values: {home: home, away: away}
  score:
    description: What a score is of. The choices are current, halftime, regular, shootout and other.
    values: {CURRENT: current, 1ST_HALF: halftime, 2ND_HALF: regular, PENALTY_SHOOTOUT: shootout,
             PENALTIES: shootout, 2ND_HALF_ONLY: other, ET: other, EXTRA_TIME: other, EXTRA_TIME_ONLY: other,
             ET_1ST_HALF: other, ET_2ND_HALF: other}
  v3_status:
    description: By state id. 19 (awaiting updates) and 26 (pending) say that the state is not known.
    values: {"1": scheduled, "2": live, "3": break, "4": break, "5": finished, "6": live, "7": finished,
             "8": finished, "9": live, "10": postponed, "11": suspended, "12": cancelled, "13": scheduled,
             "14": awarded, "15": abandoned, "16": scheduled, "17": awarded, "18": suspended, "19": null,
             "20": cancelled, "21": break, "22": live, "23": live, "25": break, "26": null}
  v3_period:
    on_miss: default
    values: {"2": first_half, "22": second_half, "6": first_half_extratime, "23": second_half_extratime,
             "9": shootout}
  v3_past_90:
    description: The states in which the first 90 minutes are over.
    on_miss: default
    values: {"4": true, "5": true, "6": true, "7": true, "8": true, "9": true, "21": true, "23": true,
             "25": true}
  v3_starter:
    values: {"11": true, "12": false}
  v3_event:
    values: {"10": var, "14": goal, "15": own_goal, "16": penalty_goal, "17": penalty_missed,
             "18": substitution, "19": yellow_card, "20": red_card, "21": second_yellow_card,
             "22": shootout_missed, "23": shootout_goal, "1697": var, "126": other, "569": other,
             "570": other, "1514": other, "48995": other, "132791": other, "132792": other}
  v3_statistic:
    on_miss: default
    values: {"34": corners, "41": shots_off_target, "42": shots, "45": possession, "51": offsides,
             "52": goals, "56": fouls, "57": saves, "58": shots_blocked, "78": tackles, "79": assists,
             "80": passes, "81": passes_accurate, "82": pass_accuracy, "83": red_cards, "84": yellow_cards,
             "86": shots_on_target, "116": passes_accurate, "118": rating, "119": minutes_played,
             "1584": pass_accuracy, "5304": expected_goals}
  v2_status:
    ignore_case: true
    values: {NS: scheduled, TBA: scheduled, DELAYED: scheduled, LIVE: live, ET: live, PEN_LIVE: live,
             HT: break, BREAK: break, FT: finished, AET: finished, FT_PEN: finished, POSTP: postponed,
             SUSP: suspended, INT: suspended, ABAN: abandoned, CANCL: cancelled, Deleted: cancelled,
             AWARDED: awarded, WO: awarded, AU: null}
  v2_event:
    values: {goal: goal, own-goal: own_goal, penalty: penalty_goal, missed_penalty: penalty_missed,
             yellowcard: yellow_card, yellowred: second_yellow_card, redcard: red_card, var: var,
             substitution: substitution, subst: substitution, pen_shootout_goal: shootout_goal,
             pen_shootout_miss: shootout_missed}
  v2_statistic:
    on_miss: keep
    values:
      possessiontime: possession
      shots.total: shots
      shots.ongoal: shots_on_target
      shots.offgoal: shots_off_target
      shots.blocked: shots_blocked
      passes.total: passes
      passes.accurate: passes_accurate
      passes.percentage: pass_accuracy
      yellowcards: yellow_cards
      redcards: red_cards
      shots.shots_total: shots
      shots.shots_on_goal: shots_on_target
      goals.scored: goals
      goals.assists: assists
      fouls.committed: fouls
      cards.yellowcards: yellow_cards
      cards.redcards: red_cards
      passing.passes: passes
      passing.accurate_passes: passes_accurate
      passing.passes_accuracy: pass_accuracy
      other.minutes_played: minutes_played
      other.offsides: offsides
      other.saves: saves
      other.tackles: tackles
  position:
    values: {"24": goalkeeper, "25": defender, "26": midfielder, "27": forward, "28": null, "": null,
             G: goalkeeper, D: defender, M: midfielder, A: forward, F: forward}
