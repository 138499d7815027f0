"""The HTTP routes. Each module's `router` is part of the application."""
