"""Benchmarks. Each folder is one, run as `python -m benchmarks.NAME [--quick]`."""
