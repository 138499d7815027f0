provider: nflverse
feed_type: american_football
description: >-
  nflverse's games.csv. Times are Eastern, and teams are abbreviations, which a lookup spells out. A game is
  finished once it has a score.
zone: America/New_York

layouts:
  - name: games
    format: table
    when: $header.game_id && $header.gameday
    nulls: [NA, NaN]
    each: $[*]
    fields:
      match_id: game_id
      competition_id: {value: nfl}
      competition_name: {value: NFL}
      season: season
      stage: {first: [{when: "@.game_type == 'REG'", value: regular_season}, value: postseason]}
      round: {first: [{when: "@.game_type == 'REG'", from: week, steps: [as: integer]}, {from: game_type, steps: [lookup: round]}]}
      kickoff_date: {first: [$record.kickoff_time, $record.local_date]}
      kickoff_time: {when: "search(@.gametime, ':')", join: [$record.local_date, gametime], steps: [date: {format: "%Y-%m-%d %H:%M"}]}
      local_date: gameday
      status: {first: [{when: "$record.home_score >= 0", value: finished}, value: scheduled]}
      venue_name: stadium
      winner:
        first:
          - {when: "$record.home_score > $record.away_score", value: home}
          - {when: "$record.home_score < $record.away_score", value: away}
          - {when: "$record.home_score >= 0", value: draw}
      home_team_id: home_team
      home_score: home_score
      away_team_id: away_team
      away_score: away_score
      home_team_name:
        first:
          - {when: "@.home_team == 'WAS' && @.season < 2020", value: Washington Redskins}
          - {when: "@.home_team == 'WAS' && @.season < 2022", value: Washington Football Team}
          - {from: home_team, steps: [lookup: team]}
      away_team_name:
        first:
          - {when: "@.away_team == 'WAS' && @.season < 2020", value: Washington Redskins}
          - {when: "@.away_team == 'WAS' && @.season < 2022", value: Washington Football Team}
          - {from: away_team, steps: [lookup: team]}

lookups:
  round:
    values: {WC: 1, DIV: 2, CON: 3, SB: 4}
  team:
    values:
      ARI: Arizona Cardinals
      ATL: Atlanta Falcons
      BAL: Baltimore Ravens
      BUF: Buffalo Bills
      CAR: Carolina Panthers
      CHI: Chicago Bears
      CIN: Cincinnati Bengals
      CLE: Cleveland Browns
      DAL: Dallas Cowboys
      DEN: Denver Broncos
      DET: Detroit Lions
      GB: Green Bay Packers
      HOU: Houston Texans
      IND: Indianapolis Colts
      JAX: Jacksonville Jaguars
      KC: Kansas City Chiefs
      LA: Los Angeles Rams
      LAC: Los Angeles Chargers
      LAR: Los Angeles Rams
      LV: Las Vegas Raiders
      MIA: Miami Dolphins
      MIN: Minnesota Vikings
      NE: New England Patriots
      NO: New Orleans Saints
      NYG: New York Giants
      NYJ: New York Jets
      OAK: Oakland Raiders
      PHI: Philadelphia Eagles
      PIT: Pittsburgh Steelers
      SD: San Diego Chargers
      SEA: Seattle Seahawks
      SF: San Francisco 49ers
      STL: St. Louis Rams
      TB: Tampa Bay Buccaneers
      TEN: Tennessee Titans
      WAS: Washington Commanders
