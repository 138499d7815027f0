provider: football-data-co-uk
feed_type: odds
description: >-
  The odds columns of Football-Data.co.uk's tables: 1x2, over and under 2.5 goals, and Asian handicap, each
  as first collected and at closing. A bookmaker keeps its code, such as B365 or WH; Pinnacle's P and PS are
  both PS. Max and Avg (BbMx and BbAv in older files) are the market's best and mean price. Times are UK
  time. A match has the same id as in the match pack: division, season, home team, away team and the number
  of that meeting within the file. So where a side hosts another twice (Scotland, Belgium, Greece), send the
  season from its start; those divisions' rows in the list of fixtures are left out for that reason.
zone: Europe/London

layouts:
  - &season
    name: season
    format: table
    when: $header.Div && $header.Date && $header.FTHG
    each: $[*]
    where: "@.Date != null || @.HomeTeam != null"
    order_by:
      - &day {from: Date, steps: [date: {format: ["%d/%m/%Y", "%d/%m/%y"]}]}
      - Time
      - &home {first: [HomeTeam, HT, Home], steps: [trim]}
    let:
      lower_case: "[?~ == 'b365h' || ~ == 'whh' || ~ == 'vch' || ~ == 'psch']"
      repeat: {when: "@ == $previous", value: row, steps: [lookup: leave_out]}
      day: *day
      home: *home
      away: {first: [AwayTeam, AT, Away], steps: [trim]}
      division: {first: [Div, join: [{from: Country, steps: [trim]}, {from: League, steps: [trim]}]]}
      year: {from: $day, steps: [date_part: year]}
      month: {from: $day, steps: [date_part: month]}
      season:
        note: >-
          A season starts in July. That of 2019/20 ran into August 2020, when only Scotland, Belgium and
          France had begun the next.
        first:
          - {when: "@.Season", from: Season, steps: [extract: '\d{4}']}
          - when: $year == 2020 && ($month == 7 || $month == 8 && !match(@.Div, 'SC[0-3]|B1|F[12]'))
            value: 2019
          - {when: $month >= 7, from: $year}
          - sum: [$year, value: -1]
    fields:
      match_id:
        note: Each row needs a home and an away team, in the columns HomeTeam and AwayTeam.
        when: length($home) > 0 && length($away) > 0
        key: [$division, $season, $home, $away]
        numbered: true
      competition_name: {first: [{from: Div, steps: [lookup: division]}, {from: League, steps: [trim]}]}
      kickoff_time:
        when: "@.Time && @.Time != null"
        join: [$day, Time]
        steps: [date: {format: ["%Y-%m-%d %H:%M"]}]
      home_team_name: $home
      away_team_name: $away
    collections:
      prices: &prices
        each: "@.*"
        where: >-
          @ != 0 && (match(~, '([A-Z0-9]{2,5}|P|Max|Avg|BbMx|BbAv)C?([HDA]|AH[HA]|[<>]2[.]5)')
          || $lower_case && match(~, '[a-z0-9]{1,6}([hda]|ah[ha]|[<>]2[.]5)')) && !match(~, '.*(AH|ah)')
        let:
          bet: {from: "~", steps: [upper, extract: &bet '(AH[HA]|[<>]2\.5|[HDA])$', lookup: bet]}
          code: {from: "~", steps: [upper, replace: {pattern: *bet}]}
          closing:
            note: A C after the bookmaker's code marks a closing price, but VC is a code of its own.
            when: $code != 'VC' && match($code, '.+C')
            value: closing
        fields:
          bookmaker:
            first: [{when: $closing, from: $code, steps: [extract: '(.*)C']}, $code]
            steps: [lookup: bookmaker]
          market: $bet.market
          line:
            first:
              - {when: $bet.market != 'handicap', from: $bet.line}
              - {when: $closing, from: ^.AHCh}
              - {when: $code == 'B365' && ^.B365AH, from: ^.B365AH}
              - {when: $code == 'GB' && ^.GBAH, from: ^.GBAH}
              - {when: $code == 'LB' && ^.LBAH, from: ^.LBAH}
              - ^.AHh
              - ^.BbAHh
            steps: [as: decimal]
          phase: $closing
          outcome: $bet.outcome
          price: "@"
          is_suspended: {value: false}

  - <<: *season
    name: all_seasons
    when: $header.Country && $header.League && $header.Season && $header.Date

  - <<: *season
    name: fixtures
    when: $header.Div && $header.Date && $header.HomeTeam
    where: "@.Date != null && !match(@.Div, 'SC[0-3]|B1|G1')"
    collections:
      # The list knows no closing prices and fewer bookmakers, so it deletes only a handicap whose line has moved.
      prices: {<<: *prices, container: AHh, covers: "@.market == 'handicap' && @.phase != 'closing'"}

lookups:
  leave_out:
    description: A row that stands twice is not a second meeting.
    on_miss: drop
  division:
    on_miss: keep
    values: {E0: Premier League, E1: Championship, E2: League One, E3: League Two, EC: National League,
             SC0: Scottish Premiership, SC1: Scottish Championship, SC2: Scottish League One,
             SC3: Scottish League Two, D1: Bundesliga, D2: 2. Bundesliga, I1: Serie A, I2: Serie B,
             SP1: La Liga, SP2: Segunda División, F1: Ligue 1, F2: Ligue 2, N1: Eredivisie,
             B1: Belgian Pro League, P1: Primeira Liga, T1: Süper Lig, G1: Super League Greece}
  bet:
    description: What the end of a column's name stands for.
    values:
      H: {market: 1x2, outcome: home}
      D: {market: 1x2, outcome: draw}
      A: {market: 1x2, outcome: away}
      ">2.5": {market: totals, outcome: over, line: 2.5}
      "<2.5": {market: totals, outcome: under, line: 2.5}
      AHH: {market: handicap, outcome: home}
      AHA: {market: handicap, outcome: away}
  bookmaker:
    on_miss: keep
    values: {P: PS, MAX: Max, AVG: Avg, BBMX: BbMx, BBAV: BbAv}
