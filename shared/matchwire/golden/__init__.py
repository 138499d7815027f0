"""What the conciliate service and the API share: tables, priority rules, merges and overrides."""
