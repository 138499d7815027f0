"""From Kafka to PostgreSQL, against programs written by hand."""
