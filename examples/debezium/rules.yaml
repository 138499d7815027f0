provider: club-database
feed_type: match
description: A Debezium change stream of a table of fixtures

layouts:
  - name: changes
    format: jsonl
    mode: patch
    each: "[*]"
    # A tombstone has a null payload. The deletion itself came just before it.
    where: "@.payload != null"
    let:
      change: {first: [payload, "@"]}
      row: {first: [$change.after, $change.before]}
      unchanged:
        note: What Debezium sends in place of a long value that the update left alone.
        value: __debezium_unavailable_value
    action: {from: $change.op, steps: [lookup: operation]}
    updated_at: {from: $change.source.ts_ms, steps: [epoch: milliseconds]}
    fields:
      match_id: $row.id
      kickoff_time: {from: $row.starts_at, steps: [epoch: microseconds]}
      home_team_name: {when: $row.home != $unchanged, from: $row.home}
      away_team_name: {when: $row.away != $unchanged, from: $row.away}
      home_score: $row.home_goals
      away_score: $row.away_goals

lookups:
  operation:
    values: {c: create, r: read, u: update, d: delete}
