"""Maps each document and emits what it changes."""
