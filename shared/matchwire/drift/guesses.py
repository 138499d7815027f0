"""Guesses which never-seen member carries the values of a mapped one that is missing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from matchwire.cdc.state import FeedState
from matchwire.drift.edits import filling, removing
from matchwire.drift.shapes import OBJECT, Shape
from matchwire.drift.trials import Edit, Effect, Reading, Trials, stored_row
from matchwire.rules.renames import Place, Rename
from matchwire.rules.tree import MISSING

_SIMILAR = 0.75
_MAX_SWAPS = 3
_MAX_DEPTH = 3
_CANDIDATES_EACH = 4
# Each costs one more mapping of the document. Past this, names alone decide.
_MAX_TRIALS = 48


@dataclass(eq=False)
class Guess:
    rename: Rename
    was: Shape
    is_blank: bool
    """The new member is null throughout."""
    is_swap: bool
    """A few members that were always there have gone, and no more than that have come."""
    likeness: float
    overlap: float
    """For a group: the share of members that the old and the new one have in common."""
    agreement: int = 0
    """How many stored values it gives again."""
    refusals: int = 0
    fails: bool = False
    """The rules refuse all that it gives."""
    effects: list[Effect] = field(default_factory=list)

    def edits(self) -> list[Edit]:
        stand_in = [filling(self.rename.old, self.was)] if self.is_blank else []
        return [*stand_in, self.rename.undo]


def candidates(place: Place, known: Shape, seen: Shape, old: str) -> list[Guess]:
    """The never-seen members that stand only where the old one does not, the likeliest first."""
    was, holders = known.members[old], seen.members.get(old, Shape()).holders
    new = {name: member for name, member in seen.members.items() if name not in known.members}
    lost = [
        name
        for name, member in known.members.items()
        if member.always and not seen.members.get(name, Shape()).always
    ]
    found = [
        Guess(
            Rename((*place, old), names),
            was,
            is_blank=not shape.types,
            overlap=_overlap(was, shape),
            is_swap=was.always and len(names) == 1 and len(new) <= min(len(lost), _MAX_SWAPS),
            likeness=max(_likeness(old, "".join(names)), _likeness(old, names[-1])),
        )
        for name, member in new.items()
        if not member.holders & holders
        for names, shape in _within((name,), member)
        if not was.types or not shape.types or was.types & shape.types
    ]
    return sorted(found, key=lambda guess: (not guess.is_swap, -guess.likeness))[:_CANDIDATES_EACH]


def _within(names: tuple[str, ...], shape: Shape) -> Iterator[tuple[tuple[str, ...], Shape]]:
    yield names, shape
    if shape.types == {OBJECT} and len(names) < _MAX_DEPTH:
        for name, member in shape.members.items():
            yield from _within((*names, name), member)


def _overlap(old: Shape, new: Shape) -> float:
    ours, theirs = ((shape.each or shape).members.keys() for shape in (old, new))
    return len(ours & theirs) / len(ours | theirs) if ours and theirs else 1


def _likeness(old: str, new: str) -> float:
    old, new = ("".join(filter(str.isalnum, name.casefold())) for name in (old, new))
    return SequenceMatcher(None, old, new).ratio()


class Guesser:
    def __init__(self, trials: Trials, reading: Reading, state: FeedState) -> None:
        self.trials, self.reading, self.state = trials, reading, state
        self.failed: set[Place] = set()
        """Missing members beside which stands a new one that cannot be mapped in their place."""

    def renames(self, guesses: list[Guess]) -> tuple[list[Guess], Reading]:
        """The guesses that stand, and the document as it reads with them all."""
        if not any(stored_row(self.state, address) for address in self.reading.records):
            guesses = [guess for guess in guesses if guess.is_swap or guess.likeness >= _SIMILAR]
        guesses = sorted(guesses, key=lambda guess: -guess.likeness)
        for guess in guesses[:_MAX_TRIALS]:
            self._try(guess)
        self.failed = {guess.rename.old for guess in guesses if guess.fails}
        chosen: list[Guess] = []
        for guess in sorted(
            guesses, key=lambda g: (-g.overlap, -g.agreement, g.refusals, not g.effects)
        ):
            taken = {place for one in chosen for place in (one.rename.old, one.rename.new_place)}
            is_free = not taken & {guess.rename.old, guess.rename.new_place}
            if is_free and not guess.fails and not self._is_mapped(guess.rename.new_place):
                chosen.append(guess)
        # One rename can hide another, as a status hides the score, so each is judged beside all.
        together = self._with(chosen)
        for guess in chosen:
            others = [other for other in chosen if other is not guess]
            guess.effects = self._with(others).effects(together)
        standing = [guess for guess in chosen if guess.effects and self._is_likely(guess)]
        return standing, together if standing == chosen else self._with(standing)

    def _with(self, guesses: list[Guess]) -> Reading:
        edits = [edit for guess in guesses for edit in guess.edits()]
        return self.trials.reading(edits) if edits else self.reading

    def _try(self, guess: Guess) -> None:
        tried = self._with([guess])
        guess.effects = self.reading.effects(tried)
        given = {
            effect: value
            for effect in guess.effects
            if (value := tried.value(effect)) not in (None, MISSING)
        }
        for effect, value in given.items():
            if row := stored_row(self.state, effect.address):
                guess.agreement += effect.name is None or row.get(effect.name) == value
        if not guess.is_blank:
            guess.refusals = len(tried.problems_not_in(self.reading))
            guess.fails = bool(guess.refusals) and not given

    def _is_mapped(self, place: Place) -> bool:
        return bool(self.reading.effects(self.trials.reading([removing(place)])))

    def _is_likely(self, guess: Guess) -> bool:
        """Optional members come and go, so a new one beside a gap is not yet a rename."""
        if guess.is_swap or guess.likeness >= _SIMILAR or guess.agreement:
            return True
        return len(guess.rename.new) == 1 and any(
            (row := stored_row(self.state, address)) and (not name or row.get(name) is not None)
            for address, name in guess.effects
        )
