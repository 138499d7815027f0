"""Python's garbage collector, set for processes that keep much and make few cycles."""

import gc


def tune_gc() -> None:
    """By default it runs for every 700 new objects, and so several times within one document."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)
