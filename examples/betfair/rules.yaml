provider: betfair
feed_type: exchange
description: Market changes from the Betfair stream

layouts:
  - name: market_changes
    format: jsonl
    mode: patch
    when: "$[?@.op == 'mcm']"
    each: "[*].mc[*]"
    updated_at: {from: ^.pt, steps: [epoch: milliseconds]}
    fields:
      market_id: id
      event_name: marketDefinition.eventName
      market_type: marketDefinition.marketType
      start_time: marketDefinition.marketTime
      status: marketDefinition.status
      in_play: marketDefinition.inPlay
    collections:
      runners:
        - each: marketDefinition.runners[*]
          fields:
            <<: &runner
              runner_id:
                note: In a handicap market, one selection is a runner at each line.
                join: [id, {from: hc, steps: [as: decimal, null_if: 0]}]
                with: " "
              handicap: hc
            name: name
            status: status
        - each: rc[*]
          fields: {<<: *runner, last_traded_price: ltp}
          collections:
            offers:
              - each: atb[*]
                action: &size_zero_deletes
                  first:
                    - {when: "@[1] == 0", value: delete}
                    - {value: update}
                fields: {side: {value: back}, price: "[0]", size: "[1]"}
              - each: atl[*]
                action: *size_zero_deletes
                fields: {side: {value: lay}, price: "[0]", size: "[1]"}
