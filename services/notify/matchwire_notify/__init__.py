"""The notify service: golden changes become notifications, which go to Kafka and webhooks."""
