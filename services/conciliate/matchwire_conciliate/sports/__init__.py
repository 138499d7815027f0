"""Entity resolution and golden records of the feed types that declare roles."""
