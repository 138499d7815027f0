"""Webhooks and the log of their deliveries. The notify service does the sending."""
