"""Which providers' records are one thing. Links depend on what is stored, not on its order."""
