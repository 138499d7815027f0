"""Notices when a provider's documents change shape, and keeps that from emptying fields.

A document that its layout's known shape covers costs one check in C. Any other is walked, and
what differs is judged by trials, so that only what the rules really read can hold anything up.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from lxml.etree import _Element as Element

from matchwire import formats
from matchwire.cdc.difference import Difference
from matchwire.cdc.state import FEED, FeedState, Row
from matchwire.drift.edits import filling, retyping
from matchwire.drift.familiar import known_shape
from matchwire.drift.guesses import Guess, Guesser, candidates
from matchwire.drift.mentions import mentions
from matchwire.drift.shapes import LIST, OBJECT, Learner, Shape, Survey
from matchwire.drift.trials import Edit, Effect, Reading, Trials, stored_beside, stored_row
from matchwire.feedtypes import Table
from matchwire.rules import Mapper, Meta, Problem
from matchwire.rules.mapper import is_partial
from matchwire.rules.records import Mapped, Record
from matchwire.rules.renames import Place, place_text
from matchwire.rules.tree import Node

MAX_SHAPE_BYTES = 200_000
"""For all of a feed's layouts. Past it, new members are neither learnt nor reported."""
# How many stored values a vanished member may empty unasked. One that comes and goes may empty
# more: a whole round of matches loses its clock at once.
_MAX_EMPTIED, _MAX_EMPTIED_BY_OPTIONAL = 4, 24
_MAX_NEW_FIELDS = 3
_REFUSALS = ("bad_value", "failed_check")


@dataclass(frozen=True)
class _Member:
    place: Place
    known: Shape
    seen: Shape | None


def find_drift(
    mapper: Mapper, data: bytes, meta: Meta | None, mapped: Mapped, state: FeedState
) -> "Drift":
    """Takes out of `mapped` what must wait."""
    trials = Trials(mapper, str(mapped.layout), formats.unpack(data), meta)
    drift = Drift(trials, mapped, _as_surveyed(mapped.tree), state)
    drift.judge(optional_too=_empties_many(mapper, mapped, state))
    return drift


def is_familiar(mapper: Mapper, mapped: Mapped, tree: Any, state: FeedState) -> bool:
    if mapped.layout and mapper.layouts[mapped.layout].layout.format == "fixed_width":
        return True  # Its shape is in the rules.
    known = known_shape(state.root(FEED), mapped.layout or "")
    return known.covers(_as_surveyed(tree)) and not _empties_many(mapper, mapped, state)


def _as_surveyed(tree: Any) -> Any:
    """A table's shape is its header."""
    if isinstance(tree, formats.Rows):
        return [dict.fromkeys(tree.header, "text")] if tree else []
    return tree


def _empties_many(mapper: Mapper, mapped: Mapped, state: FeedState) -> bool:
    """The known shape lets an optional member go, even from every root that had it."""
    roots, emptied = mapped.roots.records, Counter[str]()
    for record in roots if len(roots) > _MAX_EMPTIED_BY_OPTIONAL else ():
        stored = state.root(record.key).group(mapper.root.name, ()).records.get(record.key)
        if stored and (row := stored.row) and not record.values.items() <= row.items():
            nulls = (name for name, value in record.values.items() if value is None)
            emptied.update(name for name in nulls if row.get(name) is not None)
    return max(emptied.values(), default=0) > _MAX_EMPTIED_BY_OPTIONAL


class Drift:
    def __init__(self, trials: Trials, mapped: Mapped, tree: Any, state: FeedState) -> None:
        self.trials, self.mapped, self.tree, self.state = trials, mapped, tree, state
        self.mapper, self.compiled = trials.mapper, trials.compiled
        self.layout = self.compiled.layout
        self.feed = state.root(FEED)
        self.known = known_shape(self.feed, self.layout.name)
        self.reading = self.repaired = Reading(self.mapper.root, mapped)
        self.repairs: list[Edit] = []
        names = self.compiled.names
        keyed = {
            id(one) for record in self.reading.records.values() for one in _keyed(record, names)
        }
        top = {tree.tag: tree} if type(tree) is Element else tree
        self.seen = Survey(names, keyed, self.layout.is_typed).shape([top], self.known.shape)

        self.new: list[Place] = []
        self.missing: list[_Member] = []
        self.retyped: list[_Member] = []
        self.guesses: list[Guess] = []

        self.unsettled: set[Place] = set()
        self.settled_with_it: set[str] = set()
        """Fields whose other problems follow from drift that is reported."""
        self.problems: list[Problem] = []
        self.notices: dict[Place, Problem] = {}

    def judge(self, *, optional_too: bool) -> None:
        self._compare(self.known.shape, self.seen, ())
        guesser = Guesser(self.trials, self.reading, self.state)
        renames, self.repaired = guesser.renames(self.guesses)
        self.repairs = [edit for guess in renames for edit in guess.edits()]
        held = self.reading.effects(self.repaired)
        for guess in renames:
            self._renamed(guess)
        for member in self.missing:
            is_suspect = member.place in guesser.failed
            if member.place not in self.unsettled and (
                member.known.always or optional_too or is_suspect
            ):
                held += self._vanished(member, is_suspect)
        for member in self.retyped:
            held += self._changed_type(member)
        # What the rename itself has caused is settled with it.
        caused = self.reading.problems_not_in(self.repaired)
        self.mapped.problems[:] = _without(self.mapped.problems, caused)
        self.reading.hold(held)
        self.settled_with_it |= {effect.field for effect in held}

    def settle(self, difference: Difference) -> None:
        """Adds what was found to the document's result, and learns the rest of its shape."""
        problems = [
            problem
            for problem in difference.problems
            if problem.cause not in _REFUSALS or problem.field not in self.settled_with_it
        ]
        for place, notice in self.notices.items():
            # One cause makes one item: a lone bad value that can be corrected is just that.
            refused = [problem for problem in problems if _follows_from(problem, notice)]
            if len(refused) > 1 or (refused and refused[0].value is None):
                problems = _without(problems, refused)
                self.problems.append(
                    replace(notice, reason=f"{notice.reason}: {refused[0].reason}")
                )
            if refused:
                self.unsettled.add(place)
            else:
                difference.notices.append(notice)
        difference.problems = self.problems + problems
        added = self._learn(difference)
        new = [place_text(place) for place in self.new if place in added]
        difference.notices += _new_fields(new, self.layout.name)

    def _learn(self, difference: Difference) -> set[Place]:
        shape, before = self.known.shape, self.known.shape.plain()
        room = MAX_SHAPE_BYTES - sum(
            known_shape(self.feed, name).shape.size() for name in self.feed.shapes
        )
        learner = Learner(room, self.unsettled)
        learner.learn(shape, self.seen)
        if shape.plain() != before:
            self.feed.shapes[self.layout.name] = shape.plain()
            self.known.widened()
            difference.roots[FEED] = None
        if not self.unsettled:
            self.known.remember(self.tree)
        return learner.added

    def _compare(self, known: Shape, seen: Shape, place: Place) -> None:
        if known.each and seen.each:
            self._compare(known.each, seen.each, (*place, None))
        if not known.members or OBJECT not in seen.kinds:
            return
        names = self.compiled.names
        self.new += [(*place, n) for n in seen.members if n not in known.members and n not in names]
        for name, was in known.members.items():
            now = seen.members.get(name)
            member = _Member((*place, name), was, now)
            if name in names and member.place not in self.mapper.unwatched:
                if not (now and now.always):
                    self.guesses += candidates(place, known, seen, name)
                if now is None and self.layout.mode == "snapshot":
                    self.missing.append(member)
                if now and self.layout.is_typed and _has_other_type(was, now):
                    self.retyped.append(member)
                    continue
            if now:
                self._compare(was, now, member.place)

    def _renamed(self, guess: Guess) -> None:
        old, new = guess.rename.old, guess.rename.new_place
        reason = f"{place_text(old)} is missing, and {place_text(new)} is new beside it"
        hint = "Accept if it is the same thing under a new name; until then, stored values stay"
        problem = self._problem("renamed", reason, old, guess.effects, hint)
        self.problems.append(replace(problem, renamed_to=place_text(new)))
        self.unsettled |= {old, new[: len(old)]}

    def _vanished(self, member: _Member, is_suspect: bool) -> list[Effect]:
        place = member.place
        nulls = [
            effect
            for effect in self._effects(filling(place, member.known))
            if effect.name and self.repaired.value(effect) is None
        ]
        lost, size = self._losses(place, nulls)
        allowed = _MAX_EMPTIED if member.known.always else _MAX_EMPTIED_BY_OPTIONAL
        reason = f"{place_text(place)} has vanished from the provider's documents"
        if size > (0 if is_suspect else allowed):
            hint = "Accept if it is really gone, or change the rule; until then, stored values stay"
            return self._hold("vanished", reason, place, lost, hint)
        if (nulls or lost) and member.known.always and not is_partial(self.trials.meta):
            self.notices[place] = self._problem("vanished", reason, place, nulls + lost)
        return []

    def _changed_type(self, member: _Member) -> list[Effect]:
        place, was, now = member.place, member.known.types, (member.seen or Shape()).types
        reason = f"{place_text(place)} was {' or '.join(sorted(was))}"
        reason += f" and is now {' or '.join(sorted(now))}"
        effects = self._effects(filling(place, member.known, overwrite=True))
        if (was | now) & {OBJECT, LIST}:
            lost, _ = self._losses(place, effects)
        else:
            lost = self._effects(retyping(place, was))  # Conditions tell 14 from "14".
        # A field that refuses the new value refuses the stand-in too, and so shows no effect.
        refusing = {problem.field for problem in self.mapped.problems}
        refused = [effect for effect in self._mentions(place) if effect.field in refusing]
        if lost:
            self.settled_with_it |= {effect.field for effect in refused}
            hint = "change the rule, or Accept to map it as it is; until then, stored values stay"
            return self._hold("changed_type", reason, place, lost, hint)
        if effects := refused or effects or self._mentions(place):
            self.notices[place] = self._problem("changed_type", reason, place, effects)
        return []

    def _effects(self, edit: Edit) -> list[Effect]:
        return self.repaired.effects(self.trials.reading([*self.repairs, edit]))

    def _mentions(self, place: Place) -> list[Effect]:
        """The fields whose rules have this name. A stand-in may not meet their conditions."""
        fields = mentions(self.compiled, self.mapper.root, str(place[-1])).fields
        return [
            Effect(address, field)
            for address, record in self.repaired.records.items()
            for field in fields[record.origin.pointer]
        ]

    def _losses(self, place: Place, effects: list[Effect]) -> tuple[list[Effect], int]:
        """What may have been made from this member, and would be emptied or deleted now.

        The number is the most that one field or collection would lose.
        """
        reading = self.repaired
        lost = [
            effect
            for effect in dict.fromkeys(effects + self._mentions(place))
            if reading.value(effect) is None
            and (stored_row(self.state, effect.address) or {}).get(effect.name or "") is not None
        ]
        sizes = Counter(effect.field for effect in lost)
        tables = mentions(self.compiled, self.mapper.root, str(place[-1])).tables
        for address, items in reading.lists.items():
            if (table := address[-1][0]) not in tables or not items.whole or items.unidentified:
                continue
            stored = stored_beside(self.state, address).items()
            kept = {key for key, (_, row) in stored if self._is_covered(table, row)}
            listed = {record.key for record in items.records}
            if kept - listed:
                sizes[table.name] += len(kept - listed)
                # The new keys are likely the same items again.
                keys = [None, *(listed - kept)]
                lost += [
                    Effect((*address[:-1], (table, key, 1 if key else 0)), None) for key in keys
                ]
        return lost, max(sizes.values(), default=0)

    def _is_covered(self, table: Table, row: Row | None) -> bool:
        return row is not None and self.compiled.covers(table, row)

    def _hold(
        self, kind: str, reason: str, place: Place, effects: list[Effect], hint: str
    ) -> list[Effect]:
        self.problems.append(self._problem(kind, reason, place, effects, hint))
        self.unsettled.add(place)
        return effects

    def _problem(
        self, kind: str, reason: str, place: Place, effects: list[Effect], hint: str | None = None
    ) -> Problem:
        mentioning = set(self._mentions(place))
        effect = next((effect for effect in effects if effect in mentioning), effects[0])
        record = self.repaired.records.get(effect.address)
        return Problem(
            "drift",
            reason,
            kind,
            hint,
            record=record.label() if record else None,
            place=(record.place() + (effect.name or "")).rstrip(".") if record else effect.field,
            field=effect.field,
            source_path=place_text(place),
            layout=self.layout.name,
        )


def _new_fields(paths: list[str], layout: str) -> list[Problem]:
    """One notice for each, or one for all where a document brings many."""
    reasons = {path: f"{path} is new" for path in paths}
    if len(paths) > _MAX_NEW_FIELDS:
        reasons = {paths[0]: f"{len(paths)} fields are new: {', '.join(paths)}"}
    hint = "nothing is held up; add a rule if you want to store it"
    return [
        Problem("drift", reason, "new_field", hint, source_path=path, layout=layout)
        for path, reason in reasons.items()
    ]


def _follows_from(problem: Problem, notice: Problem) -> bool:
    is_within = f"{problem.field}.".startswith(f"{notice.field}.")
    return is_within and problem.cause in _REFUSALS


def _without(problems: list[Problem], unwanted: list[Problem]) -> list[Problem]:
    left_out = set(unwanted)
    return [problem for problem in problems if problem not in left_out]


def _has_other_type(was: Shape, now: Shape) -> bool:
    # `[*]` takes a list and an object keyed by id alike.
    both_have_items = was.each and now.each and not was.members and not now.members
    return bool(was.types and now.types and not was.types & now.types and not both_have_items)


def _keyed(record: Record, names: frozenset[str]) -> Iterator[object]:
    """The objects on the way to a record whose member the rules did not name."""
    node: Node = record.node
    while above := node[2]:
        if type(above[0]) is dict and node[1] not in names:
            yield above[0]
        node = above
