provider: openfootball
feed_type: match
description: Seasons and tournaments of openfootball, as one list of matches or, in older files, by round
zone: UTC  # Never assumed: a time whose zone is neither stated nor in the lookup is left out.

layouts:
  - name: matches
    format: json
    when: $.name
    each: matches[*]
    # Any other match is known by its teams, so it waits until both are decided.
    where: &can_be_known >-
      !match($home, $placeholder) && !match($away, $placeholder)
      || @.num && !@.group || match($label, '(.*, )?Final') || search($label, '[Tt]hird.[Pp]lace')
    let: &let
      label: round
      home: {first: [team1.name, team1]}
      away: {first: [team2.name, team2]}
      placeholder:
        value: '[WL][0-9]+|[1-4][A-L](/?[A-L])*|N\.N\.|TB[AD]|(Winner|Loser|Runner|3rd).*|.* [Ww]inner'
      competition: {from: $.name, steps: [replace: {pattern: '\s*\d{4}([/-]\d+)?'}, trim]}
      zone:
        first:
          - {when: "search(@.time, 'UTC')", from: time, steps: [extract: 'UTC[-+0-9:]*']}
          - timezone
          - {from: $.name, steps: [lookup: zone]}
          - {from: $competition, steps: [lookup: zone]}
          - {from: $competition, steps: [split: " ", take: 0, lookup: zone]}
      goals_listed:
        note: A goalless match has no lists of goals, yet says that there are none.
        first: [goals1, goals2, {when: "@.score.ft[0] == 0 && @.score.ft[1] == 0", from: score}]
    fields: &fields
      match_id:
        note: >-
          A final and a numbered knockout match keep their key when their sides become known.
          A tournament's matchday is a calendar day, so it stays out of the key.
        first:
          - when: "$record.round == 'Final'"
            key: [$competition, $record.season, {value: final}]
            numbered: true
          - when: "search($record.round, '[Tt]hird.[Pp]lace')"
            key: [$competition, $record.season, {value: third place}]
            numbered: true
          - when: "@.num && $record.group_name == null"
            key: [$competition, $record.season, num]
          - key:
              - $competition
              - $record.season
              - {when: "$record.group_name == null && match($record.round, '[0-9]+')", from: $record.round}
              - $home
              - $away
            numbered: true
      competition_id: $competition
      competition_name: $competition
      season: {when: "search($.name, '[0-9]{4}')", from: $.name, steps: [extract: '\d{4}']}
      stage:
        first:
          - stage
          - {when: "search($label, ', ')", from: $label, steps: [split: ",", take: 0]}
          - {when: "!match($record.round, '[0-9]+')", from: $label}
      group_name: group
      round:
        from: $label
        steps:
          - replace: {pattern: '^.*, '}
          - replace: {pattern: '^(?:\pL+ )?(\d+)(?:[.ª^] ?\pL+)?$', with: '\1'}
      kickoff_date: {first: [$record.kickoff_time, date]}
      kickoff_time:
        when: "$zone != null && @.date != null && search(@.time, ':')"
        join: [date, {from: time, steps: [extract: '\d+:\d\d']}]
        steps: [date: {format: "%Y-%m-%d %H:%M", zone_from: $zone}]
      status:
        first:
          - {from: status, steps: [lookup: status]}
          - {when: "$record.home_score != null", value: finished}
          - value: scheduled
      venue_name: {first: [ground, stadium.name]}
      attendance: attendance
      winner:
        when: "match($record.status, 'finished|awarded')"
        first:
          - {when: "$record.home_score_shootout > $record.away_score_shootout", value: home}
          - {when: "$record.home_score_shootout < $record.away_score_shootout", value: away}
          - {when: "$record.home_score > $record.away_score", value: home}
          - {when: "$record.home_score < $record.away_score", value: away}
          - {when: "$record.home_score != null", value: draw}
      home_team_id: $record.home_team_name
      home_team_name: {when: "!match($home, $placeholder)", from: $home}
      home_score: {first: ["score.et[0]", score1et, $record.home_score_regular]}
      home_score_halftime: {first: ["score.ht[0]", score1i]}
      home_score_regular: {first: ["score.ft[0]", "score[0]", score1]}
      home_score_shootout: {first: ["score.p[0]", score1p]}
      away_team_id: $record.away_team_name
      away_team_name: {when: "!match($away, $placeholder)", from: $away}
      away_score: {first: ["score.et[1]", score2et, $record.away_score_regular]}
      away_score_halftime: {first: ["score.ht[1]", score2i]}
      away_score_regular: {first: ["score.ft[1]", "score[1]", score2]}
      away_score_shootout: {first: ["score.p[1]", score2p]}
    collections: &collections
      events:
        - &goals
          each: goals1[*]
          container: $goals_listed
          let: &goal
            team: $home
            clock: {from: minute, steps: [match_minute]}
            overrun:
              note: Added time is sometimes counted on, as 94 for 90+4.
              when: $clock > 90 && $parent.home_score != null && !^.score.et && !(^.score1et >= 0)
              sum: [$clock, value: -90]
          fields:
            event_id: {key: [$team, {join: [minute, offset], with: +}, name], numbered: true}
            type:
              first:
                - {when: "@.owngoal == true", value: own_goal}
                - {when: "@.penalty == true", value: penalty_goal}
                - value: goal
            period:
              first:
                - {when: "$record.minute <= 45", value: first_half}
                - {when: "$record.minute <= 90", value: second_half}
                - {when: "$record.minute <= 105", value: first_half_extratime}
                - {when: "$record.minute > 105", value: second_half_extratime}
            minute: {first: [{when: $overrun, value: 90}, $clock]}
            extra_minute:
              first: [{from: offset, steps: [null_if: 0]}, {from: minute, steps: [added_minutes]}, $overrun]
            team_id: $team
            player_id: name
            player_name: name
        - {<<: *goals, each: "goals2[*]", let: {<<: *goal, team: $away}}

  - name: rounds
    format: json
    when: $.name
    each: rounds[*].matches[*]
    where: *can_be_known
    let: {<<: *let, label: ^.name}
    fields: *fields
    collections: *collections

lookups:
  status:
    ignore_case: true
    values:
      postponed: postponed
      cancelled: cancelled
      canceled: cancelled
      abandoned: abandoned
      suspended: suspended
      awarded: awarded
  zone:
    description: >-
      Times are local. The zone is sought by the file's name field, then by that without the season,
      then by its first word. A competition that is not listed gets a date and no time.
    on_miss: default
    values:
      English: Europe/London
      England: Europe/London
      Premier League: Europe/London
      Championship: Europe/London
      Scottish: Europe/London
      Deutsche: Europe/Berlin
      German: Europe/Berlin
      Bundesliga: Europe/Berlin
      2. Bundesliga: Europe/Berlin
      DFB: Europe/Berlin
      Österr.: Europe/Vienna
      Austrian: Europe/Vienna
      Swiss: Europe/Zurich
      Spain: Europe/Madrid
      Spanish: Europe/Madrid
      Primera División de España: Europe/Madrid
      Segunda División de España: Europe/Madrid
      Italian: Europe/Rome
      French: Europe/Paris
      Ligue: Europe/Paris
      Dutch: Europe/Amsterdam
      Netherlands: Europe/Amsterdam
      Eredivisie: Europe/Amsterdam
      Belgian: Europe/Brussels
      Portuguese: Europe/Lisbon
      Turkish: Europe/Istanbul
      Greek: Europe/Athens
      UEFA Champions League: Europe/Paris
      UEFA Europa League: Europe/Paris
      Euro 2024: Europe/Berlin
