"""Puts an operation's input into a request, where it is only ever a value."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, urlencode

from matchwire.plans.expressions import TaskError
from matchwire.rules.casts import to_text
from matchwire.rules.problems import InvalidValueError, shown

MAX_ADDRESS = 8000
_PLACEHOLDER = re.compile(r"\{([a-z][a-z0-9_]*)\}")


def inputs_in(template: object) -> Iterator[str]:
    if isinstance(template, str):
        yield from _PLACEHOLDER.findall(template)
    elif isinstance(template, dict | list):
        for part in template.values() if isinstance(template, dict) else template:
            yield from inputs_in(part)


def filled_path(template: str, given: Mapping[str, Any]) -> str:
    """Raises TaskError. A value stays within its segment, and cannot leave it by being `..`."""
    segments = []
    for written in template.split("/"):
        segment = "".join(
            quote(_text(part, given), safe="") if is_input else quote(part, safe="%:@,;=+$!*'()")
            for is_input, part in _parts(written)
        )
        if segment in ("", ".", "..") and _PLACEHOLDER.search(written):
            raise TaskError(f"{written} cannot be {shown(segment)} in a path")
        segments.append(segment)
    return "/".join(segments)


def filled_query(template: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, str]:
    """Raises TaskError. A parameter whose input is absent is left out."""
    return {
        name: _filled(to_text(written), given)
        for name, written in template.items()
        if all(used in given for used in inputs_in(written))
    }


def filled_body(template: Any, given: Mapping[str, Any]) -> Any:
    """Raises TaskError. Text that is only `{name}` becomes that value, with its type."""
    if isinstance(template, dict):
        return {name: filled_body(part, given) for name, part in template.items()}
    if isinstance(template, list):
        return [filled_body(part, given) for part in template]
    if not isinstance(template, str):
        return template
    whole = _PLACEHOLDER.fullmatch(template)
    return given[whole[1]] if whole else _filled(template, given)


def address(base: str, query: Mapping[str, str]) -> str:
    url = f"{base}?{urlencode(query, quote_via=quote)}" if query else base
    if len(url) > MAX_ADDRESS:
        raise TaskError(f"the address would be longer than {MAX_ADDRESS:,} characters")
    return url


def _parts(template: str) -> Iterator[tuple[bool, str]]:
    return ((position % 2 == 1, part) for position, part in enumerate(_PLACEHOLDER.split(template)))


def _filled(template: str, given: Mapping[str, Any]) -> str:
    return _PLACEHOLDER.sub(lambda place: _text(place[1], given), template)


def _text(name: str, given: Mapping[str, Any]) -> str:
    try:
        return to_text(given[name])
    except InvalidValueError as refusal:
        raise TaskError(f"the input {name}: {refusal.reason}") from None
