"""Which provider is furthest along, from the values that each has reported. Pure code."""

import operator
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class ProviderProgress(NamedTuple):
    order: list[str]
    """The members, furthest first."""
    dissenting: set[str]
    """Those whose present value is none that the leaders have had."""


class ProgressTracker(Generic[T]):
    """Providers tell one story at different speeds.

    The path is that story: each value as its first provider reported it. A report that repeats a
    later part of the path only catches up. One from a provider at the path's end extends it,
    which is how a correction or a retraction gets through.
    """

    def __init__(self, is_same: Callable[[T, T], bool] = operator.eq) -> None:
        self._is_same = is_same

    def is_ahead(self, value: T, current: T) -> bool:
        """Whether a value off the path, from a provider that was behind, extends the path."""
        return False

    def is_later_than(self, value: T, successor: T) -> bool:
        """Whether `value` is too late to be a repeat of the value that `successor` replaced."""
        return False

    def follow(self, reports: Iterable[tuple[float, str, T]]) -> ProviderProgress:
        """Each report is a time, a member and a value."""
        path: list[T] = []
        places: dict[str, int] = {}
        leader, dissenting = "", set()
        for _, member, value in sorted(reports, key=lambda report: report[:2]):
            place, end = places.setdefault(member, -1), len(path) - 1
            dissenting.discard(member)
            if (repeated := self._find(value, path, max(place, 0))) is not None:
                places[member] = repeated
                if member == leader:
                    path[-1] = value
            elif place == end or self.is_ahead(value, path[-1]):
                path.append(value)
                leader, places[member] = member, end + 1
            else:
                dissenting.add(member)
        order = sorted(places, key=lambda each: (each != leader, each in dissenting, -places[each]))
        return ProviderProgress(order, dissenting)

    def _find(self, value: T, path: list[T], start: int) -> int | None:
        for place in range(start, len(path)):
            is_end = place == len(path) - 1
            if self._is_same(value, path[place]) and (
                is_end or not self.is_later_than(value, path[place + 1])
            ):
                return place
        return None
