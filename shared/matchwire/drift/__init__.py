"""Notices when a provider's documents change shape."""
