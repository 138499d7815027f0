"""Erasing a provider, or one of its roots, everywhere."""
