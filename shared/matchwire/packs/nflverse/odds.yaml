provider: nflverse
feed_type: odds
description: >-
  The betting lines of nflverse's games.csv, in American odds. It names no bookmaker, so that is nflverse. A
  positive spread_line means that the home team is favoured, so the handicap has the other sign.
zone: America/New_York

layouts:
  - name: games
    format: table
    when: $header.game_id && $header.gameday
    nulls: [NA, NaN]
    each: $[*]
    fields:
      match_id: game_id
      sport: {value: american_football}
      competition_name: {value: NFL}
      kickoff_time: {when: "search(@.gametime, ':')", join: [gameday, gametime], steps: [date: {format: "%Y-%m-%d %H:%M"}]}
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
    collections:
      prices:
        each: "@.*"
        where: "match(~, '(home|away)_(moneyline|spread_odds)|(over|under)_odds') && (@ <= -100 || @ >= 100)"
        fields:
          bookmaker: {value: nflverse}
          market: {from: "~", steps: [extract: '_(moneyline|spread|odds)', lookup: market]}
          line:
            first:
              - {when: "$record.market == 'handicap'", from: ^.spread_line, steps: [multiply: -1]}
              - {when: "$record.market == 'totals'", from: ^.total_line, steps: [as: decimal]}
          outcome: {from: "~", steps: [extract: '^[a-z]+']}
          price: {from: "@", steps: [odds: american]}
          is_suspended: {value: false}

lookups:
  market:
    values: {moneyline: 1x2, spread: handicap, odds: totals}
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
