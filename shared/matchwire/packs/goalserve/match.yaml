provider: goalserve
feed_type: match
description: Goalserve's soccer live scores, results and commentaries, as XML or JSON
zone: UTC

layouts:
  - &full_scores
    name: scores_with_substitutions
    view: scores
    format: xml
    read: {json_too: true}
    lenient: true
    when: "$.scores.sport == 'soccer' && $.scores.category.matches.match.events.event[?@.type == 'subst']"
    each: scores.category[*].matches[*].match[*]
    nulls: &nulls ["", "?"]
    let: &let
      match: "@"
      placeholder: {value: '(Winner|Loser|Runner.up) .*|[WL][0-9]+|[1-4][A-L/]+|TB[ACD]'}
      state:
        note: The status is the kick-off time before the match, and the minute during it.
        first:
          - {when: "match(@.status, '[0-9]+:[0-9]+')", value: scheduled}
          - {when: "match(@.status, '[0-9]+([+][0-9]*)?')", value: live}
          - {from: status, steps: [lookup: status]}
      listed:
        note: A match whose incidents are not covered has an empty list, which says nothing.
        when: "@.events.event || @.localteam.goals == 0 && @.visitorteam.goals == 0"
        from: events
      measured: {join: ["stats.*.*.*"], steps: [replace: {pattern: '[^1-9]'}, null_if: ""]}
      home_kicks: {first: [penalty.localteam, localteam.pen_score], steps: [as: integer]}
      away_kicks: {first: [penalty.visitorteam, visitorteam.pen_score], steps: [as: integer]}
    fields:
      <<: &results
        <<: &common
          match_id:
            note: id differs from feed to feed, but static_id does not. The scores' fix_id is the commentaries' id.
            first: [static_id, fix_id, id]
          kickoff_date: {from: formatted_date, steps: [date: {format: "%d.%m.%Y"}]}
          kickoff_time:
            when: "match(@.time, '[0-9]+:[0-9]+') && $record.kickoff_date != null"
            join: [formatted_date, time]
            steps: [date: {format: "%d.%m.%Y %H:%M"}]
          status: $state
          period:
            when: "$record.status == 'live'"
            first:
              - {from: status, steps: [lookup: period]}
              - {when: "$record.minute <= 45", value: first_half}
              - {when: "$record.minute <= 90", value: second_half}
          minute:
            when: "$record.status == 'live' && !match(@.status, 'P|Penalties')"
            first:
              - {when: "match(@.status, '[0-9].*')", from: status}
              - {when: "match(@.timer, '[0-9].*')", from: timer}
            steps: [extract: '\d+']
          winner:
            when: "match($record.status, 'finished|awarded')"
            first:
              - {when: "$record.home_score > $record.away_score", value: home}
              - {when: "$record.home_score < $record.away_score", value: away}
              - {when: "$home_kicks > $away_kicks", value: home}
              - {when: "$home_kicks < $away_kicks", value: away}
              - {when: "$record.home_score != null && !search(@.status, 'Pen')", value: draw}
          home_team_id: {when: "$record.home_team_name != null", first: [localteam.id, localteam.name]}
          home_team_name: {when: "!match(@.localteam.name, $placeholder)", from: localteam.name}
          home_score:
            when: &started "!match($record.status, 'scheduled|postponed|cancelled')"
            from: localteam.goals
          away_team_id: {when: "$record.away_team_name != null", first: [visitorteam.id, visitorteam.name]}
          away_team_name: {when: "!match(@.visitorteam.name, $placeholder)", from: visitorteam.name}
          away_score: {when: *started, from: visitorteam.goals}
        competition_id: ^^.id
        competition_name: {from: ^^.name, steps: [replace: {pattern: ' - .*'}]}
        stage: {when: "search(@^^.name, ' - ')", from: ^^.name, steps: [extract: ' - (.*)']}
        home_score_halftime: {from: ht.score, steps: &home_part [extract: '^\D*?(\d*) ?-', null_if: ""]}
        home_score_regular:
          when: &over "$record.status == 'finished'"
          first:
            - {when: &full_time "match(@.status, 'FT|Full-time')", from: localteam.goals}
            - {from: ft.score, steps: *home_part}
        home_score_shootout: $home_kicks
        away_score_halftime: {from: ht.score, steps: &away_part [extract: '- ?(\d*)', null_if: ""]}
        away_score_regular:
          when: *over
          first: [{when: *full_time, from: visitorteam.goals}, {from: ft.score, steps: *away_part}]
        away_score_shootout: $away_kicks
      venue_name: {from: venue, stays_unless: "@.venue"}
    collections:
      events: &listed_events
        each: events.event[*]
        container: $listed
        let:
          side: {from: team, steps: &side [lookup: side]}
          code: type
          <<: &clock
            clock: {from: minute, steps: [&digits {replace: {pattern: '^\D+|\+$'}}, match_minute]}
            overrun:
              note: Added time is sometimes counted on, as 94 for 90+4.
              when: $clock > 90 && match($match.status, 'FT|Full-time|Second Half|90([+][0-9]*)?')
              sum: [$clock, value: -90]
        fields:
          <<: &incident
            event_id:
              note: eventid is only a position in the list.
              key:
                - $record.team_id
                - {from: $code, steps: [lookup: key_code]}
                - {join: [minute, {from: extra_min, steps: [null_if: 0]}], with: +}
                - $record.player_id
              numbered: true
            period:
              first:
                - {when: "$record.minute <= 45", value: first_half}
                - {when: "$record.minute <= 90", value: second_half}
                - {when: "$record.minute > 105", value: second_half_extratime}
                - {when: "$record.minute > 90 && match($match.status, 'A?ET')", value: first_half_extratime}
            minute: {first: [{when: $overrun, value: 90}, $clock]}
            extra_minute:
              first:
                - {from: extra_min, steps: [null_if: 0]}
                - {from: minute, steps: [*digits, added_minutes]}
                - $overrun
            team_id: &team
              first:
                - {when: "$side == 'home'", from: $parent.home_team_id}
                - {when: "$side == 'away'", from: $parent.away_team_id}
          type:
            first:
              - {when: "@.type == 'goal' && search(@.player, '[(]o[.]g[.][)]')", value: own_goal}
              - {when: "@.type == 'goal' && search(@.player, '[(]pen[.][)]')", value: penalty_goal}
              - {from: type, steps: [lookup: event]}
          player_id: {first: [playerId, $record.player_name]}
          player_name: {from: player, steps: [replace: {pattern: '\((o\.g|pen)\.\)'}, trim, null_if: ""]}
          related_player_id: {when: &two_players "match(@.type, 'goal|subst')", first: [assistid, assist]}
          related_player_name: {when: *two_players, from: assist}
          info: {when: "!match(@.type, 'goal|subst')", from: assist}

  - &scores
    <<: *full_scores
    name: livescore
    when: "$.scores.sport == 'soccer' && $.scores.updated"
    collections:
      events: {<<: *listed_events, covers: "@.type != 'substitution'"}

  - <<: *scores
    name: results
    when: "$.scores.sport == 'soccer'"
    fields: *results

  - &commentaries
    name: commentaries_with_scores
    view: commentaries
    format: xml
    read: {json_too: true}
    lenient: true
    when: $.commentaries.tournament.match.localteam.ht_score && (!$.commentaries.sport || $.commentaries.sport == 'soccer')
    each: commentaries.tournament[*].match[*]
    nulls: *nulls
    let:
      <<: *let
      listed:
        when: "@.summary.*.goals.player || !(@.localteam.goals > 0 || @.visitorteam.goals > 0)"
        from: summary
    fields:
      <<: &detail
        <<: *common
        competition_id: ^.id
        competition_name: {from: ^.name, steps: [replace: {pattern: '^([^:]*?) - ', with: '\1: '}]}
        venue_name: matchinfo.stadium.name
        referee_name: matchinfo.referee.name
        attendance: {from: matchinfo.attendance.name, steps: [replace: {pattern: '[,. ]'}, null_if: 0]}
        home_formation: teams.localteam.formation
        home_coach_name: coaches.localteam.coach.name
        away_formation: teams.visitorteam.formation
        away_coach_name: coaches.visitorteam.coach.name
      home_score_halftime: {when: *started, from: localteam.ht_score}
      home_score_regular: {when: *over, from: localteam.ft_score}
      home_score_shootout: $home_kicks
      away_score_halftime: {when: *started, from: visitorteam.ht_score}
      away_score_regular: {when: *over, from: visitorteam.ft_score}
      away_score_shootout: $away_kicks
    collections:
      events:
        - each: summary.*.*.player[*]
          container: $listed
          where: "!($sent_off && $code == 'yellowcards' && @.minute == $second_booking.minute)"
          let:
            <<: *clock
            code: ^~
            second_booking:
              note: It stands among the yellow cards and among the red ones. The red one stands for both.
              when: count(^^.yellowcards.player[?@.name == $item.name]) == 2
              last: ^^.yellowcards.player[?@.name == $item.name]
              order_by: minute
            sent_off: {when: $second_booking, from: "^^.redcards.player[?@.name == $item.name]"}
            side:
              note: An own goal counts for the side whose line-up lacks the player.
              first:
                - when: "@.owngoal == true && $match['teams', 'substitutes'].*.player[?@.id == $item.id]"
                  from: "$match['teams', 'substitutes'].*.player[?@.id == $item.id]^~"
                  steps: [lookup: opponent]
                - ^^~
              steps: *side
          fields:
            <<: *incident
            type:
              first:
                - {when: "@.var_cancelled == true", value: var}
                - {when: "@.penalty_missed == true || search(@.minute, 'miss')", value: penalty_missed}
                - {when: "@.owngoal == true", value: own_goal}
                - {when: "@.penalty == true", value: penalty_goal}
                - {when: $sent_off && $code == 'redcards', value: second_yellow_card}
                - {from: $code, steps: [lookup: event]}
            player_id: &player {first: [id, name]}
            player_name: name
            related_player_id: {first: [assist_id, assist_name]}
            related_player_name: assist_name
            info: comment
        - each: substitutions.*.substitution[*]
          container: $listed
          let:
            <<: *clock
            code: {value: subst}
            side: {from: ^~, steps: *side}
          fields:
            <<: *incident
            type: {value: substitution}
            player_id: {first: [on_id, on]}
            player_name: on
            related_player_id: {first: [off_id, off]}
            related_player_name: off
      lineups:
        each: ["teams.*.player[*]", "substitutes.*.player[*]"]
        container: teams
        where: "@.id != '' || @.name != ''"
        let: {side: {from: ^~, steps: *side}}
        fields:
          team_id: *team
          player_id: *player
          player_name: name
          jersey_number: number
          position: {from: pos, steps: [lookup: position]}
          is_starter: {first: [{when: "@^^~ == 'teams'", value: true}, value: false]}
      statistics:
        each: stats.*.*.*
        where: >-  # Zeros throughout, or as a side's possession, mean "not measured".
          match(@, '-?[0-9.]+%?') && !(@^~ == 'possestiontime' && match(@, '0%?')) && length($measured) > 0
        let: {side: {from: ^^~, steps: *side}}
        fields:
          team_id: *team
          name: {join: [^~, "~"], with: _, steps: [replace: {pattern: _total$}, lookup: statistic]}
          value: {from: "@", steps: [replace: {pattern: "%"}]}
      player_statistics:
        each: player_stats.*.player[*].*
        where: "match(@, '-?[0-9.]+') && !match(@~, 'id|num|posx|posy|formation_pos')"
        let: {side: {from: ^^~, steps: *side}}
        fields:
          team_id: *team
          player_id: {first: [^.id, ^.name]}
          name: {from: "~", steps: [lookup: statistic]}
          value: "@"

  - <<: *commentaries
    name: commentaries
    when: $.commentaries && (!$.commentaries.sport || $.commentaries.sport == 'soccer')
    fields: *detail

same_root:
  - note: A match can gain its static_id later, and its other ids differ from feed to feed.
    fields: [kickoff_date, home_team_id, away_team_id]

same_item:
  # Scores and commentaries give one incident different minutes and player ids, and each can lack a card.
  events:
    fields: [team_id, type]
    within: {minute: 3}
    in_every_view: match(@.type, '(own_|penalty_)?goal')

lookups:
  status:
    ignore_case: true
    values:
      Not Started: scheduled
      TBA: scheduled
      Delayed: scheduled
      First Half: live
      Second Half: live
      ET: live
      Extra Time: live
      P: live
      Penalties: live
      HT: break
      Half-time: break
      Break Time: break
      FT: finished
      Full-time: finished
      AET: finished
      Pen.: finished
      Postp.: postponed
      Post.: postponed
      Postponed: postponed
      Susp.: suspended
      Suspended: suspended
      Int.: suspended
      Aban.: abandoned
      Abandoned: abandoned
      Cancl.: cancelled
      Canc.: cancelled
      Cancelled: cancelled
      Awarded: awarded
      WO: awarded
  period:
    on_miss: default
    ignore_case: true
    values: {First Half: first_half, Second Half: second_half, P: shootout, Penalties: shootout}
  event:
    values:
      goal: goal
      goals: goal
      yellowcard: yellow_card
      yellowcards: yellow_card
      yellowred: second_yellow_card
      redcard: red_card
      redcards: red_card
      subst: substitution
      pen miss: penalty_missed
      var: var
  key_code:
    description: Gives an incident the same code in scores and in commentaries
    on_miss: keep
    values: {goals: goal, yellowcards: yellowcard, redcards: redcard, yellowred: redcard}
  side:
    values: {localteam: home, visitorteam: away}
  opponent:
    values: {localteam: visitorteam, visitorteam: localteam}
  position:
    on_miss: keep
    values: {G: goalkeeper, D: defender, M: midfielder, F: forward, A: forward}
  statistic:
    on_miss: keep
    values:
      possestiontime: possession
      shots_total: shots
      shots_ongoal: shots_on_target
      shots_on_goal: shots_on_target
      shots_offgoal: shots_off_target
      fouls_commited: fouls
      fouls_committed: fouls
      yellowcards: yellow_cards
      redcards: red_cards
      passes_acc: passes_accurate
