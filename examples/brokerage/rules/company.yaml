provider: newswire
feed_type: company
zone: UTC
layouts:
  - name: wire
    format: fixed_width
    read:
      record_types:
        - name: company
          marker: CMP
          at: 16
          columns:
            - {name: posted, start: 1, width: 15}
            - {name: code, start: 19, width: 10}
            - {name: rating, start: 29, width: 4}
            - {name: name, start: 33, width: 30}
        - {name: other}
    each: "[?@.record_type == 'company']"
    action: {value: update}  # So a file can post one company several times.
    order_by: posted
    fields:
      code: code
      name: name
      rating: rating
      posted_at: {from: posted, steps: [date: {format: "%Y%m%d-%H%M%S"}]}
