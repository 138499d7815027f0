name: api-football
description: A league's fixtures, and the details of those that are on or have just ended.
input:
  league: {description: API-Football's id of the league, default: 39}
  season: {description: The year in which the season starts, default: 2024}

schedule:
  every: 30m
  live:
    # Also when a match kicks off before the next slow run.
    when: >-
      $fixtures.response[?match(@.fixture.status.short, '1H|HT|2H|ET|BT|P|LIVE|INT')
      || @.fixture.status.short == 'NS'
      && @.fixture.timestamp > $window.start && @.fixture.timestamp < $window.end]
    every: 1m

tasks:
  window:
    transform:
      fields:
        start: {sum: [$now.timestamp, value: -10800]}
        end: {sum: [$now.timestamp, value: 1800]}
  fixtures:
    call: api_football_fixtures
    with: {league: $input.league, season: $input.season}
    deliver: match
  matches:
    each: >-
      $fixtures.response[?match(@.fixture.status.short, '1H|HT|2H|ET|BT|P|LIVE|INT')
      || match(@.fixture.status.short, 'FT|AET|PEN') && @.fixture.timestamp > $window.start]
    label: $item.fixture.id
    tasks:
      details:
        call: api_football_fixture
        with: {id: $item.fixture.id}
        deliver: match
    result: details
