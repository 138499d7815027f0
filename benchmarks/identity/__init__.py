"""How well Matchwire links providers' teams and matches, and what one change costs."""
