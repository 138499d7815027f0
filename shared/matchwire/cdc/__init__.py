"""From mapped records to what changed: state, watermarks, versions and change records."""
