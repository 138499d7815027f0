provider: trading
feed_type: trade
zone: UTC
layouts:
  - name: export
    format: table
    each: $[*]
    fields:
      trade_id: T_ID
      traded_at: {from: T_DTS, steps: [date: {format: "%d-%b-%y %I.%M.%S.%f %p"}]}
      customer_id: T_C_ID
      account_id: T_CA_ID
      symbol: T_S_SYMB
      quantity: T_QTY
      price: T_PRICE
