"""Guesses which new member is which missing one. It maps many times, so it runs off the stream."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import combinations

from matchwire import formats
from matchwire.drift.comparison import likeness
from matchwire.drift.dependents import evidence_of
from matchwire.drift.detection import as_vanished
from matchwire.drift.renamed import rename_reason
from matchwire.rules import Mapper, Meta, Problem
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.records import records_in
from matchwire.rules.renames import MemberPath, parse_member_path, parse_renames, path_text

# Against the names' likeness, from 0 to 1: scores often agree by chance, but seldom four times.
_PER_AGREEMENT = 0.25
# Past this many bytes mapped, names alone decide.
_MAX_BYTES_MAPPED = 2**25

_Pair = tuple[MemberPath, MemberPath]


def guess_renames(
    mapper: Mapper, data: bytes, meta: Meta | None, problems: Sequence[Problem]
) -> list[Problem]:
    """One document's problems in their order, each likely rename with its one new path.

    One that no candidate fits comes back as a vanished member.
    """
    open_ = {_old_path(one): one for p in problems if p.clues for one in (p, *p.clues.rivals)}
    if not open_:
        return list(problems)
    scores = {
        (old, new): likeness(old, new)
        for old, problem in open_.items()
        for new in map(parse_member_path, problem.clues.candidates if problem.clues else ())
    }
    by_name, data = _best_pairs(scores), formats.unpack(data)
    compiled = mapper.layouts[next(iter(open_.values())).layout or ""]

    @cache
    def mapped_with(*pairs: _Pair) -> tuple[set[int], set[object]]:
        tree = mapper.read(compiled, data)
        for rename in parse_renames({path_text(old): [path_text(new)] for old, new in pairs}):
            rename.undo(tree)
        with suppress(InvalidValueError):
            if mapped := mapper.map_tree(compiled, tree, meta):
                return {
                    evidence_of(record.origin.table, key, name, value)
                    for key, record in records_in(mapped.roots)
                    for name, value in ((None, None), *record.values.items())
                    if value is not None or name is None
                }, {problem.signature() for problem in mapped.problems}
        return set(), set()

    likeliest = sorted(scores, key=scores.__getitem__, reverse=True)
    for old, new in likeliest[: _MAX_BYTES_MAPPED // (2 * len(data) + 2**19)]:
        # One rename can hide another, as a status hides the score, so each is tried beside all.
        others = [pair for pair in by_name.items() if pair[0] != old and pair[1] != new]
        (had, faults), (has, more) = mapped_with(*others), mapped_with(*others, (old, new))
        clues = open_[old].clues
        agreements = len((has - had).intersection(clues.evidence if clues else ()))
        doubts = len(more - faults) + 2 * (has <= had)
        scores[old, new] += _PER_AGREEMENT * (agreements - doubts)
        if more - faults and has <= had:
            del scores[old, new]
    chosen = _best_pairs(scores)
    raised = {_old_path(one) for one in problems if one.clues}
    rivals = (open_[old] for old in chosen if old not in raised)
    standing = [p if not p.clues or _old_path(p) in chosen else next(rivals, p) for p in problems]
    return [_decided(one, chosen.get(_old_path(one))) if one.clues else one for one in standing]


def _old_path(problem: Problem) -> MemberPath:
    return parse_member_path(problem.source_path or "")


def _best_pairs(scores: dict[_Pair, float]) -> dict[MemberPath, MemberPath]:
    """One to one: the best first, and then any exchange that raises the total."""
    chosen: dict[MemberPath, MemberPath] = {}
    for old, new in sorted(scores, key=scores.__getitem__, reverse=True):
        if old not in chosen and new not in chosen.values():
            chosen[old] = new
    for one, other in combinations(chosen, 2):
        exchanged = (one, chosen[other]), (other, chosen[one])
        total = scores[one, chosen[one]] + scores[other, chosen[other]]
        if scores.keys() >= set(exchanged) and sum(scores[pair] for pair in exchanged) > total:
            chosen.update(exchanged)
    return chosen


def _decided(problem: Problem, new: MemberPath | None) -> Problem:
    if new is None:
        return as_vanished(problem, holds=True)
    reason = rename_reason(problem.source_path or "", [path_text(new)])
    return replace(problem, reason=reason, renamed_to=path_text(new), clues=None)
