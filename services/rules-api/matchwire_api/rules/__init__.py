"""Feed types, rule sets and global rules: drafts, publishing and versions."""
