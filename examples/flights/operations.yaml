provider: operations
feed_type: departure
description: An export of the airline's table of departures
zone: UTC
layouts:
  - name: export
    format: table
    each: $[*]
    fields:
      departure_id: DEP_ID
      flight_number: FLIGHT_NO
      airline: CARRIER
      scheduled_at: SCHED_UTC
      registration: TAIL_NO
      model: MODEL
      seats: SEATS
      origin_code: ORIG
      origin_city: ORIG_CITY
      origin_country: {from: ORIG_CTRY, steps: [lookup: country]}
      destination_code: DEST
      destination_city: DEST_CITY
      destination_country: {from: DEST_CTRY, steps: [lookup: country]}
      passengers: PAX
      delay_minutes: DELAY_MIN
