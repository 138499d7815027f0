provider: api-football
feed_type: odds
description: >-
  API-Football, version 3: /odds, the prices before a match. A bookmaker is its name. Markets besides the
  result, goals over or under, the Asian handicap and both teams to score keep their names. The answer
  names no teams. Prices that it leaves out are deleted, unless it was asked for one bookmaker or bet.
zone: UTC

layouts:
  - name: odds
    format: json
    lenient: true
    when: $.get == 'odds' && length($.errors) == 0
    each: response[*]
    updated_at: update
    let:
      every_price: {when: "!$.parameters.bookmaker && !$.parameters.bet", from: bookmakers}
    fields:
      match_id: fixture.id
      competition_name: league.name
      kickoff_time: fixture.date
    collections:
      prices:
        each: bookmakers[*].bets[*].values[*]
        container: $every_price
        where: "@.odd != null"
        let:
          has_line: {when: "match(@.value, '(Home|Draw|Away|Over|Under) [-+]?[0-9.]+')", value: true}
        fields:
          bookmaker: ^^.name
          market: {from: ^.name, steps: [lookup: market]}
          line:
            note: '"Away -1" is the away side of the bet in which the home side gives a goal.'
            when: $has_line
            from: value
            steps: [split: " ", take: 1, as: decimal]
          outcome:
            first: [{when: $has_line, from: value, steps: [split: " ", take: 0]}, value]
            steps: [lookup: outcome]
          price: odd
          is_suspended: {value: false}

lookups:
  market:
    on_miss: keep
    values: {Match Winner: 1x2, Asian Handicap: handicap, Goals Over/Under: totals, Both Teams Score: btts}
  outcome:
    on_miss: keep
    values: {Home: home, Draw: draw, Away: away, Over: over, Under: under, "Yes": "yes", "No": "no"}
