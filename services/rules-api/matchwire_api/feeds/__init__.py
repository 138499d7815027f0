"""Providers, their feeds, and the jobs that re-run their documents."""
