name: time
description: A day of the calendar
key: [time_id]
fields:
  time_id: {}
  day: {type: date, mandatory: true}
  year: {type: integer}
  quarter: {type: integer}
  is_holiday: {type: boolean}
