"""Pull plans and their sources: the definitions, and all that needs no network to work out."""
