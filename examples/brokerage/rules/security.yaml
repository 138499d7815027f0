provider: newswire
feed_type: security
zone: UTC
layouts:
  - name: wire
    format: fixed_width
    read:
      record_types:
        - name: security
          marker: SEC
          at: 16
          columns:
            - {name: posted, start: 1, width: 15}
            - {name: symbol, start: 19, width: 6}
            - {name: name, start: 25, width: 24}
            - {name: shares, start: 49, width: 10}
            - {name: company, start: 59, width: 30}
        - {name: other}
    each: "[?@.record_type == 'security']"
    action: {value: update}  # So a file can post one security several times.
    order_by: posted
    fields:
      symbol: symbol
      name: name
      shares: shares
      company: company
      posted_at: {from: posted, steps: [date: {format: "%Y%m%d-%H%M%S"}]}
