"""Entity resolution. Links depend on what is stored, not on the order in which it arrived."""
