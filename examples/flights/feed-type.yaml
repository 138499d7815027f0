name: departure
description: One flight on one day
key: [departure_id]
fields:
  departure_id: {description: The source's own id}
  flight_number: {mandatory: true}
  airline: {}
  scheduled_at: {type: timestamp, mandatory: true}
  registration: {description: The plane's tail number}
  model: {}
  seats: {type: integer}
  origin_code: {}
  origin_city: {}
  origin_country: {}
  destination_code: {}
  destination_city: {}
  destination_country: {}
  passengers: {type: integer}
  delay_minutes: {type: integer}

conciliation:
  match_on: [[flight_number, scheduled_at]]
  groups:
    plane: [registration, model, seats]
    origin: [origin_code, origin_city, origin_country]
    destination: [destination_code, destination_city, destination_country]

warehouse:
  dimensions:
    plane:
      attributes: {registration: overwrite, model: overwrite, seats: history}
      effective: scheduled_at
      sources:
        - {id: registration, attributes: {registration: registration, model: model, seats: seats}}
    flight:
      attributes: {number: overwrite, airline: overwrite}
      effective: scheduled_at
      sources:
        - {id: flight_number, attributes: {number: flight_number, airline: airline}}
    location:
      attributes: {code: overwrite, city: overwrite, country: overwrite}
      effective: scheduled_at
      sources:
        - id: origin_code
          attributes: {code: origin_code, city: origin_city, country: origin_country}
        - id: destination_code
          attributes: {code: destination_code, city: destination_city, country: destination_country}
  facts:
    departure:
      time: scheduled_at
      dimensions:
        date: scheduled_at
        plane: registration
        flight: flight_number
        origin: {dimension: location, by: origin_code}
        destination: {dimension: location, by: destination_code}
      fields: [passengers, delay_minutes]
