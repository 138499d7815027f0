name: odds
description: Bookmakers' prices for a match
key: [match_id]
fields:
  match_id: {description: The provider's id of the match}
  sport: {description: "football, or the name of another sport's feed type; empty means football"}
  competition_name: {description: The name of the league or cup}
  kickoff_time: {type: timestamp, description: The moment of kick-off}
  home_team_name: {description: The home team's name}
  away_team_name: {description: The away team's name}
collections:
  prices:
    description: One bookmaker's price for one outcome
    key: [bookmaker, market, line, phase, outcome]
    fields:
      bookmaker: {description: Who offers the price}
      market: {description: "1x2, totals, handicap or btts; otherwise the provider's name for it"}
      line: {description: "The goal line, or the home side's handicap; empty where there is none", default: ""}
      phase: {description: "closing for the last price before kick-off; otherwise empty", default: ""}
      outcome: {description: "home, draw, away, over, under, yes or no; otherwise the provider's name for it"}
      price:
        type: decimal
        description: Decimal odds; empty only while suspended or settled
        mandatory: true
        unless: "@.is_suspended == true || @.result != null"
      is_suspended: {type: boolean, description: Whether bets are stopped}
      result: {description: "How a bet on it was settled", values: [won, lost, void, half_won, half_lost]}
guards:
  suspension: {collection: prices, field: is_suspended, settled: result}
roles: {record: odds, matches: match}
conciliation:
  groups:
    offer: [prices.price, prices.is_suspended, prices.result]
warehouse:
  facts:
    price:
      collection: prices
      time: kickoff_time
      dimensions: {date: kickoff_time}
      fields: [match_id, price, is_suspended]
