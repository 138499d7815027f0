"""Exporting and applying the configuration as files."""
