name: trade
key: [trade_id]
fields:
  trade_id: {}
  traded_at: {type: timestamp}
  customer_id: {}
  account_id: {}
  symbol: {}
  quantity: {type: integer}
  price: {type: decimal}
warehouse:
  facts:
    trade:
      time: traded_at
      dimensions: {date: traded_at, customer: customer_id, account: account_id, security: symbol}
      fields: [trade_id, quantity, price]
