provider: sportradar
feed_type: odds
description: The odds_change messages of Sportradar's Unified Odds Feed

layouts:
  - name: odds_change
    format: xml
    mode: patch
    when: $.odds_change
    each: odds_change
    updated_at: {from: timestamp, steps: [epoch: milliseconds]}
    fields:
      match_id: event_id
    collections:
      prices:
        each: odds.market[*].outcome[*]
        fields:
          bookmaker: {value: sportradar}
          market: {from: ^.id, steps: [lookup: market]}
          line:
            note: Other specifiers stay whole, since they tell a market's variants apart.
            from: ^.specifiers
            steps: [replace: {pattern: "^(?:total|hcp)=([^|]*)$", with: '\1'}]
          outcome:
            first:
              - {when: "$record.market != ^.id", from: id, steps: [lookup: outcome]}
              - id
          price: odds
          is_suspended:
            first:
              - {when: "@.active == 0 || (^.status && ^.status != 1)", value: true}
              - {value: false}

lookups:
  market:
    on_miss: keep
    values: {1: 1x2, 16: handicap, 18: totals, 29: btts}
  outcome:
    values: {1: home, 2: draw, 3: away, 12: over, 13: under, 74: yes, 76: no, 1714: home, 1715: away}
