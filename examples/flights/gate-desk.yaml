provider: gate-desk
feed_type: departure
description: The spreadsheet that the gate staff keep, in local time
zone: Europe/Lisbon
layouts:
  - name: sheet
    format: table
    each: $[*]
    fields:
      departure_id: {key: [Flight, $record.scheduled_at]}
      flight_number: {from: Flight, steps: [replace: {pattern: " "}, upper]}
      scheduled_at: Departure
      registration: Plane
      model: Model
      seats: Seats
      origin_code: From
      destination_code: To
      destination_city: City
      destination_country: {from: Country, steps: [lookup: country]}
      passengers: Boarded
      delay_minutes: Delay
