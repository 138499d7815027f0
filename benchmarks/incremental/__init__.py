"""Loading complete snapshots of which a part has changed."""
