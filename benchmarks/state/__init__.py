"""A worker's memory and restart time with many stored matches."""
