provider: bookstore
feed_type: time
layouts:
  - name: export
    format: table
    each: "[*]"
    complete: true
    fields:
      time_id: time_id
      day: day
      year: year
      quarter: quarter
      is_holiday: is_holiday
