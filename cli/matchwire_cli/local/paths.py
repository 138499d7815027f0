"""Where the local stack keeps its files."""

from pathlib import Path

import platformdirs


def default_dir() -> Path:
    """The stack's folder when the user names none."""
    return platformdirs.user_data_path("matchwire", appauthor=False)


def cache_dir() -> Path:
    """Downloads, shared by all of one user's stacks."""
    return platformdirs.user_cache_path("matchwire", appauthor=False)
