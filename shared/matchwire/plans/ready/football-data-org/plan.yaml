name: football-data-org
description: A competition's matches and standings, and the details of the matches that are on.
input:
  competition: {description: The competition's code or id, default: PL}
  season: {description: The year in which the season starts; else the current one, default: null}

schedule:
  every: 10m
  live:
    # Also when a match kicks off before the next slow run.
    when: >-
      $list.matches[?match(@.status, 'LIVE|IN_PLAY|PAUSED|EXTRA_TIME|PENALTY_SHOOTOUT')
      || @.status == 'TIMED' && @.utcDate > $window.start && @.utcDate < $window.end]
    every: 1m

tasks:
  window:
    transform:
      fields:
        start: {sum: [$now.timestamp, value: -10800], steps: [epoch: seconds, as: text]}
        end: {sum: [$now.timestamp, value: 600], steps: [epoch: seconds, as: text]}
  list:
    call: football_data_matches
    with: {competition: $input.competition, season: $input.season}
    deliver: match
  standings:
    call: football_data_standings
    with: {competition: $input.competition, season: $input.season}
    deliver: competition
  matches:
    each: >-
      $list.matches[?match(@.status, 'LIVE|IN_PLAY|PAUSED|EXTRA_TIME|PENALTY_SHOOTOUT')
      || @.status == 'FINISHED' && @.utcDate > $window.start]
    label: $item.id
    tasks:
      details:
        call: football_data_match
        with: {id: $item.id}
        deliver: match
    result: details
