provider: openligadb
feed_type: match
description: Matches of OpenLigaDB, from its REST API in either letter case and from its SOAP service
zone: Europe/Berlin

layouts:
  - &rest
    name: rest
    format: json
    lenient: true
    ignore_case: true
    when: "$[0].matchID && $[0].leagueName || length($) == 0"
    each: "[*]"
    updated_at: lastUpdateDateTime
    let: &let
      home_id: team1.teamId
      home_name: team1.teamName
      away_id: team2.teamId
      away_name: team2.teamName
      group: {from: group.groupName, steps: [trim]}
      goals: goals[*]
      results: matchResults
      placeholder:
        value: '(Sieger|Verlierer|Gewinner|Zweiter|Dritter) .*|[WL][0-9]+|[1-3][A-L/]+|N\.N\.|TBD'
      league: {when: "search($group, 'Spieltag')", value: true}
      # A goal gives the score after it. The kicks of a shoot-out are goals too, mostly with no minute.
      last_goal:
        last: >-
          goals[?@.matchMinute > 0 && !search(@.comment, 'Elfmeterschie')
          && !(@.isPenalty == true && @.matchMinute >= 120)]
        order_by: &total {sum: [scoreTeam1, scoreTeam2]}
      last_kick:
        last: >-
          goals[?search(@.comment, 'Elfmeterschie')
          || !$league && @.isPenalty == true && !(@.matchMinute > 0 && @.matchMinute < 120)]
        order_by: *total
      called_kicks: goals[?search(@.comment, 'Elfmeterschie')]
      first_half_goals: goals[?@.matchMinute > 0 && @.matchMinute <= 45]
      extra_time_goals: goals[?!$league && @.matchMinute > 90]
      home_goals: {from: $last_goal.scoreTeam1, steps: &number [as: integer]}
      away_goals: {from: $last_goal.scoreTeam2, steps: *number}
      home_total: {from: $last_kick.scoreTeam1, steps: *number}
      away_total: {from: $last_kick.scoreTeam2, steps: *number}
      # Leagues number the kinds of result in their own ways, or not at all, so the names decide too.
      known: {value: 'Ende|Endstand|Halbzeit|90|Nachspielzeit|Verl|Elfmeter'}
      final: >-
        $results[?@.resultTypeId == 2 || !(@.resultTypeId > 0) && search(@.resultName, 'Ende|Endstand')
        || @.resultTypeId != 1 && @.resultTypeId != 2 && !search(@.resultName, $known)
        && lookup(@.resultName, 'result') == 'final']
      halftime: "$results[?@.resultTypeId == 1 || !(@.resultTypeId > 0) && search(@.resultName, 'Halbzeit')]"
      after_90: "$results[?@.resultTypeId != 1 && @.resultTypeId != 2 && search(@.resultName, '90|Nachspielzeit')]"
      after_120: >-
        $results[?search(@.resultName, 'Verl')
        || @.resultTypeId != 1 && @.resultTypeId != 2 && !search(@.resultName, $known)
        && lookup(@.resultName, 'result') == 'extra_time']
      after_kicks: >-
        $results[?@.pointsTeam1 != @.pointsTeam2 && (search(@.resultName, 'Elfmeter')
        || @.resultTypeId != 1 && @.resultTypeId != 2 && !search(@.resultName, $known)
        && lookup(@.resultName, 'result') == 'shootout')]
      shootout:
        note: Some leagues copy the final score into every kind of result.
        when: >-
          !($after_kicks.pointsTeam1 == $after_120.pointsTeam1 && $after_kicks.pointsTeam2 == $after_120.pointsTeam2)
          && !($after_kicks.pointsTeam1 == $after_90.pointsTeam1 && $after_kicks.pointsTeam2 == $after_90.pointsTeam2)
          && !($after_kicks.pointsTeam1 == $final.pointsTeam1 && $after_kicks.pointsTeam2 == $final.pointsTeam2
          && !$after_120 && !$after_90 && ($league || $home_goals == $final.pointsTeam1 && $away_goals == $final.pointsTeam2))
        from: $after_kicks
      extra_time:
        when: >-
          $shootout || !$league
          && !($after_120.pointsTeam1 < $final.pointsTeam1 || $after_120.pointsTeam2 < $final.pointsTeam2)
        from: $after_120
      final_has_kicks:
        note: After a shoot-out, some leagues give its result as the final one.
        when: >-
          $shootout && $final.pointsTeam1 == $shootout.pointsTeam1 && $final.pointsTeam2 == $shootout.pointsTeam2
          || $called_kicks
          && $final.pointsTeam1 == $home_total && $final.pointsTeam2 == $away_total
        value: true
      result: {first: [$extra_time, {when: $shootout && $after_90, from: $after_90}, {when: "!$final_has_kicks", from: $final}]}
      home_result: {from: $result.pointsTeam1, steps: *number}
      away_result: {from: $result.pointsTeam2, steps: *number}
      goals_lead:
        note: >-
          The goals can be ahead of the results: during play, in extra time, and where a match is closed before
          its result is moved from 0-0.
        when: >-
          $last_goal && !$result
          || ($home_goals > $home_result || $away_goals > $away_result) && !$shootout
          && (@.matchIsFinished != true || $home_result == 0 && $away_result == 0
          || $extra_time_goals && !$extra_time && $home_result == $away_result)
        value: true
      no_goals: {when: $final_has_kicks && $last_kick && !$last_goal, value: 0}
      home_score: {first: [{when: $goals_lead, from: $home_goals}, $home_result, $no_goals]}
      away_score: {first: [{when: $goals_lead, from: $away_goals}, $away_result, $no_goals]}
      kicks: {sum: [$home_total, $away_total, {sum: [$home_score, $away_score], steps: [multiply: -1]}]}
      goals_and_kicks: {sum: [$home_total, $away_total]}
      kicks_counted_on:
        note: The kicks then carry on from the score, and so does a shoot-out's result that equals the last.
        when: >-
          $home_total >= $home_score && $away_total >= $away_score && $home_total != $away_total
          && (!$shootout && ($called_kicks || $home_score == $away_score && $kicks > 1)
          || $shootout.pointsTeam1 == $home_total && $shootout.pointsTeam2 == $away_total
          && count($goals) <= $goals_and_kicks)
        value: true
      lead: {sum: [$shootout.pointsTeam1, {from: $shootout.pointsTeam2, steps: [multiply: -1]}]}
      has_goals_in_kicks:
        note: No shoot-out ends 5-2, or two apart past five, so such a result includes the goals of play.
        when: >-
          $home_score > 0 && $home_score == $away_score
          && $shootout.pointsTeam1 >= $home_score && $shootout.pointsTeam2 >= $away_score
          && ($lead > 1 && $shootout.pointsTeam1 > 5 || $lead > 2 && $shootout.pointsTeam1 > 4
          || $lead < -1 && $shootout.pointsTeam2 > 5 || $lead < -2 && $shootout.pointsTeam2 > 4)
        value: true
      regular:
        first: [$after_90, {when: "@.matchIsFinished == true && $league && !$extra_time && !$goals_lead", from: $final}]
    fields: &fields
      <<: &common
        match_id: matchID
        competition_id: leagueId
        stage: {when: "!$league", from: $group}
        round: {from: $group, steps: [replace: {pattern: '^(\d+)\. ?(Spieltag|Runde)$', with: '\1'}]}
        kickoff_date: $record.kickoff_time
        kickoff_time: {when: "!search(@.matchDateTime, '0001-|1970-01-01')", from: matchDateTimeUTC,
                       steps: [date: {zone: UTC}]}
        status:
          first:
            - {when: "@.matchIsFinished == true", value: finished}
            - {when: "$result || $halftime || $goals", value: live}
            - value: scheduled
        venue_name: {from: location.locationStadium, steps: [null_if: ""]}
        attendance: {from: NumberOfViewers, steps: [null_if: 0]}
        winner:
          when: "$record.status == 'finished'"
          first:
            - {when: "$record.home_score > $record.away_score", value: home}
            - {when: "$record.home_score < $record.away_score", value: away}
            - {when: "$record.home_score_shootout > $record.away_score_shootout", value: home}
            - {when: "$record.home_score_shootout < $record.away_score_shootout", value: away}
            - {when: "$record.home_score != null", value: draw}
        home_team_id: {when: "$record.home_team_name != null", from: $home_id}
        home_team_name: {when: "!match($home_name, $placeholder)", from: $home_name}
        home_score: $home_score
        home_score_halftime:
          when: &halftime_entered >-
            !($goals_lead && $first_half_goals && $halftime.pointsTeam1 == 0 && $halftime.pointsTeam2 == 0)
          from: $halftime.pointsTeam1
        home_score_regular: $regular.pointsTeam1
        home_score_shootout:
          first:
            - {when: $kicks_counted_on, sum: [$home_total, {from: $home_score, steps: [multiply: -1]}]}
            - {when: $has_goals_in_kicks, sum: [$shootout.pointsTeam1, {from: $home_score, steps: [multiply: -1]}]}
            - $shootout.pointsTeam1
        away_team_id: {when: "$record.away_team_name != null", from: $away_id}
        away_team_name: {when: "!match($away_name, $placeholder)", from: $away_name}
        away_score: $away_score
        away_score_halftime: {when: *halftime_entered, from: $halftime.pointsTeam2}
        away_score_regular: $regular.pointsTeam2
        away_score_shootout:
          first:
            - {when: $kicks_counted_on, sum: [$away_total, {from: $away_score, steps: [multiply: -1]}]}
            - {when: $has_goals_in_kicks, sum: [$shootout.pointsTeam2, {from: $away_score, steps: [multiply: -1]}]}
            - $shootout.pointsTeam2
      competition_name: leagueName
      season:
        first:
          - leagueSeason
          - leagueSaison
          - {when: "search(@.leagueName, '[0-9]{4}')", from: leagueName, steps: [extract: '\d{4}']}
    collections:
      events:
        # A goal names no team, only the score after it: sorted by that, each raises one side's count.
        each: goals[*]
        order_by: [sum: [scoreTeam1, scoreTeam2], matchMinute]
        let: &goal
          home: {from: scoreTeam1, steps: *number}
          away: {from: scoreTeam2, steps: *number}
          home_before: {from: $previous.scoreTeam1, steps: &number_or_zero [default: 0, as: integer]}
          away_before: {from: $previous.scoreTeam2, steps: *number_or_zero}
          minute: {from: matchMinute, steps: *number}
          own_goal: isOwnGoal
          penalty: isPenalty
          comment: comment
          kind:
            first:
              - {when: "$home == $home_before && $away == $away_before && !($minute > 0)", value: void}
              - when: $parent.home_score_shootout != null && ($home > $parent.home_score || $away > $parent.away_score)
                value: kick
              - {when: "$minute > 0", value: goal}
              - {when: "$home > $parent.home_score || $away > $parent.away_score", value: void}
              - value: goal
            steps: [lookup: kind]
        fields: &goal_fields
          event_id: goalID
          type:
            first:
              - {when: "$kind == 'kick'", value: shootout_goal}
              - {when: "$own_goal == true", value: own_goal}
              - {when: "$penalty == true", value: penalty_goal}
              - value: goal
          period:
            note: Added time is often counted on, as 47 or 94, so the scores at the breaks decide first.
            first:
              - {when: "$kind == 'kick'", value: shootout}
              - {when: "$minute > 0 && $minute <= 45", value: first_half}
              - when: >-
                  $home <= $halftime.pointsTeam1 && $away <= $halftime.pointsTeam2
                  && !($minute >= 60)
                value: first_half
              - {when: "$minute > 45 && $minute <= 90", value: second_half}
              - {when: "$home <= $regular.pointsTeam1 && $away <= $regular.pointsTeam2 && $minute > 90",
                 value: second_half}
              - {when: "$minute > 90 && $league && !$extra_time", value: second_half}
              - {when: "$minute > 105", value: second_half_extratime}
              - {when: "$minute > 90 && $extra_time && $regular", value: first_half_extratime}
          minute:
            when: "$kind == 'goal' && $minute > 0"
            first:
              - {when: "$record.period == 'first_half' && $minute > 45", value: 45}
              - {when: "$record.period == 'second_half' && $minute > 90", value: 90}
              - $minute
          extra_minute:
            first:
              - when: "match($comment, '([0-9]+[.]?)? ?[+] ?[0-9]+[.]?') && $kind == 'goal'"
                from: $comment
                steps: [extract: '\+ ?(\d+)']
              - when: $minute > $record.minute
                sum: [$minute, {from: $record.minute, steps: [multiply: -1]}]
          team_id:
            first:
              - {when: "$home > $home_before && !($away > $away_before)", from: $home_id}
              - {when: "$away > $away_before && !($home > $home_before)", from: $away_id}
          player_id: {first: [{from: goalGetterID, steps: [null_if: 0]}, $record.player_name]}
          player_name: {from: goalGetterName, steps: [trim, null_if: ""]}
          info: {from: $comment, steps: [null_if: ""]}

  - <<: *rest
    name: rest_without_league
    when: $[0].matchID
    fields: *common

  - <<: *rest
    name: rest_one_match
    when: $.matchID
    each: "@"

  - name: soap
    format: xml
    when: "$.Envelope.Body.*[?search(@~, 'Match.*Result')]"
    each: ["Envelope.Body.*.*.Matchdata[*]", "Envelope.Body.*[?@.matchID]"]
    container: Envelope.Body
    where: "@.matchID > 0"
    updated_at: {when: "!search(@.lastUpdate, '0001-')", from: lastUpdate}
    let:
      <<: *let
      home_id: idTeam1
      home_name: nameTeam1
      away_id: idTeam2
      away_name: nameTeam2
      group: {from: groupName, steps: [trim]}
      goals: goals.Goal
      last_goal:
        last: >-
          goals.Goal[?@.goalMatchMinute > 0 && !search(@.goalComment, 'Elfmeterschie')
          && !(@.goalPenalty == true && @.goalMatchMinute >= 120)]
        order_by: &soap_total {sum: [goalScoreTeam1, goalScoreTeam2]}
      last_kick:
        last: >-
          goals.Goal[?search(@.goalComment, 'Elfmeterschie')
          || !$league && @.goalPenalty == true && !(@.goalMatchMinute > 0 && @.goalMatchMinute < 120)]
        order_by: *soap_total
      called_kicks: goals.Goal[?search(@.goalComment, 'Elfmeterschie')]
      first_half_goals: goals.Goal[?@.goalMatchMinute > 0 && @.goalMatchMinute <= 45]
      extra_time_goals: goals.Goal[?!$league && @.goalMatchMinute > 90]
      home_goals: {from: $last_goal.goalScoreTeam1, steps: *number}
      away_goals: {from: $last_goal.goalScoreTeam2, steps: *number}
      home_total: {from: $last_kick.goalScoreTeam1, steps: *number}
      away_total: {from: $last_kick.goalScoreTeam2, steps: *number}
    fields: {<<: *fields, competition_id: leagueID}
    collections:
      events:
        each: goals.Goal[*]
        order_by: [sum: [goalScoreTeam1, goalScoreTeam2], goalMatchMinute]
        let:
          <<: *goal
          home: {from: goalScoreTeam1, steps: [as: integer]}
          away: {from: goalScoreTeam2, steps: [as: integer]}
          home_before: {from: $previous.goalScoreTeam1, steps: [default: 0]}
          away_before: {from: $previous.goalScoreTeam2, steps: [default: 0]}
          minute: goalMatchMinute
          own_goal: goalOwnGoal
          penalty: goalPenalty
          comment: goalComment
        fields: *goal_fields

lookups:
  result:
    description: The kind of a result that neither its type nor its name explains. It is final, extra_time, shootout or other.
    ignore_case: true
    values: {Ergebnis: final, n.V.: extra_time, n. V.: extra_time, n.E.: shootout, n. E.: shootout, i.E.: shootout,
             i. E.: shootout}
  kind:
    description: Leaves out an entry with no minute whose score repeats the last one or passes the result
    on_miss: drop
    values: {goal: goal, kick: kick}
