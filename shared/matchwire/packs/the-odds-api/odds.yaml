provider: the-odds-api
feed_type: odds
description: >-
  The Odds API, version 4: a sport's odds, one event's odds, the list of events, and the historical form of
  each. Times are UTC, as text or epochs. Decimal and American prices are both read. An answer deletes only
  prices of the bookmakers and markets that it has, so regions can be asked for apart. Only a historical
  snapshot has a time of its own; other documents apply in arrival order. A bookmaker is its key, such as
  pinnacle. Markets besides h2h, spreads, totals and btts keep their keys, such as h2h_lay.
zone: UTC

layouts:
  - &events
    name: events
    format: json
    lenient: true
    when: "$[0].commence_time || length($) == 0"
    each: $[*]
    let:
      is_decimal:
        note: The answer does not name its format, but no American price lies between 0 and 100.
        when: "@.bookmakers[*].markets[*].outcomes[?@.price > 0 && @.price < 100]"
        value: true
    fields:
      match_id: id
      sport: {from: sport_key, steps: [extract: '^[^_]*', lookup: sport]}
      competition_name: sport_title
      kickoff_time:
        first: [{when: "@.commence_time > 0", from: commence_time, steps: [epoch: seconds]}, commence_time]
      home_team_name: home_team
      away_team_name: away_team
    collections:
      prices:
        each: bookmakers[*].markets[*].outcomes[*]
        scope: [bookmaker, market]
        let:
          side:
            first:
              - {when: "@.name == @^^^.home_team", value: home}
              - {when: "@.name == @^^^.away_team", value: away}
              - {from: name, steps: [lookup: outcome]}
        fields:
          bookmaker: ^^.key
          market: {from: ^.key, steps: [lookup: market]}
          line:
            first:
              - {when: "$side == 'away' && search(^.key, 'spreads')", from: point, steps: [multiply: -1]}
              - point
          outcome: {join: [description, $side], note: The description names a player or a team.}
          price:
            first:
              - {when: $is_decimal, from: price}
              - {from: price, steps: [odds: american]}
          is_suspended: {value: false}

  - <<: *events
    name: event
    when: $.commence_time
    each: "@"

  - <<: *events
    name: historical
    when: $.timestamp && $.data
    each: ["data[?~ >= 0]", "$[?~ == 'data' && @.id]"]
    updated_at: $.timestamp

lookups:
  sport:
    on_miss: keep
    values: {soccer: football, icehockey: ice_hockey, americanfootball: american_football}
  market:
    on_miss: keep
    values: {h2h: 1x2, spreads: handicap}
  outcome:
    on_miss: keep
    values: {Draw: draw, Over: over, Under: under, "Yes": "yes", "No": "no"}
