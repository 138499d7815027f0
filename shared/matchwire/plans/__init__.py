"""Pull plans and their sources: the definitions, and the logic that needs no network."""
