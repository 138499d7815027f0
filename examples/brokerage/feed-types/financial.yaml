name: financial
key: [company, year, quarter]
fields:
  company: {description: The company's code or its name}
  year: {type: integer}
  quarter: {type: integer}
  revenue: {type: decimal}
  posted_at: {type: timestamp}
warehouse:
  facts:
    financial:
      time: posted_at
      dimensions: {date: posted_at, company: company}
      fields: [year, quarter, revenue]
