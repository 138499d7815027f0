"""How near a run comes to the longest chain of its delays."""
