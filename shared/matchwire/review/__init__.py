"""Writes the review queue, for every service: its items, and the documents that they hold."""
