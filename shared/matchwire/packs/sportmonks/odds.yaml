provider: sportmonks
feed_type: odds
description: >-
  Sportmonks, version 3: the lists of pre-match and in-play odds, and fixtures that include odds. A list of
  odds may be one page, bookmaker or market, so it adds and updates prices and deletes none; a fixture's
  included odds delete only prices of the bookmakers and markets that the answer has.
  A bookmaker is its id, since the name is there only when
  included. Kick-off comes from the timestamp. A split line such as "2.5, 3.0" becomes 2.75. Outside the
  four standard markets, the line is the provider's own text.
zone: UTC

layouts:
  - &odds
    name: odds
    format: json
    lenient: true
    when: >-
      length($.data) == 0 || match($.message, 'No result.*')
      || $.data[0].bookmaker_id && $.data[0].label && !$.data[0].fixture
    each: data[*]
    container: $
    fields: {match_id: fixture_id}
    collections:
      prices: &prices
        # No row holds a list of all prices, so none is deleted.
        container: odds
        let:
          market: {from: market_id, steps: [lookup: market]}
          suspended: {when: "@.stopped == true || @.suspended == true", value: true}
          parts: {when: "match($market, 'totals|handicap')", first: [total, handicap], steps: [split: ","]}
          line:
            sum: [{from: $parts, steps: [take: 0]}, {from: $parts, steps: [take: -1]}]
            steps: [multiply: 0.5]
        fields:
          bookmaker: bookmaker_id
          market: {first: [$market, market_description, market.name, market_id]}
          line:
            first:
              - when: $market == 'handicap' && $record.outcome == 'away'
                from: $line
                steps: [multiply: -1]
              - {when: $market != null, from: $line}
              - join: [total, handicap]
          outcome:
            note: Outside the standard markets, 1 and 2 may be numbers of goals, and `name` may be a player.
            first:
              - {when: $market != null, from: label, steps: [lookup: side, lookup: outcome]}
              - join:
                  - {when: "@.name != @.label", from: name}
                  - {from: label, steps: [lookup: outcome]}
          price: value
          is_suspended: {from: $suspended, steps: [default: false]}

  - <<: *odds
    name: odds_with_fixture
    when: $.data[0].bookmaker_id && $.data[0].label
    fields:
      match_id: fixture_id
      kickoff_time: {from: fixture.starting_at_timestamp, steps: [epoch: seconds]}
      home_team_name: {from: fixture.name, steps: [split: " vs ", take: 0]}
      away_team_name: {from: fixture.name, steps: [split: " vs ", take: 1]}

  - name: fixtures
    format: json
    lenient: true
    when: $.data.starting_at && $.data.odds || $.data[0].starting_at && $.data[0].odds
    each: ["data[?~ >= 0]", "$[?~ == 'data' && @.id]"]
    fields:
      match_id: id
      competition_name: {from: league.name, stays_unless: "@.league"}
      kickoff_time: {from: starting_at_timestamp, steps: [epoch: seconds]}
      home_team_name: {from: name, steps: [split: " vs ", take: 0]}
      away_team_name: {from: name, steps: [split: " vs ", take: 1]}
    collections:
      prices: {<<: *prices, each: "odds[*]", scope: [bookmaker, market]}

lookups:
  market:
    on_miss: default
    values: {"1": 1x2, "6": handicap, "14": btts, "80": totals}
  side:
    on_miss: keep
    values: {"1": home, X: draw, "2": away}
  outcome:
    on_miss: keep
    values: {Home: home, Draw: draw, Away: away, Over: over, Under: under, "Yes": "yes", "No": "no"}
