"""Configuration as a folder of files."""
