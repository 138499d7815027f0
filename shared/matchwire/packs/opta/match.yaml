provider: opta
feed_type: match
description: >-
  Opta's XML feeds F7 (match results) and F9 (the same, with team and player statistics). Ids keep their
  prefixes, as in f1009316 and t174. Times without an offset are read as UK time. The file's TimeStamp
  decides what is late. Only a file's first SoccerDocument is read, since a second one recalls the first
  leg. The scores at half-time and after 90 minutes are counted from the goals. Opta leaves out a statistic
  that is zero, and so does this pack.
zone: Europe/London

layouts:
  - &basic
    name: f7_basic
    format: xml
    read: {json_too: true}
    lenient: true
    when: >-
      $.SoccerFeed.SoccerDocument[0].Team.Name && count($.SoccerFeed.SoccerDocument[0].MatchData) == 1
      && !$.SoccerFeed.SoccerDocument[0].MatchData.TeamData['Formation', 'Stat']
    each: SoccerFeed.SoccerDocument[0]
    updated_at: $.SoccerFeed.TimeStamp
    let:
      info: MatchData.MatchInfo
      home: MatchData.TeamData[?lookup(@.Side, 'side') == 'home']
      away: MatchData.TeamData[?lookup(@.Side, 'side') == 'away']
      home_team: Team[?@.uID == $home.TeamRef]
      away_team: Team[?@.uID == $away.TeamRef]
      teams: Team
      state:
        first:
          - when: match($info.Result.Type, 'Abandoned|Postponed|Suspended|Cancelled|Void|Awarded')
            from: $info.Result.Type
          - {when: "@.Type == 'Result' && match($info.Period, 'FullTime.*')", value: FullTime}
          - $info.Period
      started: {when: "!match($state, 'PreMatch|Postponed|Cancelled')", value: true}
      now: {when: "match($state, '.*(First|Second)Half|ShootOut')", from: $state, steps: [lookup: period]}
      clock: MatchData.Stat[?@.Type == 'match_time']
      all_goals_listed:
        when: >-
          count($home.Goal[?@.Period != 'ShootOut']) == $home.Score
          && count($away.Goal[?@.Period != 'ShootOut']) == $away.Score
        value: true
      past_45:
        when: >-
          $all_goals_listed && (match($state, 'HalfTime|SecondHalf|Extra.*|ShootOut|FullTime.*')
          || @.MatchData.Stat[?@.Type == 'second_half_start'])
        value: true
      past_90: {when: "$all_goals_listed && match($state, 'Extra.*|ShootOut|FullTime.*')", value: true}
    fields: &match
      match_id: uID
      competition_id: Competition.uID
      competition_name: Competition.Name
      season: Competition.Stat[?@.Type == 'season_id']
      stage: Competition.Round.Name
      group_name: Competition.Round.Pool
      round: Competition.Stat[?@.Type == 'matchday']
      kickoff_date: $info.Date
      kickoff_time: $info.Date
      status: {from: $state, steps: [lookup: status]}
      period: $now.name
      minute: {when: $now.end, first: [{when: $clock > $now.end, from: $now.end}, $clock]}
      venue_name: Venue.Name
      referee_name:
        join: ["MatchData.MatchOfficial[0].OfficialName['First', 'Last']"]
      attendance: $info.Attendance
      winner:
        note: Opta's own Winner may be that of the whole tie.
        when: match($record.status, 'finished|awarded')
        first:
          - {when: $record.home_score > $record.away_score, value: home}
          - {when: $record.home_score < $record.away_score, value: away}
          - {when: $record.home_score_shootout > $record.away_score_shootout, value: home}
          - {when: $record.home_score_shootout < $record.away_score_shootout, value: away}
          - {when: $record.home_score != null, value: draw}
      home_team_id: $home.TeamRef
      home_team_name: $home_team.Name
      home_score: {when: $started, from: $home.Score}
      home_score_halftime: {when: $past_45, count: "$home.Goal[?@.Period == 'FirstHalf']"}
      home_score_regular: {when: $past_90, count: "$home.Goal[?match(@.Period, '(First|Second)Half')]"}
      home_score_shootout:
        first:
          - $home.ShootOutScore
          - {when: $home.ShootOut, count: "$home.ShootOut.PenaltyShot[?@.Outcome == 'Scored']"}
      home_coach_name:
        first:
          - $home_team.TeamOfficial[?@.Type == 'Manager'].PersonName.Known
          - join: ["$home_team.TeamOfficial[?@.Type == 'Manager'].PersonName['First', 'Last']"]
      away_team_id: $away.TeamRef
      away_team_name: $away_team.Name
      away_score: {when: $started, from: $away.Score}
      away_score_halftime: {when: $past_45, count: "$away.Goal[?@.Period == 'FirstHalf']"}
      away_score_regular: {when: $past_90, count: "$away.Goal[?match(@.Period, '(First|Second)Half')]"}
      away_score_shootout:
        first:
          - $away.ShootOutScore
          - {when: $away.ShootOut, count: "$away.ShootOut.PenaltyShot[?@.Outcome == 'Scored']"}
      away_coach_name:
        first:
          - $away_team.TeamOfficial[?@.Type == 'Manager'].PersonName.Known
          - join: ["$away_team.TeamOfficial[?@.Type == 'Manager'].PersonName['First', 'Last']"]
    collections: &collections
      events:
        each:
          - MatchData.TeamData[*]['Goal', 'MissedPenalty', 'Booking', 'Substitution']
          - MatchData.TeamData[*].ShootOut.PenaltyShot
        let:
          half: {first: [{when: ~ == 'PenaltyShot', value: ShootOut}, Period], steps: [lookup: period]}
          player_ref: {first: [SubOn, PlayerRef]}
          related_ref: {first: [SubOff, Assist.PlayerRef]}
          player: $teams['Player', 'TeamOfficial'][?@.uID == $player_ref].PersonName
          related: $teams.Player[?@.uID == $related_ref].PersonName
        fields:
          event_id:
            note: The uID is only a position in the team's list.
            first: [EventID, {key: ["~", PlayerRef, SubOff, Period, Time], numbered: true}]
          type:
            first:
              - {when: ~ == 'Substitution', value: substitution}
              - {when: ~ == 'Booking', first: [CardType, Card], steps: [lookup: event_type]}
              - {when: ~ == 'PenaltyShot', from: Outcome, steps: [lookup: shootout_kick]}
              - {when: ~ == 'Goal' && $half.name == 'shootout', value: shootout_goal}
              - {when: ~ == 'Goal', from: Type, steps: [lookup: event_type]}
              - {when: $half.name == 'shootout', value: shootout_missed}
              - value: penalty_missed
          period: $half.name
          minute:
            when: $half.name != 'shootout'
            first: [{when: "@.Time > $half.end", from: $half.end}, Time]
          extra_minute:
            when: "@.Time > $half.end"
            sum: [Time, {from: $half.end, steps: [multiply: -1]}]
          team_id: {first: [^.TeamRef, ^^.TeamRef], note: An own goal stands under the team credited.}
          player_id: $player_ref
          player_name: &name {first: [$player.Known, join: [$player.First, $player.Last]]}
          related_player_id: $related_ref
          related_player_name: {first: [$related.Known, join: [$related.First, $related.Last]]}
          info: Reason
      lineups:
        each: MatchData.TeamData[*].PlayerLineUp.MatchPlayer
        container: MatchData.TeamData.PlayerLineUp
        let:
          player: $teams.Player[?@.uID == $item.PlayerRef].PersonName
        fields:
          team_id: ^^.TeamRef
          player_id: PlayerRef
          player_name: *name
          jersey_number: ShirtNumber
          position: {first: [SubPosition, Position], steps: [lookup: position]}
          is_starter: {from: Status, steps: [lookup: starter]}

  - &f7
    <<: *basic
    name: f7
    when: >-
      $.SoccerFeed.SoccerDocument[0].MatchData.TeamData.Formation
      && !$.SoccerFeed.SoccerDocument[0].MatchData.TeamData.Stat
    fields:
      <<: *match
      home_formation:
        first: [$home.Formation, "$home.Stat[?@.Type == 'formation_used']"]
        steps: &dashed [extract: '\d+', replace: {pattern: '(\d)\B', with: '\1-'}]
      away_formation:
        first: [$away.Formation, "$away.Stat[?@.Type == 'formation_used']"]
        steps: *dashed

  - <<: *f7
    name: f9
    when: >-
      $.SoccerFeed.SoccerDocument[0].Team.Name && count($.SoccerFeed.SoccerDocument[0].MatchData) == 1
    collections:
      <<: *collections
      statistics:
        each: MatchData.TeamData[*].Stat
        where: "@.Type != 'formation_used'"
        fields:
          team_id: ^.TeamRef
          name: {from: Type, steps: [lookup: team_statistic, lookup: statistic]}
          value: "@"
      player_statistics:
        each: MatchData.TeamData[*].PlayerLineUp.MatchPlayer.Stat
        fields:
          team_id: ^^^.TeamRef
          player_id: ^.PlayerRef
          name: {from: Type, steps: [lookup: statistic]}
          value: "@"

lookups:
  side:
    values: {Home: home, Away: away}
  status:
    values: {PreMatch: scheduled, FirstHalf: live, SecondHalf: live, ExtraFirstHalf: live,
             ExtraSecondHalf: live, ShootOut: live, HalfTime: break, ExtraHalfTime: break,
             FullTime90: break, FullTimePens: break, FullTime: finished, Postponed: postponed,
             Suspended: suspended, Abandoned: abandoned, Cancelled: cancelled, Void: cancelled,
             Awarded: awarded}
  period:
    description: Each period's name and last regular minute. Substitutions give the period as a number.
    values:
      FirstHalf: &first {name: first_half, end: 45}
      SecondHalf: &second {name: second_half, end: 90}
      ExtraFirstHalf: &third {name: first_half_extratime, end: 105}
      ExtraSecondHalf: &fourth {name: second_half_extratime, end: 120}
      ShootOut: {name: shootout}
      "1": *first
      "2": *second
      "3": *third
      "4": *fourth
      PreMatch: null
      HalfTime: null
      ExtraHalfTime: null
      FullTime: null
      FullTime90: null
      FullTimePens: null
  event_type:
    values: {Goal: goal, Own: own_goal, Penalty: penalty_goal, Yellow: yellow_card,
             SecondYellow: second_yellow_card, StraightRed: red_card, Red: red_card}
  shootout_kick:
    values: {Scored: shootout_goal, Missed: shootout_missed, Saved: shootout_missed}
  starter:
    values: {Start: true, Sub: false}
  position:
    values: {Goalkeeper: goalkeeper, Defender: defender, Midfielder: midfielder, Striker: forward,
             Forward: forward, Substitute: null, Unknown: null}
  team_statistic:
    description: Names that are shared for a team only.
    on_miss: keep
    values: {fk_foul_lost: fouls, won_corners: corners, possession_percentage: possession}
  statistic:
    on_miss: keep
    values:
      total_scoring_att: shots
      ontarget_scoring_att: shots_on_target
      shot_off_target: shots_off_target
      blocked_scoring_att: shots_blocked
      total_offside: offsides
      total_yel_card: yellow_cards
      yellow_card: yellow_cards
      total_red_card: red_cards
      red_card: red_cards
      total_pass: passes
      accurate_pass: passes_accurate
      total_tackle: tackles
      mins_played: minutes_played
      goal_assist: assists
