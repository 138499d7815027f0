"""Reads a provider's names as meanings: `strHomeTeam` and `Heimmannschaft` both give home, team."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from anyascii import anyascii

from matchwire.definitions import load_yaml

UNKNOWN = "?"
"""Starts a word that has no known meaning."""

_TOKEN = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_LONGEST_PHRASE = 4
_LONGEST_NAME = 80
# Shorter words turn up inside others by chance.
_MAIN_PARTS = frozenset({"team", "name", "time", "date", "home", "away", "heim", "gast", "card"})
_SHORT_PARTS = frozenset({"id", "ht", "ft", "uit", "tor", "utc", "red", "own", "pen", "min", "gol"})


@lru_cache(maxsize=20_000)
def tokens(name: str) -> tuple[str, ...]:
    plain = anyascii(name[:_LONGEST_NAME]).replace("%", " Percentage")
    return tuple(token.lower() for token in _TOKEN.findall(plain))


def fold(name: str) -> str:
    return "".join(tokens(name))


def phrases(parts: tuple[str, ...]) -> Iterator[str]:
    """Every run of neighbouring tokens, the longest first."""
    for size in range(min(len(parts), _LONGEST_PHRASE), 0, -1):
        for start in range(len(parts) - size + 1):
            yield "".join(parts[start : start + size])


class Vocabulary:
    def __init__(
        self,
        names: Mapping[str, tuple[str, ...]],
        codes: Mapping[str, Mapping[str, str]],
        roles: Mapping[str, Mapping[str, Any]],
    ) -> None:
        self.names = names
        """Each folded spelling's meanings."""
        self.codes = codes
        """For a field such as `status`, each folded spelling's standard value."""
        self.roles = roles
        """For each table and field, the meanings that point to it, as in roles.yaml."""
        self.words = lru_cache(maxsize=20_000)(self._words)

    def meanings(self, names: Iterable[str]) -> set[str]:
        return {word for name in names for word in self.words(name)}

    def _words(self, name: str) -> tuple[str, ...]:
        # A table's unnamed column is column_1, and no home side.
        parts, words = () if re.fullmatch("column_[0-9]+", name) else tokens(name), list[str]()
        while parts:
            for size in range(min(len(parts), _LONGEST_PHRASE), 0, -1):
                if known := self._known("".join(parts[:size])):
                    break
            words += known or self._guessed(parts[0], is_alone=len(tokens(name)) == 1)
            parts = parts[size:]
        return tuple(word for word in words if word != "filler")

    def _known(self, spelling: str) -> tuple[str, ...]:
        singular = spelling[:-1] if len(spelling) > 3 and spelling.endswith("s") else spelling
        return self.names.get(spelling) or self.names.get(singular, ())

    def _guessed(self, token: str, *, is_alone: bool) -> tuple[str, ...]:
        if token.isdigit():
            return (token,)
        shortened = self._shortened(token) if is_alone or len(token) > 3 else ()
        return self._compound(token) or shortened or self._half_known(token)

    def _part(self, text: str) -> tuple[str, ...]:
        is_long = len(text.removesuffix("s")) > 3 or (len(text) > 3 and text in self.names)
        return self._known(text) if is_long or text in _SHORT_PARTS else ()

    def _compound(self, token: str, most_parts: int = 4) -> tuple[str, ...]:
        if (whole := self._part(token)) or most_parts == 1:
            return whole
        for cut in range(len(token) - 2, 1, -1):
            if (head := self._part(token[:cut])) and (
                tail := self._compound(token[cut:], most_parts - 1)
            ):
                return head + tail
        return ()

    def _shortened(self, token: str) -> tuple[str, ...]:
        """`attend` and `scr`: the start of a meaning's own word, or that word without vowels."""
        found = {
            meant
            for spelling, meant in self.names.items()
            if len(token) > 2
            and (spelling,) == meant
            and (spelling.startswith(token) or token == re.sub(r"\B[aeiou]", "", spelling))
        }
        return found.pop() if len(found) == 1 else ()

    def _main_part(self, text: str) -> tuple[str, ...]:
        return self._part(text) if len(text) > 4 or text in _MAIN_PARTS else ()

    def _half_known(self, token: str) -> tuple[str, ...]:
        for size in range(len(token) - 2, 3, -1):
            if known := self._main_part(token[-size:]):
                return (UNKNOWN + token[:-size], *known)
            if len(token) - size > 2 and (known := self._main_part(token[:size])):
                return (*known, UNKNOWN + token[size:])
        if 2 < len(token) <= 5 and token.endswith("id"):
            return (UNKNOWN + token[:-2], "id")
        return (UNKNOWN + token,)


@cache
def built_in_vocabulary() -> Vocabulary:
    written = load_yaml(files(__package__).joinpath("vocabulary.yaml").read_bytes())

    def by_spelling(table: dict[str, str]) -> dict[str, str]:
        return {fold(one): meant for meant, many in table.items() for one in many.split(",")}

    return Vocabulary(
        {one: tuple(meant.split()) for one, meant in by_spelling(written["names"]).items()},
        {field: by_spelling(table) for field, table in written["codes"].items()},
        load_yaml(files(__package__).joinpath("roles.yaml").read_bytes()),
    )
