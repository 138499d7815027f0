"""Notices when a provider's documents change shape, and keeps that from emptying fields.

A document that its layout's known shape covers costs one check in C. Any other is walked, and
only a member that the rules read can hold anything.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from matchwire import formats
from matchwire.cdc.difference import Difference
from matchwire.cdc.state import FEED, FeedState
from matchwire.drift.comparison import ChangedMember, ShapeComparison, as_surveyed
from matchwire.drift.dependents import DependentFinder, Dependents, reads_member, traced
from matchwire.drift.familiar import known_shape
from matchwire.drift.renamed import one_for_each_new_member, rename_problem
from matchwire.drift.shapes import BOOLEAN, LIST, NUMBER, OBJECT, TEXT, Learner, Shape
from matchwire.rules import Mapper, Meta, Problem
from matchwire.rules.casts import plain_number
from matchwire.rules.mapper import is_partial
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.records import Items, Mapped
from matchwire.rules.renames import MemberPath, holders_of, path_text

MAX_SHAPE_BYTES = 200_000
"""For all of a feed's layouts. Past it, new members are neither learnt nor reported."""
# How many stored values a vanished member may empty unasked. One that comes and goes may empty
# more: a whole round of matches loses its clock at once.
_MAX_EMPTIED, _MAX_EMPTIED_BY_OPTIONAL = 4, 24
_MAX_NEW_FIELDS = 3
_REFUSALS = ("bad_value", "failed_check")


def is_familiar(mapper: Mapper, mapped: Mapped, tree: Any, state: FeedState) -> bool:
    if mapped.layout and mapper.layouts[mapped.layout].layout.format == "fixed_width":
        return True  # Its shape is in the rules.
    known = known_shape(state.root(FEED), mapped.layout or "")
    return known.covers(as_surveyed(tree)) and not _empties_many(mapper, mapped, state)


def _empties_many(mapper: Mapper, mapped: Mapped, state: FeedState) -> bool:
    """The known shape lets an optional member go, even from every root that had it."""
    roots, emptied = mapped.roots.records, Counter[str]()
    for record in roots if len(roots) > _MAX_EMPTIED_BY_OPTIONAL else ():
        stored = state.root(record.key).group(mapper.root.name, ()).records.get(record.key)
        if stored and (row := stored.row) and not record.values.items() <= row.items():
            nulls = (name for name, value in record.values.items() if value is None)
            emptied.update(name for name in nulls if row.get(name) is not None)
    return max(emptied.values(), default=0) > _MAX_EMPTIED_BY_OPTIONAL


def as_vanished(problem: Problem, *, holds: bool) -> Problem:
    reason = f"{problem.source_path} has vanished from the provider's documents"
    hint = "Accept if it is really gone, or change the rule; until then, stored values stay"
    problem = replace(problem, kind="vanished", renamed_to=None, clues=None)
    return replace(problem, reason=reason, hint=hint if holds else None)


class Drift:
    """Takes out of `mapped` what must wait. Call `settle` once the rest has been applied."""

    def __init__(
        self, mapper: Mapper, data: bytes, meta: Meta | None, mapped: Mapped, state: FeedState
    ) -> None:
        self._mapper, self._meta, self._mapped = mapper, meta, mapped
        self._compiled, self._feed = mapper.layouts[str(mapped.layout)], state.root(FEED)
        self._layout = self._compiled.layout.name
        self._known = known_shape(self._feed, self._layout)
        self._finder = DependentFinder(self._compiled, mapped, state)
        self._comparison = ShapeComparison(
            mapper, self._compiled, mapped.tree, mapped.roots, self._known.shape
        )
        self._unsettled: set[MemberPath] = set()
        self._held: list[Dependents] = []
        self._explained: list[Dependents] = []
        """Those whose other problems follow from drift that is reported."""
        self._problems: list[Problem] = []
        self._notices: dict[MemberPath, Problem] = {}

        optional_too = _empties_many(mapper, mapped, state)
        for member in self._comparison.missing:
            is_gone = member.seen is None and self._compiled.layout.mode == "snapshot"
            if not self._renamed(member) and is_gone and (member.known.always or optional_too):
                self._vanished(member)
        if retyped := self._comparison.retyped:
            with_old_types = self._with_old_types(data, retyped)
            for member in retyped:
                self._changed_type(member, with_old_types)
        for dependents in self._held:
            dependents.hold()

    def settle(self, difference: Difference) -> None:
        """Adds what was found to the document's result, and learns the rest of its shape."""
        problems = [
            problem
            for problem in difference.problems
            if problem.cause not in (*_REFUSALS, "duplicate_key", "unknown_lookup_value")
            or not any(dependents.includes(problem.field) for dependents in self._explained)
        ]
        for path, notice in self._notices.items():
            # One cause makes one item: a lone bad value that can be corrected is just that.
            refused = [problem for problem in problems if _follows_from(problem, notice)]
            if len(refused) > 1 or (refused and refused[0].value is None):
                problems = [problem for problem in problems if not _follows_from(problem, notice)]
                reason = f"{notice.reason}: {refused[0].reason}"
                self._problems.append(replace(notice, reason=reason))
            if refused:
                self._unsettled.add(path)
            else:
                difference.notices.append(notice)
        difference.problems = one_for_each_new_member(self._problems) + problems
        added = self._learn(difference)
        new = [path_text(path) for path in self._comparison.new if path in added]
        difference.notices += _new_fields(new, self._layout)

    def _learn(self, difference: Difference) -> set[MemberPath]:
        feed, shape, before = self._feed, self._known.shape, self._known.shape.plain()
        room = MAX_SHAPE_BYTES - sum(known_shape(feed, name).shape.size() for name in feed.shapes)
        learner = Learner(room, self._unsettled)
        learner.learn(shape, self._comparison.seen)
        if shape.plain() != before:
            feed.shapes[self._layout] = shape.plain()
            self._known.widened()
            difference.roots[FEED] = None
        if not self._unsettled:
            self._known.remember(self._mapped.tree)
        return learner.added

    def _renamed(self, member: ChangedMember) -> bool:
        beside = [one for one in member.beside if not self._is_read(one.path)]
        if not beside or not (dependents := self._finder.find(member.path, where_missing=True)):
            return False
        evidence = list(dependents.evidence())
        # Optional members come and go, so a new one beside a gap is not yet a rename.
        beside = [
            one
            for one in beside
            if one.is_likely
            or (evidence and (member.known.always or len(one.path) == len(member.path)))
        ]
        if beside:
            self._hold(member, rename_problem(member, beside, self._layout, evidence), dependents)
            self._unsettled |= {one.path[: len(member.path)] for one in beside}
        return bool(beside)

    def _is_read(self, path: MemberPath) -> bool:
        return any(
            reads_member(reads, path)
            for one in traced(self._compiled.roots)
            for reads in (one.selection, *one.fields.values())
        )

    def _vanished(self, member: ChangedMember) -> None:
        dependents = self._finder.find(member.path, where_missing=False)
        lost, problem = dependents.losses(), self._problem(member, "vanished", "")
        nulls = Dependents([value for value in dependents.values if value.is_null], lost.lists)
        if lost.size() > (_MAX_EMPTIED if member.known.always else _MAX_EMPTIED_BY_OPTIONAL):
            self._hold(member, as_vanished(problem, holds=True), lost)
        elif nulls and member.known.always and not is_partial(self._meta):
            self._notices[member.path] = _placed(as_vanished(problem, holds=False), lost or nulls)

    def _changed_type(self, member: ChangedMember, with_old_types: Items) -> None:
        was, now = member.known.types, (member.seen or Shape()).types
        reason = f"{path_text(member.path)} was {' or '.join(sorted(was))}"
        problem = self._problem(
            member, "changed_type", f"{reason} and is now {' or '.join(sorted(now))}"
        )
        dependents = self._finder.find(member.path, where_missing=False)
        if (was | now) & {OBJECT, LIST}:
            lost = dependents.losses()
        else:
            lost = dependents.differing_from(with_old_types)
        if lost:
            hint = "change the rule, or Accept to map it as it is; until then, stored values stay"
            self._hold(member, replace(problem, hint=hint), lost)
            self._explained.append(dependents)
        elif dependents:
            refusing = {one.field for one in self._mapped.problems}
            refused = Dependents([value for value in dependents.values if value.field in refusing])
            self._notices[member.path] = _placed(problem, refused or dependents)

    def _with_old_types(self, data: bytes, members: list[ChangedMember]) -> Items:
        """Conditions tell 14 from "14", so only a second mapping shows what differs."""
        tree, roots = self._mapper.read(self._compiled, formats.unpack(data)), Items()
        for member in members:
            for holder, _, _ in holders_of(tree, member.path):
                if (name := member.path[-1]) in holder:
                    holder[name] = _retyped(holder[name], member.known.types)
        with suppress(InvalidValueError):
            mapped = self._mapper.map_tree(self._compiled, tree, self._meta)
            roots = mapped.roots if mapped else roots
        return roots

    def _problem(self, member: ChangedMember, kind: str, reason: str) -> Problem:
        path = path_text(member.path)
        return Problem("drift", reason, kind, source_path=path, layout=self._layout)

    def _hold(self, member: ChangedMember, problem: Problem, dependents: Dependents) -> None:
        self._problems.append(_placed(problem, dependents))
        self._unsettled.add(member.path)
        self._held.append(dependents)
        self._explained.append(dependents)


def _placed(problem: Problem, dependents: Dependents) -> Problem:
    """With the first value or list that it concerns."""
    if not dependents.values:
        return replace(problem, place=dependents.lists[0].field, field=dependents.lists[0].field)
    value = dependents.values[0]
    place = value.record.place() + value.name
    return replace(problem, record=value.record.label(), place=place, field=value.field)


def _retyped(value: Any, types: set[str]) -> Any:
    """A single value in its old type, where that loses nothing."""
    if type(value) not in (str, bool, int, Decimal):
        return value
    text = str(value).lower() if type(value) is bool else str(value)
    if BOOLEAN in types and text in ("true", "false", "1", "0"):
        return text in ("true", "1")
    if NUMBER in types and (number := plain_number(text)) is not None and str(number) == text:
        return number
    return text if TEXT in types else value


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
