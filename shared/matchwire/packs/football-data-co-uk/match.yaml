provider: football-data-co-uk
feed_type: match
description: >-
  Football-Data.co.uk's tables: a division's season, a country's file of all seasons, and the list of
  coming fixtures. Times are UK time; a file without Time gives only the date. There are no ids, so a team's
  name is its id, and a match's is its division, season, home team, away team and the number of that
  meeting, as in E0:2024:Leeds:Hull:1. The odds pack builds the same id. Meetings are counted within the
  file, so where a side hosts another twice (Scotland, Belgium, Greece), send the season from its start;
  those divisions' rows in the list of fixtures are left out for that reason.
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
      <<: &fixture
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
        competition_id: $division
        season: $season
        kickoff_date: {first: [$record.kickoff_time, $day]}
        home_team_id: $home
        away_team_id: $away
      status:
        first:
          - {when: "$record.home_score != null || $record.away_score != null || $record.winner != null", value: finished}
          - value: scheduled
      referee_name: {from: Referee, steps: [trim]}
      attendance: Attendance
      winner: {first: [FTR, Res], steps: [lookup: winner]}
      home_score: {first: [FTHG, HG]}
      home_score_halftime: HTHG
      home_score_regular: $record.home_score
      away_score: {first: [FTAG, AG]}
      away_score_halftime: HTAG
      away_score_regular: $record.away_score
    collections:
      statistics:
        each:
          - "['HS', 'HST', 'HHW', 'HC', 'HF', 'HFKC', 'HO', 'HY', 'HR', 'HBP', 'HxG']"
          - "['AS', 'AST', 'AHW', 'AC', 'AF', 'AFKC', 'AO', 'AY', 'AR', 'ABP', 'AxG']"
        container: "['HS', 'HY']"
        fields:
          team_id: {first: [{when: "match(~, 'H.*')", from: $home}, $away]}
          name: {from: "~", steps: [extract: '.(.*)', lookup: statistic]}
          value: "@"

  - <<: *season
    name: all_seasons
    when: $header.Country && $header.League && $header.Season && $header.Date

  - <<: *season
    name: fixtures
    when: $header.Div && $header.Date && $header.HomeTeam
    where: "@.Date != null && !match(@.Div, 'SC[0-3]|B1|G1')"
    fields:
      <<: *fixture
      status: {value: scheduled}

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
  winner:
    values: {H: home, D: draw, A: away}
  statistic:
    on_miss: keep
    values: {S: shots, ST: shots_on_target, C: corners, F: fouls, O: offsides, "Y": yellow_cards,
             R: red_cards, xG: expected_goals}
