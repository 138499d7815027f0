"""The transform's cache, on and off."""
