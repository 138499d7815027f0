name: api-football
description: A league's fixtures, and the details of those that are on, and again after 6, 24 and 72 hours.
input:
  league: {description: API-Football's id of the league, default: 39}
  season: {description: The year in which the season starts; else the current one, default: null}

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
        # Scorers and figures are corrected for a day or more. Each span is that of a slow run.
        evening_start: {sum: [$now.timestamp, value: -23460]}
        evening_end: {sum: [$now.timestamp, value: -21600]}
        morning_start: {sum: [$now.timestamp, value: -88260]}
        morning_end: {sum: [$now.timestamp, value: -86400]}
        last_start: {sum: [$now.timestamp, value: -261060]}
        last_end: {sum: [$now.timestamp, value: -259200]}
  league:
    when: $input.season == null || !$input.season
    call: api_football_league
    with: {league: $input.league}
  fixtures:
    call: api_football_fixtures
    with:
      league: $input.league
      season: {first: [$input.season, "$league.response[0].seasons[?@.current == true].year"]}
    deliver: match
  matches:
    each: >-
      $fixtures.response[?match(@.fixture.status.short, '1H|HT|2H|ET|BT|P|LIVE|INT')
      || match(@.fixture.status.short, 'FT|AET|PEN') && (@.fixture.timestamp > $window.start
      || @.fixture.timestamp > $window.evening_start && @.fixture.timestamp < $window.evening_end
      || @.fixture.timestamp > $window.morning_start && @.fixture.timestamp < $window.morning_end
      || @.fixture.timestamp > $window.last_start && @.fixture.timestamp < $window.last_end)]
    label: $item.fixture.id
    tasks:
      details:
        call: api_football_fixture
        with: {id: $item.fixture.id}
        deliver: match
    result: details
