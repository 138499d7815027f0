provider: betfair
feed_type: order_book
description: >-
  The market changes of Betfair's Exchange Stream, live or from historic files. A size of 0 removes an offer, and
  an image replaces its market.
zone: UTC
heartbeat_seconds: 15

messages:
  - name: stale_data
    kind: out_of_step
    format: jsonl
    each: "$[?@.status == 503 || @.connectionClosed == true]"
    updated_at: &published {from: pt, steps: [epoch: milliseconds]}
  - name: heartbeat
    kind: heartbeat
    format: jsonl
    each: "$[?@.op == 'mcm' || @.op == 'connection' || @.statusCode == 'SUCCESS']"
    updated_at: *published

layouts:
  - name: changes
    format: jsonl
    mode: patch
    when: "$[?@.op == 'mcm']"
    each: "$[*].mc[*]"
    updated_at: {from: ^.pt, steps: [epoch: milliseconds]}
    action: {first: [{when: "@.img == true", value: replace}, value: update]}
    fields:
      market_id: id
      match_id: marketDefinition.eventId
      event_name: marketDefinition.eventName
      market_type: marketDefinition.marketType
      start_time: marketDefinition.marketTime
      status: {from: marketDefinition.status, steps: [lower]}
      in_play: marketDefinition.inPlay
      is_stale: {value: false}
    collections:
      runners:
        - each: marketDefinition.runners[*]
          fields:
            <<: &runner
              runner_id:
                note: In a handicap market, one selection is a runner at each line.
                join: [id, {from: hc, steps: [as: decimal, null_if: 0]}]
              handicap: hc
            name: name
            status: {from: status, steps: [lower]}
        - each: rc[*]
          fields: {<<: *runner, last_traded_price: ltp, traded: tv}
          collections:
            offers:
              - each: atb[*]
                action: &offer_action {first: [{when: "@[1] == 0", value: delete}, value: update]}
                fields:
                  <<: &offer {hundredths: {from: "[0]", steps: [multiply: 100]}, price: "[0]", size: "[1]"}
                  side: {value: back}
              - {each: "atl[*]", action: *offer_action, fields: {<<: *offer, side: {value: lay}}}
              - {each: "trd[*]", action: *offer_action, fields: {<<: *offer, side: {value: traded}}}
            levels:
              - each: ["batb[*]", "bdatb[*]"]
                action: &level_action {first: [{when: "@[2] == 0", value: delete}, value: update]}
                fields: {<<: &level {level: "[0]", price: "[1]", size: "[2]"}, side: {value: back}}
              - {each: ["batl[*]", "bdatl[*]"], action: *level_action, fields: {<<: *level, side: {value: lay}}}
