"""Keeps providers, feed types, rules and the review queue."""
