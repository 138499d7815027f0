provider: betfair
feed_type: odds
description: >-
  The best price to back each runner, from Betfair's Exchange Stream. Deltas are merged into their market's last
  image, so all markets of an event are one record. The live stream names no teams, so send listMarketCatalogue's
  answers too.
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
  - name: market_change
    kind: merge
    format: jsonl
    each: "$[*].mc[*]"
    id: id
    updated_at: {from: ^.pt, steps: [epoch: milliseconds]}
    image: "@.img == true"
    start: "@.marketDefinition"  # Some historic files have no image.
    list_keys: {rc: [id, hc], atb: [0], atl: [0], trd: [0], batb: [0], batl: [0], bdatb: [0], bdatl: [0]}

layouts:
  - name: markets
    format: json
    lenient: true
    mode: patch
    each: merged[*].item
    updated_at: ^.at
    let:
      market: "@"
      definition: marketDefinition
      title: marketDefinition.eventName
      is_away_first: &is_away_first {when: "search($title, ' @ ')", value: true}
      sides: &sides {from: $title, steps: [replace: {pattern: " (?:v|vs|@) ", with: "|"}]}
    fields:
      match_id: {first: [$definition.eventId, id]}
      sport: {from: $definition.eventTypeId, steps: [lookup: sport]}
      kickoff_time: {first: [$definition.openDate, $definition.marketTime]}
      home_team_name: &home
        when: &is_a_match "search($title, ' (v|vs|@) ')"
        first:
          - {when: "$is_away_first == true", from: $sides, steps: &second [split: "|", take: 1]}
          - {from: $sides, steps: &first [split: "|", take: 0]}
      away_team_name: &away
        when: *is_a_match
        first: [{when: "$is_away_first == true", from: $sides, steps: *first}, {from: $sides, steps: *second}]
    collections:
      prices:
        each: ["marketDefinition.runners[*]", "rc[?!$market.marketDefinition]"]
        let:
          line: {from: hc, steps: [default: 0, as: decimal]}
          book: "$market.rc[?@.id == $item.id && (@.hc == $line || !@.hc && $line == 0)]"
          best:
            first:
              - {last: "$book.atb[?@[1] > 0][0]", order_by: "@"}
              - "$book.batb[?@[0] == 0 && @[2] > 0][1]"
              - "$book.bdatb[?@[0] == 0 && @[2] > 0][1]"
              - {when: "!$book.atb && !$book.batb && !$book.bdatb", note: All that basic files have., from: $book.ltp}
          kind: {from: $definition.marketType, steps: [replace: {pattern: '^OVER_UNDER_\d+$', with: OVER_UNDER}]}
          is_first:
            note: A handicap market lists the two sides in turn, at each line.
            when: "@.sortPriority == 1 || @.id == value($definition.runners[?@.sortPriority == 1].id)"
            value: true
        fields:
          bookmaker: {value: betfair}
          market: {first: [{from: $kind, steps: [lookup: market]}, $market.id]}
          outcome:
            first:
              - {when: "!@.sortPriority", from: id}
              - {when: "$record.market == '1x2' && @.sortPriority == 3", value: draw}
              - when: "match($record.market, '1x2|handicap') && count($definition.runners[*]) > 1"
                first: [{when: "$is_first == $is_away_first", value: away}, value: home]
              - {when: "$record.market == 'totals'", first: [{when: "$is_first == true", value: under}, value: over]}
              - {when: "$record.market == 'btts'", first: [{when: "$is_first == true", value: "yes"}, value: "no"]}
              - id
          line:
            first:
              - when: "$kind == 'OVER_UNDER'"
                from: $definition.marketType
                steps: [extract: '\d+', as: integer, multiply: 0.1]
              - {when: "$line == 0 && $record.market != 'handicap'", value: ""}
              - {when: "$record.outcome == 'away' && $line != 0", from: $line, steps: [multiply: -1]}
              - $line
          price: $best
          is_suspended:
            first:
              - {when: "!($best > 1) || $definition.status && $definition.status != 'OPEN'", value: true}
              - {when: "@.status && @.status != 'ACTIVE'", value: true}
              - value: false
          result: {from: status, steps: [lookup: result]}

  - name: catalogue
    format: json
    lenient: true
    mode: patch
    when: $[0].marketId && $[0].event || $.result[0].marketId
    each: ["$[?@.marketId]", "$.result[*]"]
    container: $
    let: {title: event.name, is_away_first: *is_away_first, sides: *sides}
    fields:
      match_id: event.id
      sport: {from: eventType.id, steps: [lookup: sport]}
      competition_name: competition.name
      kickoff_time: event.openDate
      home_team_name: *home
      away_team_name: *away

lookups:
  sport:
    on_miss: keep
    values: {1: football, 2: tennis, 3: golf, 4: cricket, 8: motorsport, 6423: american_football, 7511: baseball,
             7522: basketball, 7524: ice_hockey, 468328: handball}
  market:
    on_miss: keep
    values: {MATCH_ODDS: 1x2, OVER_UNDER: totals, ASIAN_HANDICAP: handicap, HANDICAP: handicap,
             BOTH_TEAMS_TO_SCORE: btts}
  result:
    values: {ACTIVE: null, HIDDEN: null, WINNER: won, PLACED: won, LOSER: lost, REMOVED: void, REMOVED_VACANT: void}
