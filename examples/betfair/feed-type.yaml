name: exchange
description: A market on a betting exchange, with the money on offer at each price
key: [market_id]
fields:
  market_id: {}
  event_name: {}
  market_type: {}
  start_time: {type: timestamp}
  status: {}
  in_play: {type: boolean}
collections:
  runners:
    key: [runner_id]
    fields:
      runner_id: {description: "The selection's id, then its handicap unless that is 0"}
      handicap: {type: decimal}
      name: {}
      status: {}
      last_traded_price: {type: decimal}
    collections:
      offers:
        key: [side, price]
        fields:
          side: {values: [back, lay]}
          price: {description: "Text, since it is part of the key"}
          size: {type: decimal}
