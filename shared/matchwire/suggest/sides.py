"""Tells home from away: by a word, by a number or letter, or failing that by order."""

import re
from collections import Counter, defaultdict
from itertools import combinations, pairwise

from matchwire.suggest.columns import OUTER, Column
from matchwire.suggest.shapes import looks_like_goals, looks_like_names, whole_numbers
from matchwire.suggest.vocabulary import UNKNOWN, Vocabulary

SIDES = ("home", "away")
Axis = tuple[str, str]
"""The words that stand for home and for away."""

_USUAL: tuple[Axis, ...] = (
    SIDES,
    ("?h", "?a"),
    ("?h", "?v"),
    ("1", "2"),
    ("?a", "?b"),
    ("?one", "?two"),
)
_OF_GOALS = frozenset({"score", "goal", "halftime", "fulltime", "final", "1", "2"})
_BY_ORDER = "nothing says which side is at home, so the first was taken"


def mark_sides(columns: list[Column], vocabulary: Vocabulary) -> list[Axis]:
    """Gives columns their side and counterpart, and takes the side's word out of their words."""
    _split_initials(columns, vocabulary)
    axes = list(_USUAL)
    for axis in axes:
        _mark(columns, axis, None)
    if not _has_teams(columns) and (unusual := _unusual_axis(columns)):
        axes.append(unusual)
        _mark(columns, unusual, None if set(unusual) & set(SIDES) else _BY_ORDER)
    for column in columns:
        if column.side is None and len(named := set(column.words) & set(SIDES)) == 1:
            _set_side(column, side := named.pop(), side, None)
    _pair_by_values(columns)
    return axes


def side_of(words: set[str], axes: list[Axis]) -> str | None:
    for axis in axes:
        if (
            len(found := [side for side, word in zip(SIDES, axis, strict=True) if word in words])
            == 1
        ):
            return found[0]
    return None


def _has_teams(columns: list[Column]) -> bool:
    return any(column.counterpart and looks_like_names(column) for column in columns)


def _set_side(column: Column, side: str, word: str, doubt: str | None) -> None:
    column.side, column.side_doubt = side, doubt
    column.words = tuple(other for other in column.words if other != word)


def _blanked(column: Column, word: str) -> tuple[str, ...]:
    return tuple("" if other == word else other for other in column.words)


def _mark(columns: list[Column], axis: Axis, doubt: str | None) -> None:
    waiting = defaultdict(list)
    for column in columns:
        if column.side is None and axis[1] in column.words and axis[0] not in column.words:
            waiting[_blanked(column, axis[1])].append(column)
    for home in columns:
        if home.side is None and axis[0] in home.words and waiting[_blanked(home, axis[0])]:
            away = waiting[_blanked(home, axis[0])].pop(0)
            home.counterpart, away.counterpart = away, home
            positional = axis == ("1", "2") and "[0]" in home.path and looks_like_names(home)
            _set_side(home, "home", axis[0], _BY_ORDER if positional else doubt)
            _set_side(away, "away", axis[1], _BY_ORDER if positional else doubt)


def _split_initials(columns: list[Column], vocabulary: Vocabulary) -> None:
    """Two short codes that differ only in an H and an A are a home and an away column."""
    short = {
        column.names[0].lower(): column
        for column in columns
        if len(column.names) == 1 and re.fullmatch(r"[A-Z0-9]{2,6}|[a-z]{2,4}", column.names[0])
    }
    done: set[Column] = set()
    for name, home in short.items():
        for at in reversed(range(len(name))):
            away = short.get(f"{name[:at]}a{name[at + 1 :]}")
            if name[at] == "h" and away and not {home, away} & done:
                rest = vocabulary.words(name[:at]) + vocabulary.words(name[at + 1 :])
                home.words, away.words = ("home", *rest), ("away", *rest)
                home.leaf = away.leaf = rest
                done |= {home, away}


def _unusual_axis(columns: list[Column]) -> Axis | None:
    """The two words that most often tell paired columns apart, where some of those hold names."""
    groups = defaultdict(list)
    for column in columns:
        for word in dict.fromkeys(column.words if column.side is None else ()):
            if (word.startswith(UNKNOWN) or word in SIDES) and OUTER not in column.words:
                groups[_blanked(column, word)].append((word, column))
    counts: Counter[Axis] = Counter()
    named = set()
    for rest, all_of in groups.items():
        group = all_of if rest[1:] else [one for one in all_of if looks_like_names(one[1])]
        for (first, one), (second, other) in combinations(group[:4], 2):
            axis = (second, first) if first == "away" or second == "home" else (first, second)
            counts[axis] += first != second
            if looks_like_names(one) and looks_like_names(other) and one.values != other.values:
                named.add(axis)
                counts[axis] += 2 * ("team" in rest)
    return next((axis for axis, count in counts.most_common() if axis in named and count > 1), None)


def _pair_by_values(columns: list[Column]) -> None:
    """Two columns that draw on the same names, and neighbours that both look like goals."""
    free = [column for column in columns if column.side is None and OUTER not in column.words]
    pairs = []
    if not any(column.side and looks_like_names(column) for column in columns):
        names = [column for column in free if looks_like_names(column) and len(column.texts) > 3]
        pairs += [pair for pair in combinations(names[:30], 2) if _are_opponents(*pair)][:1]
        nameless = [column for column in free if not column.words and looks_like_names(column)]
        if not pairs and len(nameless) == 2:
            pairs.append((nameless[0], nameless[1]))
    if not any(column.side and looks_like_goals(column) for column in columns):
        goals = [
            column
            for column in free
            if {word for word in column.words if not word.startswith(UNKNOWN)} <= _OF_GOALS
            and (looks_like_goals(column) or (pairs and not column.words and _is_small(column)))
        ]
        pairs += list(pairwise(goals[:4]))[::2]
    for home, away in pairs:
        home.counterpart, away.counterpart = away, home
        _set_side(home, "home", "1", _BY_ORDER)
        _set_side(away, "away", "2", _BY_ORDER)
        for column in (home, away):
            column.words = tuple(word for word in column.words if not word.startswith(UNKNOWN))


def _is_small(column: Column) -> bool:
    return all(0 <= number <= 9 for number in whole_numbers(column) or [-1])


def _are_opponents(one: Column, other: Column) -> bool:
    shared = len(set(one.texts) & set(other.texts))
    meets_itself = any(a == b and a for a, b in zip(one.values, other.values, strict=True))
    return shared >= 0.5 * min(len(one.texts), len(other.texts)) and not meets_itself
