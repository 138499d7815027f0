"""Leaves out one provider at a time, and judges suggested rules by the values that they give."""

import argparse
import sys
from collections import defaultdict
from itertools import permutations

from benchmarks.suggest import baselines, trials
from benchmarks.suggest.cases import CASES, CORPUS, Case
from benchmarks.suggest.judge import Output, Tally, core_fields, judge, run, truth
from benchmarks.suggest.left_out import evidence_without
from matchwire.suggest import CannotSuggest, suggest

QUICK_BYTES = 20_000
TIMED = [
    Case("api-football/epl_2024-25_fixtures.json"),
    Case("football-data-co-uk/epl_2024-25.csv"),
    Case("sportmonks/v3_fixture_psg_arsenal_penalties.json"),
]


def row(name: str, tally: Tally) -> None:
    print(f"{name:28} {tally.wanted:6} {tally.precision:9.3f} {tally.recall:6.3f} {tally.f1:6.3f}")


def share(what: str, right: int, count: int) -> None:
    print(f"{what}: {right} of {count} ({right / count:.1%})")


def accuracy(cases: list[Case], *, with_peers: bool, verbose: bool) -> None:
    by_provider: defaultdict[str, Tally] = defaultdict(Tally)
    core, sure, sure_unjudged = [], [], 0
    for case in cases:
        try:
            suggestion = suggest([case.data], case.feed_type, evidence_without(case))
            ours, rules = run(suggestion.rule_set, case), suggestion.rules
        except CannotSuggest:
            ours, rules = Output({}), []
        tally = judge(ours, truth(case))
        by_provider[case.provider] += tally
        core += [name in tally.right for name in core_fields(truth(case))]
        marked = {rule.target for rule in rules if rule.sure}
        judged = tally.right + tally.wrong + tally.missed
        sure += [name in tally.right for name in judged if name in marked]
        sure_unjudged += len(marked.intersection(tally.unjudged))
        if verbose:
            print(f"{case.file}: wrong {tally.wrong}, missed {tally.missed}")
            print(f"  marked as sure: {sorted(marked.intersection(tally.wrong + tally.missed))}")

    total = sum(by_provider.values(), Tally())
    share("Match id, kick-off, teams and scores that are right", sum(core), len(core))
    share("Sure rules that are right", sum(sure), len(sure))
    print(f"Not judged, as the pack has no rule: {len(total.unjudged)}, {sure_unjudged} sure\n")
    print(f"{f'{len(cases)} files':28} fields precision recall     F1")
    for provider, tally in by_provider.items():
        row(f"  {provider}", tally)
    row("Matchwire", total)
    flats = baselines.flatten(cases)
    peers = baselines.coma(flats) if with_peers else {}
    for name, matches in ({"Equal names": baselines.equal_names(flats)} | peers).items():
        row(name, baselines.score(cases, flats, matches))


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

    pairs = list(permutations(trials.SAME_SEASON, 2))
    if quick:
        share("Scrambled names, with a stored season", trials.scrambled(*pairs[2]), 4)
        return
    alone, helped = (trials.version_3(with_version_2=given).f1 for given in (False, True))
    print(f"Sportmonks 3: F1 {alone:.3f} alone, {helped:.3f} with version 2's rules")
    found = sum(trials.scrambled(case, None) for case in trials.SAME_SEASON)
    share("Scrambled names, teams and scores found alone", found, 4 * len(trials.SAME_SEASON))
    found = sum(trials.scrambled(*pair) for pair in pairs)
    share("Scrambled names, with another provider's season stored", found, 4 * len(pairs))
    for case in TIMED:
        size, ours, theirs = trials.speed(case, runs=3)
        print(
            f"{case.provider}, {size / 10**6:.1f} MB: suggest {ours:.2f} s, "
            f"transform {theirs:.2f} s, {ours / theirs:.1f} times as long"
        )


main()
