"""One document from its bytes to its changes: mapping, the cache, drift and the differ."""
