"""Entity resolution and golden records of the built-in feed types."""
