"""A match day, from push to golden data."""
