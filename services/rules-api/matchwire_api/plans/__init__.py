"""Pull plans, their sources and their runs."""
