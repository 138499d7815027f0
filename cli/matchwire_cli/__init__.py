"""The `matchwire` command."""
