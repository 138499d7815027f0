"""How good the suggested rules are, on providers that the suggester has never seen."""
