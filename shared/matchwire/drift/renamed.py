"""The problem that a likely rename raises, also one that keeps a document from its layout."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice, takewhile

from matchwire import formats
from matchwire.cdc.state import RootState
from matchwire.drift.comparison import ChangedMember, NewMember, ShapeComparison
from matchwire.drift.dependents import reads_member
from matchwire.drift.familiar import known_shape
from matchwire.drift.shapes import Shape
from matchwire.rules import Mapper, Problem
from matchwire.rules.compile_layout import CompiledLayout
from matchwire.rules.paths import CURRENT, DOCUMENT, parse_condition, parse_path
from matchwire.rules.problems import RenameClues
from matchwire.rules.reads import Binding, Location, follow
from matchwire.rules.records import Items
from matchwire.rules.renames import path_text

_MAX_EVIDENCE = 40
_MAX_RENAMES = 3
_MAX_RIVALS = 8


def rename_reason(old: str, new: list[str]) -> str:
    return f"{old} is missing, and {' and '.join(new)} {'are' if new[1:] else 'is'} new beside it"


def rename_problem(
    member: ChangedMember, beside: list[NewMember], layout: str, evidence: Iterable[int] = ()
) -> Problem:
    old, new = path_text(member.path), [path_text(one.path) for one in beside]
    return Problem(
        "drift",
        rename_reason(old, new),
        "renamed",
        "Accept if it is the same thing under a new name; until then, stored values stay",
        source_path=old,
        layout=layout,
        renamed_to=None if new[1:] else new[0],
        clues=RenameClues(tuple(new), tuple(islice(evidence, _MAX_EVIDENCE))),
    )


def one_for_each_new_member(problems: list[Problem]) -> list[Problem]:
    """The other likely renames become their rivals, which only the guess looks at."""
    raised, rivals, claimed = list[Problem](), list[Problem](), set[str]()
    for problem in problems:
        candidates = problem.clues.candidates if problem.clues else ()
        claim = [path for path in candidates if path not in claimed][:1]
        claimed.update(claim)
        (rivals if candidates and not claim else raised).append(problem)
    return [
        replace(one, clues=replace(one.clues, rivals=tuple(rivals[:_MAX_RIVALS])))
        if one.clues
        else one
        for one in raised
    ]


def renames_that_hide_a_layout(
    mapper: Mapper, data: bytes, fitting: str | None, feed: RootState
) -> list[Problem]:
    """Empty unless, but for renames, the document is one of a layout before the one that fits."""
    own_names = mapper.layouts[fitting].names if fitting else frozenset()
    for message in mapper.messages.layouts.values() if mapper.messages else ():
        own_names |= message.names
    for name in takewhile(lambda name: name != fitting, mapper.layouts):
        compiled = mapper.layouts[name]
        if name not in feed.shapes:
            continue
        with suppress(formats.UnreadableDocumentError):
            if compiled.layout.format not in formats.candidate_formats(
                data := formats.unpack(data)
            ):
                continue
            tree, known = mapper.read(compiled, data), known_shape(feed, name).shape
            comparison = ShapeComparison(mapper, compiled, tree, Items(), known)
            if problems := _renames(compiled, comparison, own_names):
                return problems
    return []


def _renames(
    compiled: CompiledLayout, comparison: ShapeComparison, other_names: frozenset[str]
) -> list[Problem]:
    deciding = _deciding_reads(compiled)
    gone = [member for member in comparison.missing if member.known.always and not member.seen]
    options = [
        [
            one
            for one in member.beside
            if one.path[-1] not in other_names and _has_most_members(member.known, one.shape)
        ]
        for member in gone
    ]
    as_before = comparison.present.union(*(_members(member.known) for member in gone))
    if (
        any(reads_member(deciding, member.path) for member in gone)
        and all(options)
        and len({one.path for some in options for one in some}) >= len(gone)
        and len(gone) <= min(_MAX_RENAMES, len(as_before) // 2)
        # A list of fixtures lacks the scores too, but also all else that only results have.
        and (as_before & compiled.names) - other_names
    ):
        name = compiled.layout.name
        return [rename_problem(*pair, name) for pair in zip(gone, options, strict=True)]
    return []


def _deciding_reads(compiled: CompiledLayout) -> set[Location]:
    layout, reads = compiled.layout, set[Location]()
    paths = [parse_path(each) for each in layout.each if isinstance(each, str)]
    for path in (*paths, *map(parse_condition, filter(None, [layout.when]))):
        follow(path, {CURRENT: Binding({Location(DOCUMENT)})}, reads)
    return reads


def _members(shape: Shape) -> set[str]:
    return set((shape.each or shape).members)


def _has_most_members(old: Shape, new: Shape) -> bool:
    return 2 * len(_members(old) & _members(new)) >= len(_members(old) | _members(new))
