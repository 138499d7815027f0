"""What became of each document, and each feed's quality."""
