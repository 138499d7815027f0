"""What every service shares: settings, logs, metrics, retries and its HTTP side."""
