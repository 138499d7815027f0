name: security
key: [symbol]
fields:
  symbol: {}
  name: {}
  shares: {type: integer}
  company: {description: The company's code or its name}
  posted_at: {type: timestamp}
warehouse:
  dimensions:
    security:
      attributes: {symbol: overwrite, name: history}
      known_by: symbol
      effective: posted_at
  facts:
    listing:
      time: posted_at
      dimensions: {date: posted_at, security: symbol, company: company}
      fields: [shares]
