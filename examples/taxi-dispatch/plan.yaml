name: taxi-dispatch
description: Chooses the taxi that can reach a customer soonest, and prices the trip.
input:
  origin: {description: Where the customer is}
  destination: {description: Where the customer wants to go}

operations:
  geocode:
    choose: most_confident
  route:
    # What a kilometre and a minute cost the taxi company.
    costs: {distance: 15, time: 2}
    calls: 20
    share_within_percent: 0.5

tasks:
  taxis:
    call: list_taxis
  origin:
    call: geocode
    with: {address: $input.origin}
  destination:
    call: geocode
    with: {address: $input.destination}
  trip:
    call: route
    with: {from_x: $origin.x, from_y: $origin.y, to_x: $destination.x, to_y: $destination.y}
  candidates:
    each: $taxis[?@.free == true]
    as: taxi
    label: $taxi.plate
    tasks:
      approach:
        call: route
        with: {from_x: $taxi.x, from_y: $taxi.y, to_x: $origin.x, to_y: $origin.y}
  dispatch:
    transform:
      from:
        last: $candidates[*]
        order_by: {from: approach.minutes, steps: [multiply: -1]}
      fields:
        taxi: taxi.plate
        arrives_in_minutes: approach.minutes
        trip_km: $trip.km
        trip_minutes: $trip.minutes
        routed_by: $trip.service
        fare: {sum: [value: 2.5, {from: $trip.km, steps: [multiply: 0.8]}], steps: [round: 2]}
result: dispatch
