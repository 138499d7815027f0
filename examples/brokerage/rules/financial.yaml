provider: newswire
feed_type: financial
zone: UTC
layouts:
  - name: wire
    format: fixed_width
    read:
      record_types:
        - name: financial
          marker: FIN
          at: 16
          columns:
            - {name: posted, start: 1, width: 15}
            - {name: year, start: 19, width: 4}
            - {name: quarter, start: 23, width: 1}
            - {name: revenue, start: 24, width: 14}
            - {name: company, start: 38, width: 30}
        - {name: other}
    each: "[?@.record_type == 'financial']"
    action: {value: update}  # So a file can post one financial several times.
    order_by: posted
    fields:
      company: company
      year: year
      quarter: quarter
      revenue: revenue
      posted_at: {from: posted, steps: [date: {format: "%Y%m%d-%H%M%S"}]}
