"""How the costs grow with the work."""
