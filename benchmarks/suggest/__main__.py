"""Leaves out one provider at a time, and judges suggested rules by the values that they give."""

import argparse
import sys
from collections import defaultdict
from itertools import permutations

from benchmarks.suggest import baselines, experiments
from benchmarks.suggest.cases import CASES, CORPUS, SPORTS_CASES, Case
from benchmarks.suggest.evaluation import FieldCounts, Output, core_fields, evaluate, run, truth
from benchmarks.suggest.leave_one_out import evidence_without
from matchwire.suggest import CannotSuggest, suggest

QUICK_BYTES = 20_000
TIMED = [
    Case("api-football/epl_2024-25_fixtures.json"),
    Case("football-data-co-uk/epl_2024-25.csv"),
    Case("sportmonks/v3_fixture_psg_arsenal_penalties.json"),
]


def row(name: str, of: FieldCounts) -> None:
    print(f"{name:28} {of.wanted:6} {of.precision:9.3f} {of.recall:6.3f} {of.f1:6.3f}")


def share(what: str, right: int, count: int) -> None:
    print(f"{what}: {right} of {count} ({right / count:.1%})")


def accuracy(cases: list[Case], *, with_peers: bool, verbose: bool) -> None:
    by_provider: defaultdict[str, FieldCounts] = defaultdict(FieldCounts)
    core, sure, sure_unjudged = [], [], 0
    for case in cases:
        try:
            suggestion = suggest([case.data], case.feed_type, evidence_without(case))
            ours, rules = run(suggestion.rule_set, case), suggestion.rules
        except CannotSuggest:
            ours, rules = Output({}), []
        counts = evaluate(ours, truth(case))
        by_provider[case.provider] += counts
        core += [name in counts.right for name in core_fields(truth(case))]
        marked = {rule.target for rule in rules if rule.sure}
        judged = counts.right + counts.wrong + counts.missed
        sure += [name in counts.right for name in judged if name in marked]
        sure_unjudged += len(marked.intersection(counts.unjudged))
        if verbose:
            print(f"{case.file}: wrong {counts.wrong}, missed {counts.missed}")
            print(f"  marked as sure: {sorted(marked.intersection(counts.wrong + counts.missed))}")

    total = sum(by_provider.values(), FieldCounts())
    share("Match id, kick-off, teams and scores that are right", sum(core), len(core))
    share("Sure rules that are right", sum(sure), len(sure))
    print(f"Not judged, as the pack has no rule: {len(total.unjudged)}, {sure_unjudged} sure\n")
    print(f"{f'{len(cases)} files':28} fields precision recall     F1")
    for provider, counts in by_provider.items():
        row(f"  {provider}", counts)
    row("Matchwire", total)
    flats = baselines.flatten(cases)
    peers = baselines.coma(flats) if with_peers else {}
    for name, matches in ({"Equal names": baselines.equal_names(flats)} | peers).items():
        row(name, baselines.score(cases, flats, matches))


def other_sports(cases: list[Case], *, verbose: bool) -> None:
    """A file counts if the id, the start, both sides and both scores are right, as it has them."""
    files, sure = [], []
    for case in cases:
        try:
            suggestion = suggest([case.data], case.feed_type, evidence_without(case))
            ours, rules = run(suggestion.rule_set, case), suggestion.rules
        except CannotSuggest:
            ours, rules = Output({}), []
        counts = evaluate(ours, truth(case))
        failed = [name for name in core_fields(truth(case)) if name not in counts.right]
        files.append(not failed)
        marked = {rule.target for rule in rules if rule.sure}
        sure += [name in counts.right for name in marked & {*counts.right, *counts.wrong}]
        if verbose:
            print(f"{case.file}: failed {failed}, sure but wrong {marked & set(counts.wrong)}")
    share("Other sports' files with id, start, sides and score right", sum(files), len(files))
    share("Their sure rules that are right", sum(sure), len(sure))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.suggest", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small files and no peers")
    parser.add_argument("--verbose", action="store_true", help="name each wrong or missed field")
    arguments = parser.parse_args()
    if not CORPUS.is_dir():
        print("Skipped: the provider corpus is not at ../shared/corpus.")
        sys.exit()
    quick = arguments.quick
    cases = [case for case in CASES if not quick or len(case.data) < QUICK_BYTES]
    accuracy(cases, with_peers=not quick, verbose=arguments.verbose)
    cases = [case for case in SPORTS_CASES if not quick or len(case.data) < QUICK_BYTES]
    other_sports(cases, verbose=arguments.verbose)

    pairs = list(permutations(experiments.SAME_SEASON, 2))
    if quick:
        share("Scrambled names, with a stored season", experiments.scrambled(*pairs[2]), 4)
        return
    alone, helped = (experiments.version_3(with_version_2=given).f1 for given in (False, True))
    print(f"Sportmonks 3: F1 {alone:.3f} alone, {helped:.3f} with version 2's rules")
    found = sum(experiments.scrambled(case, None) for case in experiments.SAME_SEASON)
    share("Scrambled names, teams and scores found alone", found, 4 * len(experiments.SAME_SEASON))
    found = sum(experiments.scrambled(*pair) for pair in pairs)
    share("Scrambled names, with another provider's season stored", found, 4 * len(pairs))
    for case in TIMED:
        size, ours, theirs = experiments.speed(case, runs=3)
        print(
            f"{case.provider}, {size / 10**6:.1f} MB: suggest {ours:.2f} s, "
            f"transform {theirs:.2f} s, {ours / theirs:.1f} times as long"
        )


if __name__ == "__main__":
    main()
