name: football-data-org
description: football-data.org, version 4.
url: https://api.football-data.org/v4
key: {secret: FOOTBALL_DATA_ORG, header: X-Auth-Token}

# The free subscription's. Standard has 30, and those above it 60.
limits: {requests: 10, per: 1m}
pauses:
  # The count of requests left goes by two names.
  - when: >-
      $status == 429 || $headers['x-requestsavailable'] == 0
      || $headers['x-requests-available-minute'] == 0
    seconds: $headers['x-requestcounter-reset']
    for: 1m

offers:
  football_data_matches:
    path: /competitions/{competition}/matches
    query: {season: "{season}", limit: 500}
    optional: season
    paging: {items: matches, parameter: offset, size: 500}
  football_data_match:
    note: A list leaves out goals, cards and line-ups. One match has them, on a paid subscription.
    path: /matches/{id}
    checks: $.id == $input.id
  football_data_standings:
    path: /competitions/{competition}/standings
    query: {season: "{season}"}
    optional: season
    checks: $.standings
