"""What `matchwire test` runs."""
