"""Gets providers' bytes, unchanged, onto the raw topics."""
