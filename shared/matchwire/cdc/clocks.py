"""The two clocks: a version says which change was emitted later, `as_of` what is late."""

from typing import NamedTuple

# A pulled document's arrival is when it was asked for, so this also covers a request's latency.
_MAX_SKEW = 5 * 10**6


class AsOf(NamedTuple):
    """Both in microseconds since 1970."""

    stated: int
    """The provider's own time where the rules map one; otherwise the arrival."""
    arrival: int
    """The document's first arrival, which settles a tie."""


def is_ahead(stated: int, arrival: int) -> bool:
    """Whether a provider's time lies further past its arrival than two sound clocks differ."""
    return stated > arrival + _MAX_SKEW


def stored_watermark(stated: int, arrival: int) -> AsOf:
    """Release 0.1.0 stored providers' times from the future, which must make nothing late."""
    return AsOf(0 if is_ahead(stated, arrival) else stated, arrival)


def document_version(epoch: int, offset: int, rules_version: int) -> str:
    """The start of the version of each change that a document makes. Versions sort as text."""
    return f"{epoch:04}.{offset:015}.{rules_version:07}."


def rules_version_of(version: str) -> int:
    return int(version.split(".")[2])


def change_version(of_document: str, position: int) -> str:
    return f"{of_document}{position:08}"
