name: api-football
description: API-Football, version 3, with a key from API-Sports itself.
url: https://v3.football.api-sports.io
key: {secret: API_FOOTBALL, header: x-apisports-key}

# The free subscription's. For Pro write {requests: 5, per: 1s}; Ultra has 7 and Mega 15.
limits: {requests: 10, per: 1m}
pauses:
  # The day's quota. No header says when it is renewed.
  - when: $headers['x-ratelimit-requests-remaining'] == 0 || $.errors.requests
    for: 1h
  - when: $headers['x-ratelimit-remaining'] == 0 || $.errors.rateLimit || $status == 429
    for: 1m

# A refusal comes with status 200 and an empty `response`, which would read as "no matches".
checks: length($.errors) == 0
refusals:
  - when: $.errors.plan
    message: >-
      this key's subscription does not cover the request. A free key has only some past seasons,
      so set the plan's input `season` to one of them, or use a paid key
  - when: $.errors.token
    message: the key is missing or wrong; check MATCHWIRE_SOURCE_SECRET_API_FOOTBALL

offers:
  api_football_league:
    path: /leagues
    query: {id: "{league}"}
    checks: $.response[0].seasons
  api_football_fixtures:
    path: /fixtures
    query: {league: "{league}", season: "{season}"}
    # Every answer counts its pages. An endpoint that has only one refuses the parameter.
    paging: {items: response, parameter: page, pages: paging.total}
  api_football_fixture:
    note: By its id, a fixture comes with its events, line-ups and statistics.
    path: /fixtures
    query: {id: "{id}"}
    checks: count($.response[*]) == 1
