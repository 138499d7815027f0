provider: sportradar
feed_type: odds
description: >-
  The messages of Sportradar's Unified Odds Feed, and its API's fixtures and schedules, which name the teams. A
  market that has no standard name keeps its id, and its specifiers as the line. A bet stop suspends every market,
  whichever groups it names.
zone: UTC
heartbeat_seconds: 20

messages:
  - {name: alive, kind: heartbeat, format: xml, each: alive, id: product, updated_at: &sent {from: timestamp, steps: [epoch: milliseconds]}}
  - {name: unsubscribed, kind: out_of_step, format: xml, when: "$.alive.subscribed == 0", each: alive, updated_at: *sent}
  - name: notice
    kind: heartbeat
    format: xml
    note: They hold no prices. A changed fixture must be fetched from the API.
    each: [snapshot_complete, fixture_change]
    updated_at: *sent
  - {name: descriptions, kind: heartbeat, format: xml, each: market_descriptions}

layouts:
  - name: odds_change
    <<: &message {format: xml, mode: patch, updated_at: *sent, fields: {match_id: event_id}}
    when: $.odds_change
    each: odds_change
    collections:
      prices:
        - each: odds.market[*].outcome[*]
          let: {market: ^}
          fields:
            <<: &outcome
              <<: &market
                bookmaker: {value: sportradar}
                market: {from: $market.id, steps: [lookup: market]}
                line:
                  from: $market.specifiers
                  steps: [replace: {pattern: '^(?:total|hcp)=\+?([^|]*)$', with: '\1'}]
              outcome: {first: [{when: "$record.market != $market.id", from: id, steps: [lookup: outcome]}, id]}
            price: odds
            is_suspended:
              first:
                - {when: "@.active == 0 || !@.odds || ^.status && ^.status != 1", value: true}
                - value: false
        - each: odds.market[*]
          where: "@.outcome || @.status && @.status != 1"  # An outcome that its market leaves out is off too.
          update_where: true
          let: &whole_market {market: "@"}
          fields: {<<: *market, is_suspended: &stopped {value: true}}

  - name: bet_stop
    <<: *message
    when: $.bet_stop
    each: bet_stop
    collections:
      prices: {update_where: true, fields: {is_suspended: *stopped}}

  - name: bet_settlement
    <<: *message
    when: $.bet_settlement
    each: bet_settlement
    collections:
      prices:
        each: outcomes.market[*].outcome[*]
        let: {market: ^}
        fields:
          <<: *outcome
          is_suspended: *stopped
          result:
            first:
              - {when: "@.void_factor == 1", value: void}
              - {when: "@.void_factor == 0.5", from: result, steps: [lookup: half_result]}
              - {from: result, steps: [lookup: result]}

  - name: rollback_bet_settlement
    <<: *message
    when: $.rollback_bet_settlement
    each: rollback_bet_settlement
    collections:
      prices: {each: "market[*]", update_where: true, let: *whole_market, fields: {<<: *market, result: {value: null}}}

  - name: bet_cancel
    <<: *message
    when: $.bet_cancel
    each: bet_cancel
    collections:
      prices:
        <<: &cancelled
          each: market[*]
          where: "!^.start_time && !^.end_time"  # With these, only the bets of a while are cancelled.
          let: *whole_market
        update_where: true
        fields: {<<: *market, is_suspended: *stopped, result: {value: void}}

  - name: rollback_bet_cancel
    <<: *message
    when: $.rollback_bet_cancel
    each: rollback_bet_cancel
    collections:
      prices: {<<: *cancelled, update_where: "@.result == 'void'", fields: {<<: *market, result: {value: null}}}

  - name: fixtures
    format: xml
    mode: patch
    when: $.fixtures_fixture || $.schedule || $.match_summary
    each: [fixtures_fixture.fixture, "schedule.sport_event[*]", match_summary.sport_event]
    fields:
      match_id: id
      sport: {from: tournament.sport.id, steps: [lookup: sport]}
      competition_name: tournament.name
      kickoff_time: {first: [scheduled, start_time]}
      home_team_name: "competitors.competitor[?@.qualifier == 'home'].name"
      away_team_name: "competitors.competitor[?@.qualifier == 'away'].name"

unwatched:
  - $.odds_change.odds.market.specifiers
  - $.odds_change.odds.market.status

lookups:
  sport:
    on_miss: keep
    values: {"sr:sport:1": football, "sr:sport:2": basketball, "sr:sport:3": baseball, "sr:sport:4": ice_hockey,
             "sr:sport:5": tennis, "sr:sport:6": handball, "sr:sport:9": golf, "sr:sport:16": american_football,
             "sr:sport:21": cricket, "sr:sport:40": motorsport}
  market:
    on_miss: keep
    values: {1: 1x2, 16: handicap, 18: totals, 29: btts}
  outcome:
    values: {1: home, 2: draw, 3: away, 12: over, 13: under, 74: "yes", 76: "no", 1714: home, 1715: away}
  result:
    values: {1: won, 0: lost, -1: null}
  half_result:
    values: {1: half_won, 0: half_lost}
