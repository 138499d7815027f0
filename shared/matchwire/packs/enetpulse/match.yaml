provider: enetpulse
feed_type: match
description: Enetpulse's lists of football events (sportFK 1) and an event's details, as JSON
zone: UTC

layouts:
  - &layout
    name: with_properties
    format: json
    lenient: true
    when: "$['events', 'event'].*.property && !$['events', 'event'][?@.sportFK && @.sportFK != '1' && @.sportFK != 1]"
    each: [events.*, event.*]
    let:
      home: "event_participants[?lookup(@.number, 'side') == 'home']"
      away: "event_participants[?lookup(@.number, 'side') == 'away']"
      state: {key: [status_type, status_descFK]}
      placeholder: {value: '(Winner|Loser|Runner.up) .*|[1-4][A-L/]+|TB[AD]'}
      team_incidents: event_participants.*.incident
      incidents: {first: [$team_incidents, event_incident]}
    fields:
      <<: &common
        match_id: id
        competition_id: tournament_templateFK
        competition_name: {first: [tournament_stage_name, tournament_template_name]}
        season:
          when: "search(@.tournament_name, '[0-9]{4}')"
          from: tournament_name
          steps: [extract: '\d{4}']
        gender: {when: "match(@.gender, 'male|female')", from: gender}
        kickoff_date: startdate
        kickoff_time: startdate
        status:
          first:
            - {from: $state, steps: [lookup: detailed_status]}
            - {from: status_type, steps: [lookup: status]}
        period: {when: "$record.status == 'live' && @.status_descFK", from: $state, steps: [lookup: period]}
        minute: {when: "$record.status == 'live' && $state != 'inprogress:4'", from: elapsed.*.elapsed}
        winner:
          when: &over "match($record.status, 'finished|awarded')"
          first:
            - {when: "$record.home_score > $record.away_score", value: home}
            - {when: "$record.home_score < $record.away_score", value: away}
            - {when: "$record.home_score_shootout > $record.away_score_shootout", value: home}
            - {when: "$record.home_score_shootout < $record.away_score_shootout", value: away}
            - {when: "$record.home_score != null", value: draw}
        home_team_id: {when: "$record.home_team_name != null", from: $home.participantFK}
        home_team_name: {when: "!match($home.participant.name, $placeholder)", from: $home.participant.name}
        home_score:
          note: A match that has not started stands at 0-0.
          when: &started "!match($record.status, 'scheduled|postponed|cancelled')"
          first:
            - when: "$home.result[?@.result_code == 'penaltyshootout' && @.value >= 0]"
              sum:
                - &home_regular "$home.result[?@.result_code == 'ordinarytime'].value"
                - {from: "$home.result[?@.result_code == 'extratime'].value", steps: [default: 0]}
            - "$home.result[?@.result_code == 'runningscore'].value"
            - "$home.result[?@.result_code == 'finalresult'].value"
            - "$home.result[?lookup(@.result_code, 'result') == 'score'].value"
        home_score_halftime: {when: *started, from: "$home.result[?@.result_code == 'halftime'].value"}
        home_score_regular: {when: *over, from: *home_regular}
        home_score_shootout: "$home.result[?lookup(@.result_code, 'result') == 'shootout'].value"
        away_team_id: {when: "$record.away_team_name != null", from: $away.participantFK}
        away_team_name: {when: "!match($away.participant.name, $placeholder)", from: $away.participant.name}
        away_score:
          when: *started
          first:
            - when: "$away.result[?@.result_code == 'penaltyshootout' && @.value >= 0]"
              sum:
                - &away_regular "$away.result[?@.result_code == 'ordinarytime'].value"
                - {from: "$away.result[?@.result_code == 'extratime'].value", steps: [default: 0]}
            - "$away.result[?@.result_code == 'runningscore'].value"
            - "$away.result[?@.result_code == 'finalresult'].value"
            - "$away.result[?lookup(@.result_code, 'result') == 'score'].value"
        away_score_halftime: {when: *started, from: "$away.result[?@.result_code == 'halftime'].value"}
        away_score_regular: {when: *over, from: *away_regular}
        away_score_shootout: "$away.result[?lookup(@.result_code, 'result') == 'shootout'].value"
      round: "property[?@.name == 'Round'].value"
      venue_name: "property[?@.name == 'VenueName'].value"
      referee_name: "property[?@.name == 'RefereeName'].value"
      attendance: "property[?@.name == 'Spectators'].value"
    collections:
      events:
        # Under each team, an assist and a player who goes off are rows of their own.
        - each: $team_incidents.*
          container: $incidents
          where: "!match(@.incident_code, 'assist|subst')"
          let:
            overrun: &overrun
              note: Added time is sometimes counted on, as 94 for 90+4.
              when: >-
                match(@.elapsed, '9[1-9]|1[0-9][0-9]') && !$home.result[?@.result_code == 'extratime']
                && !search($parent.period, 'extratime')
              sum: [elapsed, value: -90]
            partner: {from: incident_code, steps: [lookup: partner]}
            neighbour: {sum: [id, $partner.step], steps: [as: text]}
            in_same_minute: "^[?@.incident_code == $partner.code && @.elapsed == $item.elapsed]"
            related:
              first:
                - "^[?@.incident_code == $partner.code && @.elapsed == $item.elapsed && @.id == $neighbour]"
                - when: >-
                    count($in_same_minute) == 1
                    && count(@^[?@.incident_code == $item.incident_code && @.elapsed == $item.elapsed]) == 1
                  from: $in_same_minute
          fields:
            <<: &timed
              event_id: id
              period:
                first:
                  - {when: "search($record.type, 'shootout')", value: shootout}
                  - {when: "$record.minute <= 45", value: first_half}
                  - {when: "$record.minute <= 90", value: second_half}
                  - {when: "$record.minute <= 105", value: first_half_extratime}
                  - {when: "$record.minute > 105", value: second_half_extratime}
              minute:
                when: &in_play "!search($record.type, 'shootout')"
                first: [{when: $overrun, value: 90}, elapsed]
              extra_minute: {when: *in_play, first: [{from: elapsed_plus, steps: [null_if: 0]}, $overrun]}
            type:
              first:
                - {when: "@.incident_code == 'subst_in'", value: substitution}
                - {from: incident_typeFK, steps: [lookup: incident_type]}
            team_id: ^^.participantFK
            player_id: {from: ref_participantFK, steps: [null_if: 0]}
            player_name: participant.name
            related_player_id: $related.ref_participantFK
            related_player_name: $related.participant.name
        # Under the event, an incident has a coarse code, and its comment tells the rest.
        - each: event_incident.*
          container: $incidents
          where: "!$team_incidents"
          let:
            overrun: *overrun
            words: {join: [incident_code, comment], with: ": ", steps: [lower]}
          fields:
            <<: *timed
            type:
              first:
                - {when: "match($words, 'goal: .*shoot.?out.*miss.*')", value: shootout_missed}
                - {when: "match($words, 'goal: .*shoot.?out.*')", value: shootout_goal}
                - {when: "match($words, 'goal: (missed penalty|penalty missed).*')", value: penalty_missed}
                - {when: "match($words, 'goal: own goal.*')", value: own_goal}
                - {when: "match($words, 'goal: penalty( kick| scored)?')", value: penalty_goal}
                - {when: "match($words, 'card: (second yellow|yellow card 2).*')", value: second_yellow_card}
                - {when: "match($words, 'card: yellow.*')", value: yellow_card}
                - {when: "match($words, 'card: red.*')", value: red_card}
                - {from: incident_code, steps: [lookup: incident_code]}
            team_id: event_incident_detail.*.participant_id
            player_id: $record.player_name
            player_name: event_incident_detail.*.value
            info: comment
      lineups:
        each: event_participants.*.lineup.*
        container: event_participants.*.lineup
        let:
          role: {from: lineup_typeFK, steps: [lookup: role]}
        where: $role != 'absent'
        fields:
          team_id: ^^.participantFK
          player_id: participantFK
          player_name: participant.name
          jersey_number: {from: shirt_number, steps: [null_if: 0]}
          position: {from: lineup_typeFK, steps: [lookup: position]}
          is_starter: {first: [{when: $role == 'substitute', value: false}, value: true]}

  - <<: *layout
    name: without_properties
    when: "$['events', 'event'] && !$['events', 'event'][?@.sportFK && @.sportFK != '1' && @.sportFK != 1]"
    fields: *common

lookups:
  side:
    values: {1: home, 2: away}
  result:
    description: What a result is of, where the rules do not find it by its usual code. It is score, shootout or other.
    values: {runningscore: score, finalresult: other, penaltyshootout: shootout, halftime: other, ordinarytime: other,
             extratime: other, overallscore: other}
  status:
    values:
      notstarted: scheduled
      started: live
      inprogress: live
      finished: finished
      interrupted: suspended
      postponed: postponed
      cancelled: cancelled
      deleted: cancelled
  detailed_status:
    description: By status_type and status_descFK, where the second says more than the first
    on_miss: default
    values:
      "inprogress:10": break
      "inprogress:14": break
      "inprogress:20": break
      "notstarted:5": postponed
      "cancelled:5": postponed
      "cancelled:17": abandoned
      "interrupted:17": abandoned
      "finished:190": awarded
  period:
    values:
      "started:1": null
      "inprogress:2": first_half
      "inprogress:3": second_half
      "inprogress:8": first_half_extratime
      "inprogress:9": second_half_extratime
      "inprogress:4": shootout
  incident_type:
    values:
      7: goal
      8: penalty_goal
      9: penalty_missed
      10: own_goal
      11: shootout_missed
      12: shootout_goal
      14: yellow_card
      15: second_yellow_card
      16: red_card
      18: goal  # This and the next three are in extra time.
      19: penalty_missed
      28: penalty_goal
      41: own_goal
      33: var  # This and the rest are cancelled goals, penalties and cards.
      60: var
      61: var
      62: var
      70: var
  incident_code:
    values: {goal: goal, subst: substitution, substitution: substitution, var: var}
  partner:
    description: The row that names an incident's second player, and how far its id usually lies
    on_miss: default
    values:
      goal: {code: assist, step: 1}
      subst_in: {code: subst, step: -1}
  role:
    description: The line-up also lists the injured, the suspended and the coach, who are all absent from the pitch.
    values: {1: starter, 2: starter, 3: starter, 4: starter, 5: substitute, 7: absent, 8: absent, 10: absent}
  position:
    on_miss: default
    values: {1: goalkeeper, 2: defender, 3: midfielder, 4: forward}
