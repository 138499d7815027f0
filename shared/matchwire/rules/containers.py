"""Finds the container in a list's path: the part whose absence means "no news", not "no items"."""

from matchwire.rules.paths import Path, Segment, Wildcard, only_name


def implied_container(path: Path, *, xml: bool) -> tuple[Path, bool]:
    """The path up to where it fans out, and whether a list or object must stand there."""
    end = next((at for at, part in enumerate(path.segments) if _fans_out(part)), None)
    prefix = path.segments[:end]
    looks_inside = end is not None and path.segments[end] == Segment((Wildcard(dotted=True),))
    # With no <event> in <events> there is no list of them, so the element around them counts.
    if xml and prefix and only_name(prefix[-1]) is not None and not looks_inside:
        prefix = prefix[:-1]
    return Path(path.start, prefix), end is not None


def _fans_out(part: object) -> bool:
    return isinstance(part, Segment) and (
        part.descends or len(part.selectors) > 1 or not isinstance(part.selectors[0], str | int)
    )
