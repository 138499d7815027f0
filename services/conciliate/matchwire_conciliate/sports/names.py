"""How alike two names are. Pure code, which knows words and countries but no club."""

import re
from collections.abc import Mapping
from enum import IntEnum
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import LCSseq, Prefix
from rapidfuzz.fuzz import ratio

from matchwire.definitions import load_yaml
from matchwire.feedtypes.role_model import Roles

Words = tuple[str, ...]

_MAX_WORDS = 12
_MAX_LETTERS = 200


class Similarity(IntEnum):
    RIVAL = -1
    """They share a word and differ in another, as a town's two clubs do."""
    UNLIKE = 0
    NEAR = 1
    """They start alike, or are spelled nearly alike."""
    ALIKE = 2
    """One is short for the other."""
    SAME = 3


class Category(NamedTuple):
    is_women: bool = False
    level: str = ""
    """Empty for a senior side; otherwise reserve, youth or an age limit such as u19. Or pair."""

    def __str__(self) -> str:
        return " ".join(filter(None, ("women" * self.is_women, self.level)))

    def fits(self, other: "Category") -> bool:
        vague, exact = sorted((self.level, other.level), key=lambda level: level.startswith("u"))
        is_age = exact.startswith("u") and (
            vague == "youth" or (vague == "reserve" and exact > "u20")
        )
        return self.is_women == other.is_women and (vague == exact or is_age)


@lru_cache(maxsize=2**15)
def words_of(text: str) -> Words:
    plain = re.sub(r"['`]", "", anyascii(text[:_MAX_LETTERS]).lower())
    plain = re.sub(r"\b(?:[a-z]\.){2,}", lambda dotted: dotted[0].replace(".", "") + " ", plain)
    plain = re.sub(r"\b(?:u|under|sub)[- ]?([12]\d)s?\b", r"u\1", plain.replace("||", "ii"))
    # Köln, Koeln and Koln.
    return tuple(re.findall("[a-z0-9]+", re.sub("(?<=[aou])e", "", plain)))[:_MAX_WORDS]


@cache
def _vocabulary() -> Any:
    return load_yaml(files(__package__).joinpath("vocabulary.yaml").read_bytes())


@cache
def _known(name: str) -> frozenset[str]:
    return frozenset(words_of(word)[0] for word in _vocabulary()[name].split())


@cache
def _countries() -> dict[Words, Words]:
    names = _vocabulary()["countries"].items()
    return {_core(other): _core(name) for name, others in names for other in others}


def _level(words: Words, *, is_team: bool) -> str:
    if ages := [word for word in words if re.fullmatch(r"u[12]\d", word)]:
        return ages[0]
    if _known("youth").intersection(words):
        return "youth"
    is_marked = is_team and (
        _known("second_side").intersection(words[1:]) or words[:1] == ("jong",)
    )
    return "reserve" if is_marked or _known("reserve").intersection(words) else ""


def _team_category(name: str) -> Category:
    words = words_of(name)
    is_women = bool(_known("women").intersection(words)) or (len(words) > 1 and words[-1] in "wf")
    return Category(is_women, _level(words, is_team=True))


def _competition_category(name: str | None, gender: str | None, age_group: str | None) -> Category:
    words, stated = words_of(name or ""), words_of(gender or "")
    is_women = _known("women").intersection((*words, *stated)) or {"w", "f"}.intersection(stated)
    is_lettered = re.search(r"\b(liga f|w league|w$)\b", " ".join(words))
    age = words_of(f"u{age_group}" if (age_group or "").isdigit() else age_group or "")
    return Category(
        bool(is_women or is_lettered), _level(age, is_team=False) or _level(words, is_team=False)
    )


def is_placeholder(name: str) -> bool:
    """Such as TBD, W73, 1A or Winner Group B."""
    words = words_of(name)
    is_code = re.fullmatch(r"([wl]|ru) ?\d+|[1-4] ?[a-l]( ?[a-l])*|[a-l][1-4]", " ".join(words))
    is_described = _known("outcomes").intersection(words) and (
        _known("ties").intersection(words) or any(not word.isalpha() for word in words)
    )
    return bool(is_code or is_described) or "".join(words) in {"", *_known("unknown")}


def _core(name: str) -> Words:
    words = words_of(name)
    marks = _known("women") | _known("youth") | _known("reserve") | {"jong"}
    later_marks = _known("second_side") | {"w", "f"}
    named = [
        _vocabulary()["abbreviations"].get(word, word)
        for place, word in enumerate(words)
        if word not in marks
        and not (place and word in later_marks)
        and not re.fullmatch(r"u[12]\d", word)
    ]
    kept = [word for word in named if word not in _known("legal_forms") and not word.isdigit()]
    return tuple(kept or named or words)


def distinctive_letters(name: str) -> int:
    """How much of a team's name is neither its legal form nor a year."""
    words = (word for word in words_of(name) if word not in _known("legal_forms"))
    return sum(len(word) for word in words if not word.isdigit())


def have_other_legal_forms(one: str, other: str) -> bool:
    """As FC Barcelona and Barcelona SC have."""
    ours, theirs = (_known("legal_forms").intersection(words_of(name)) for name in (one, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def is_friendly(competition: str) -> bool:
    return not _known("friendly").isdisjoint(words_of(competition))


def are_alike(one: str, other: str) -> bool:
    return team_similarity(_core(one), _core(other)) >= Similarity.ALIKE


class TeamNames:
    """Reads the names of one sport, with that sport's own words."""

    def __init__(self, other_names: Mapping[str, str], roles: Roles) -> None:
        def known(listed: list[str]) -> list[str]:
            return [word for text in listed for word in words_of(text)]

        own = roles.vocabulary
        self._are_people = roles.sides == "people"
        self._common = frozenset(known(own.common))
        self._marks = dict.fromkeys(known(own.women), "women")
        self._later_marks = self._marks | dict.fromkeys(known(own.second_side), "reserve")
        self._own = {self._core(other): self._core(name) for other, name in other_names.items()}

    def _marked(self, name: str) -> str:
        """With the general words in place of the sport's marks."""
        words = words_of(name)
        general = [(self._later_marks if n else self._marks).get(w, w) for n, w in enumerate(words)]
        return name if tuple(general) == words else " ".join(general)

    def _core(self, name: str) -> Words:
        words = words_of(name) if self._are_people else _core(self._marked(name))
        return tuple(word for word in words if word not in self._common) or words

    def core(self, name: str) -> Words:
        """The words that tell teams apart."""
        words = self._core(name)
        words = self._own.get(words, words)
        return _countries().get(words, words)

    def telling_words(self, name: str) -> list[str]:
        general = _known("common") | _known("legal_forms") | self._common
        return [w for w in words_of(name) if len(w) > 2 and w.isalpha() and w not in general]

    def team_category(self, name: str) -> Category:
        if self._are_people:
            return Category(level="pair" if re.search("[/&]", name) else "")
        return _team_category(self._marked(name))

    def competition_category(
        self, name: str | None, gender: str | None, age_group: str | None
    ) -> Category:
        """A person is the same in every competition."""
        if self._are_people:
            return Category()
        is_women = not self._marks.keys().isdisjoint(words_of(name or ""))
        return _competition_category(name, "women" if is_women else gender, age_group)


def search_keys(words: Words) -> set[str]:
    """Names that are alike share one, unless they are shortened beyond recognition."""
    telling = [word for word in words if word not in _known("common")] or words
    initials = "".join(word[0] for word in words)
    return {word[:3] for word in telling} | ({initials[:3]} if len(words) > 1 else set())


def _shortens(short: str, long: str) -> bool:
    if long.startswith(short):
        return True
    is_contraction = 1 < len(short) <= 0.7 * len(long) and short[0] == long[0]
    return is_contraction and LCSseq.similarity(short, long) == len(short)


def _leftovers(one: Words, other: Words) -> tuple[list[str], list[str], list[str]]:
    """The words of each that the other lacks, and the shorter form of those that they share."""
    shared = [word for word in one if word in other]
    left, right = [w for w in one if w not in shared], [w for w in other if w not in shared]
    for word in list(left):
        for partner in right:
            if _shortens(word, partner) or _shortens(partner, word):
                left.remove(word)
                right.remove(partner)
                shared.append(min(word, partner, key=len))
                break
    return left, right, shared


def _are_initials(letters: list[str], words: list[str]) -> bool:
    return len(letters) == 1 < len(words) and letters[0] == "".join(word[0] for word in words)


@lru_cache(maxsize=2**16)
def team_similarity(one: Words, other: Words) -> Similarity:
    one, other = sorted((one, other))
    if sorted(one) == sorted(other) or "".join(one) == "".join(other):
        return Similarity.SAME
    left, right, shared = _leftovers(one, other)
    telling = [word for word in shared if len(word) > 2 and word not in _known("common")]
    if _are_initials(list(one), list(other)) or _are_initials(list(other), list(one)):
        return Similarity.ALIKE
    if telling and (not left or not right or _are_initials(*sorted((left, right), key=len))):
        return Similarity.ALIKE
    left, right = (
        [w for w in side if telling or w not in _known("common")] for side in (left, right)
    )
    if any(_resemble(a, b, 3 if telling else 4) for a in left for b in right):
        return Similarity.NEAR
    return Similarity.RIVAL if telling else Similarity.UNLIKE


def _resemble(one: str, other: str, letters: int) -> bool:
    return Prefix.similarity(one, other) >= letters or ratio(one, other) >= 80


def person_similarity(one: Words, other: Words) -> Similarity:
    one, other = sorted((one, other))
    if one and (sorted(one) == sorted(other) or "".join(one) == "".join(other)):
        return Similarity.SAME
    left, right, _ = _leftovers(one, other)
    if any(len(word) > 1 for word in set(one) & set(other)):
        return Similarity.NEAR if left and right else Similarity.ALIKE
    return Similarity.NEAR if ratio(" ".join(one), " ".join(other)) >= 80 else Similarity.UNLIKE


def _competition_words(name: str) -> Words:
    noise = _known("competition_noise")
    return tuple(w for w in words_of(name) if w not in noise and not re.fullmatch(r"\d{2,}", w))


@lru_cache(maxsize=2**12)
def same_competition(one: str, other: str) -> bool:
    """Whether the names are equal, but for a season and a country or sponsor in front."""
    short, long = sorted(
        map(_competition_words, (one, other)), key=lambda words: (len(words), words)
    )
    if not short or short == long:
        return bool(short)
    if len(short) == 1 < len(long) and 1 < len(short[0]) < 5:
        initials = "".join(word[0] for word in long)
        whole = ["".join(word[0] for word in words_of(name)) for name in (one, other)]
        if short[0][1:] == initials or initials.endswith(short[0]) or short[0] in whole:
            return True
    added = set(long[: -len(short)])
    is_tier = (
        added & _known("tiers") or _competition_category(" ".join(added), None, None) != Category()
    )
    return long[-len(short) :] == short and not is_tier and "cup" not in short
