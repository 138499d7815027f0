"""The mapper's widgets. Its logic is in `mapping`."""
