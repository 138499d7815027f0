name: order_book
description: A market on a betting exchange, with the money on offer at each price
key: [market_id]
fields:
  market_id: {description: The provider's id of the market}
  match_id: {description: "The provider's id of the match, as in its odds"}
  event_name: {description: The name of the match}
  market_type: {description: The provider's name for the kind of market}
  start_time: {type: timestamp, description: When the market is due to start}
  status: {description: Whether bets are taken, values: [inactive, open, suspended, closed]}
  in_play: {type: boolean, description: Whether the match has started}
  is_stale: {type: boolean, description: "The stream was interrupted, and has not mentioned it since"}
collections:
  runners:
    description: An outcome, at one handicap
    key: [runner_id]
    fields:
      runner_id: {description: "The selection's id, then its handicap unless that is 0"}
      handicap: {type: decimal, description: Its handicap or line}
      name: {description: "Its name, where the provider gives one"}
      status: {description: "The provider's word for it, such as active, winner, loser or removed"}
      last_traded_price: {type: decimal, description: The price of the last matched bet}
      traded: {type: decimal, description: The money that has been matched on it}
    collections:
      offers:
        description: The money at one price
        key: [side, hundredths]
        fields:
          side: {description: "Available to back or to lay, or traded already", values: [back, lay, traded]}
          hundredths: {type: integer, description: "The price times 100, since a key cannot be a decimal"}
          price: {type: decimal, description: Decimal odds}
          size: {type: decimal, description: The money}
      levels:
        description: The best offers, for a subscription to those alone
        key: [side, level]
        fields:
          side: {description: Available to back or to lay, values: [back, lay]}
          level: {type: integer, description: 0 for the best}
          price: {type: decimal, description: Decimal odds}
          size: {type: decimal, description: The money}
guards:
  suspension: {field: is_stale}
