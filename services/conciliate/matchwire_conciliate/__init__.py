"""Entity resolution across providers, golden records and the warehouse."""
