provider: results-wire
feed_type: match
description: A daily file with a line for each match and each goal
zone: Europe/London

layouts:
  - name: daily
    format: fixed_width
    read:
      record_types:
        - {name: header, marker: H}
        - name: match
          marker: M
          columns:
            - {name: id, start: 2, width: 4}
            - {name: kickoff, start: 6, width: 12}
            - {name: home, start: 18, width: 14}
            - {name: away, start: 32, width: 14}
            - {name: home_goals, start: 46, width: 2}
            - {name: away_goals, start: 48, width: 2}
        - name: goal
          marker: G
          columns:
            - {name: match, start: 2, width: 4}
            - {name: minute, start: 6, width: 5}
            - {name: scorer, start: 11, width: 20}
        - {name: trailer, marker: END}
    # A file that was cut short has no trailer, and must not delete anything.
    when: "$[-1].record_type == 'trailer'"
    complete: true
    each: "[?@.record_type == 'match']"
    let: {match: id}
    fields:
      match_id: id
      kickoff_time: {from: kickoff, steps: [date: {format: "%Y%m%d%H%M"}]}
      home_team_name: home
      away_team_name: away
      home_score: home_goals
      away_score: away_goals
    collections:
      events:
        each: "$[?@.record_type == 'goal' && @.match == $match]"
        fields:
          event_id: {key: [minute, scorer], numbered: true}
          type: {value: goal}
          minute: {from: minute, steps: [match_minute]}
          extra_minute: {from: minute, steps: [added_minutes]}
          player_name: scorer
