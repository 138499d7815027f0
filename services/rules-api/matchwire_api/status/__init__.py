"""The pipeline's lag, for the API and for Prometheus."""
