"""Kafka clients, topics and producer fencing."""
