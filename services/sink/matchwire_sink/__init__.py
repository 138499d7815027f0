"""Tails the change log into PostgreSQL."""
