provider: openligadb
feed_type: match
description: Matches of OpenLigaDB, from its REST API in either letter case and from its SOAP service
zone: Europe/Berlin

layouts:
  - &rest
    name: rest
    format: json
    ignore_case: true
    when: "$[0].matchID && $[0].leagueName || length($) == 0"
    each: "[*]"
    updated_at: lastUpdateDateTime
    let: &let
      home_id: team1.teamId
      home_name: team1.teamName
      away_id: team2.teamId
      away_name: team2.teamName
      group: group.groupName
      goals: goals[*]
      results: matchResults
      placeholder:
        value: '(Sieger|Verlierer|Gewinner|Zweiter|Dritter) .*|[WL][0-9]+|[1-3][A-L/]+|N\.N\.|TBD'
      # Each league numbers the kinds of result above 2 in its own way, so their names decide.
      final: "$results[?@.resultTypeId == 2]"
      halftime: "$results[?@.resultTypeId == 1]"
      shootout: "$results[?search(@.resultName, 'Elfmeter') && @.pointsTeam1 != @.pointsTeam2]"
      extra_time: >-
        $results[?search(@.resultName, 'Verl')
        && ($shootout || !(@.pointsTeam1 < $final.pointsTeam1 || @.pointsTeam2 < $final.pointsTeam2))]
      regular:
        first:
          - "$results[?@.resultTypeId > 2 && search(@.resultName, '90|Nachspielzeit')]"
          - {when: "@.matchIsFinished == true && search($group, 'Spieltag') && !$extra_time", from: $final}
      score:
        note: After a shoot-out, some leagues give its result as the final one.
        first:
          - $extra_time
          - {when: "$shootout && $regular", from: $regular}
          - when: >-
              $final.pointsTeam1 != $shootout.pointsTeam1 || $final.pointsTeam2 != $shootout.pointsTeam2
            from: $final
      latest:
        note: During play, the goals can be ahead of the results.
        when: &in_play "@.matchIsFinished != true && !$shootout"
        last: goals[?@.matchMinute > 0]
        order_by: {sum: [scoreTeam1, scoreTeam2]}
      home_now: $latest.scoreTeam1
      away_now: $latest.scoreTeam2
    fields: &fields
      <<: &common
        match_id: matchID
        competition_id: leagueId
        stage: {when: "!search($group, 'Spieltag')", from: $group}
        round: {from: $group, steps: [replace: {pattern: '^(\d+)\. ?(Spieltag|Runde)$', with: '\1'}]}
        kickoff_date: $record.kickoff_time
        kickoff_time: {when: "!search(@.matchDateTime, '0001-|1970-01-01')", from: matchDateTimeUTC,
                       steps: [date: {zone: UTC}]}
        status:
          first:
            - {when: "@.matchIsFinished == true", value: finished}
            - {when: "$score || $halftime || $goals", value: live}
            - value: scheduled
        venue_name: {from: location.locationStadium, steps: [null_if: ""]}
        attendance: {from: NumberOfViewers, steps: [null_if: 0]}
        winner:
          when: "$record.status == 'finished'"
          first:
            - {when: "$record.home_score_shootout > $record.away_score_shootout", value: home}
            - {when: "$record.home_score_shootout < $record.away_score_shootout", value: away}
            - {when: "$record.home_score > $record.away_score", value: home}
            - {when: "$record.home_score < $record.away_score", value: away}
            - {when: "$record.home_score != null", value: draw}
        home_team_id: {when: "$record.home_team_name != null", from: $home_id}
        home_team_name: {when: "!match($home_name, $placeholder)", from: $home_name}
        home_score:
          first:
            - when: &ahead $latest && (!$score || $home_now > $score.pointsTeam1 || $away_now > $score.pointsTeam2)
              from: $home_now
            - $score.pointsTeam1
        home_score_halftime: $halftime.pointsTeam1
        home_score_regular: $regular.pointsTeam1
        home_score_shootout: $shootout.pointsTeam1
        away_team_id: {when: "$record.away_team_name != null", from: $away_id}
        away_team_name: {when: "!match($away_name, $placeholder)", from: $away_name}
        away_score: {first: [{when: *ahead, from: $away_now}, $score.pointsTeam2]}
        away_score_halftime: $halftime.pointsTeam2
        away_score_regular: $regular.pointsTeam2
        away_score_shootout: $shootout.pointsTeam2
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
          home: scoreTeam1
          away: scoreTeam2
          home_before: {from: $previous.scoreTeam1, steps: [default: 0]}
          away_before: {from: $previous.scoreTeam2, steps: [default: 0]}
          minute: matchMinute
          own_goal: isOwnGoal
          penalty: isPenalty
          comment: comment
          kind:
            first:
              - when: "$shootout && ($home > $parent.home_score || $away > $parent.away_score)"
                value: kick
              - {when: "$home == $home_before && $away == $away_before && !($minute > 0)", value: void}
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
              - {when: "$minute > 90 && search($group, 'Spieltag') && !$extra_time", value: second_half}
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
      group: groupName
      goals: goals.Goal
      latest:
        when: *in_play
        last: goals.Goal[?@.goalMatchMinute > 0]
        order_by: {sum: [goalScoreTeam1, goalScoreTeam2]}
      home_now: $latest.goalScoreTeam1
      away_now: $latest.goalScoreTeam2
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
  kind:
    description: Leaves out an entry with no minute whose score repeats the last one or passes the result
    on_miss: drop
    values: {goal: goal, kick: kick}
