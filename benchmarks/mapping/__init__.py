"""Mapping, and the way from bytes to change records, in one process."""
