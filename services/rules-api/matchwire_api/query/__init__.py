"""The query API: golden matches, teams, players, competitions and standings."""
