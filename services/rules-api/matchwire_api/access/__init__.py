"""Keys, users and logins."""
