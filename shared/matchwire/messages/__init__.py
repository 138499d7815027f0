"""What travels on topics."""
