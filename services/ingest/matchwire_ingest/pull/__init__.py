"""Runs pull plans: on their schedules into the pipeline, or on demand for the caller alone."""
