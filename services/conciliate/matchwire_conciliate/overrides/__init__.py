"""People's corrections, applied after survivorship."""
