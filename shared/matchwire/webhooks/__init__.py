"""What the notify service and the API share about webhooks."""
