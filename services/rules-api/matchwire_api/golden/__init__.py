"""Golden records: merge and split, overrides, priority rules and the provider ranking."""
