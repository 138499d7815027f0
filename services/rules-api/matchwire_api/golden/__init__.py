"""Golden records: merge and split, priority rules and the provider ranking."""
