"""The delay from a push to its commit, against a bare relay."""
