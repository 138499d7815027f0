"""Carries a rollback into the draft, which would otherwise bring the withdrawn rules back."""

from typing import Any

from matchwire.definitions import D, DefinitionError, parse

_ABSENT: Any = object()


def rolled_back(
    kind: type[D], draft: dict[str, Any], withdrawn: dict[str, Any], restored: dict[str, Any]
) -> tuple[D | None, str]:
    """The draft with only its own edits left, None if it has none, and a notice that says so."""
    conflicts: list[str] = []
    merged = _merged(withdrawn, draft, restored, (), conflicts)
    if merged == restored:
        return None, "the draft had no edits of its own, so it is discarded"
    try:
        result = parse(kind, merged)
    except DefinitionError:
        return parse(kind, draft), "the draft still has the withdrawn rules; edit or discard it"
    kept = f", but for its own edits of {', '.join(conflicts)}" if conflicts else ""
    return result, f"the draft is rolled back too{kept}"


def _merged(base: Any, ours: Any, theirs: Any, place: tuple[str, ...], conflicts: list[str]) -> Any:
    """A three-way merge. Where both sides have changed one value, ours stays."""
    if ours == base:
        return theirs
    if theirs in (base, ours):
        return ours
    sides = [_members(each) for each in (base, ours, theirs)]
    if None in sides or len({type(each) for each in (base, ours, theirs)}) > 1:
        conflicts.append(".".join(place))
        return ours
    old, own, other = (each or {} for each in sides)
    merged = {}
    for name in own | other:
        was, mine, restored = (each.get(name, _ABSENT) for each in (old, own, other))
        merged[name] = _merged(was, mine, restored, (*place, name), conflicts)
    kept = {name: value for name, value in merged.items() if value is not _ABSENT}
    return kept if isinstance(ours, dict) else list(kept.values())


def _members(value: Any) -> dict[str, Any] | None:
    """Layouts go by their names, and a collection's only list as itself. Other lists are values."""
    if isinstance(value, dict):
        return value
    if isinstance(value, list) and all(isinstance(each, dict) for each in value):
        if all("name" in each for each in value):
            return {str(each["name"]): each for each in value}
        if len(value) == 1 and "fields" in value[0]:
            return {"0": value[0]}
    return None
