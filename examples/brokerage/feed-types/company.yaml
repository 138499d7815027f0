name: company
key: [code]
fields:
  code: {description: Ten digits}
  name: {}
  rating: {}
  posted_at: {type: timestamp}
warehouse:
  dimensions:
    company:
      attributes: {code: overwrite, name: history, rating: history}
      known_by: [code, name]
      effective: posted_at
