"""The parts of a list's path."""

from matchwire.rules.paths import CURRENT, Filter, Path, Segment, Wildcard, only_name


def implied_container(path: Path, *, xml: bool) -> tuple[Path, bool]:
    """The part whose absence means "no news", and whether a list or object must stand there."""
    end = next((at for at, part in enumerate(path.segments) if _fans_out(part)), None)
    prefix = path.segments[:end]
    looks_inside = end is not None and path.segments[end] == Segment((Wildcard(dotted=True),))
    # With no <event> in <events> there is no list of them, so the element around them counts.
    if xml and prefix and only_name(prefix[-1]) is not None and not looks_inside:
        prefix = prefix[:-1]
    return Path(path.start, prefix), end is not None


def split_at_entries(path: Path) -> tuple[Path, Path]:
    """Splits after the last `[*]` or filter: `players[*].figures.*` has players as entries."""
    ends = [
        at + 1
        for at, part in enumerate(path.segments)
        if isinstance(part, Segment)
        and any(isinstance(one, Filter) or one == Wildcard(dotted=False) for one in part.selectors)
    ]
    end = max(ends, default=len(path.segments))
    return Path(path.start, path.segments[:end]), Path(CURRENT, path.segments[end:])


def _fans_out(part: object) -> bool:
    return isinstance(part, Segment) and (
        part.descends or len(part.selectors) > 1 or not isinstance(part.selectors[0], str | int)
    )
