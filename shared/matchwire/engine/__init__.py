"""One document from its bytes to its changes: mapping, the cache, drift, guards and the differ."""
