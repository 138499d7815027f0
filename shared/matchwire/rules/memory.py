"""Feeds repeat their codes, names and dates, so what is worked out from a short text is kept."""

from collections.abc import Callable
from typing import Any

_MAX_LENGTH = 64
_MAX_ENTRIES = 1024


def remembering(work: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """`work` must depend on its value alone, and give something that nobody changes."""
    results: dict[str, Any] = {}

    def remembered(value: Any) -> Any:
        # A subclass of str also carries its file's decimal mark.
        if type(value) is not str or len(value) > _MAX_LENGTH:
            return work(value)
        try:
            return results[value]
        except KeyError:
            pass
        if len(results) >= _MAX_ENTRIES:
            results.clear()
        result = results[value] = work(value)
        return result

    return remembered
