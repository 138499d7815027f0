"""A made-up match day, as three providers would send it."""
