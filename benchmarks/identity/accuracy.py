"""Precision and recall of the links, with every match file of the corpus loaded together."""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.identity import truth
from benchmarks.identity.rig import Rig
from benchmarks.identity.truth import Match, Pairs
from matchwire.packs import pack, packed_feeds
from matchwire.rules import Mapper

HERE = Path(__file__).parent
KINDS = {"team": truth.same_teams, "match": truth.same_matches}

Links = dict[str, Pairs]


async def load(rig: Rig, corpus: Path, pattern: str = "*.*") -> list[Match]:
    """A file that its provider's match pack does not read changes nothing."""
    for provider in (provider for provider, feed_type in packed_feeds() if feed_type == "match"):
        if files := sorted((corpus / provider).rglob(pattern)):
            mapper = Mapper(pack(provider, "match"))
            for file in files:
                await rig.store(mapper, file.read_bytes())
            await rig.settle()
    return [Match(*row) for row in await rig.pool.fetch(truth.QUERY)]


async def own_links(rig: Rig, matches: list[Match]) -> Links:
    """A link between one provider's ids counts only if it is wrong, since the peer makes none."""
    links = {kind: truth.pairs_in(await rig.groups(kind)) for kind in KINDS}
    return links | {"team": links["team"] - truth.renamed_teams(matches)}


def by_provider(matches: Iterable[Match]) -> list[tuple[list[Match], list[Match]]]:
    lists = defaultdict(list)
    for match in matches:
        lists[match.provider].append(match)
    return list(combinations(lists.values(), 2))


def by_shared_season(matches: list[Match]) -> list[tuple[list[Match], list[Match]]]:
    """Two providers' lists of one season, picked by the labels."""
    lists, place = defaultdict(list), {}
    for match in matches:
        place[match[:2]] = at = (match.provider, match.competition_id, match.season)
        lists[at].append(match)
    shared = {tuple(place[each] for each in sorted(pair)) for pair in truth.same_matches(matches)}
    return [(lists[a], lists[b]) for a, b in sorted(shared, key=str)]


def glass_onion(inputs: list[tuple[list[Match], list[Match]]]) -> Links:
    folder = user_cache_path("matchwire") / "identity-peers"
    if not (python := folder / "bin" / "python").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    install = ["pip", "install", "-q", "--disable-pip-version-check", "-r", "requirements.txt"]
    subprocess.run([python, "-m", *install], cwd=HERE, check=True)
    sent = json.dumps(
        [[[m._asdict() for m in each] for each in pair] for pair in inputs], default=str
    )
    command = [python, "-I", HERE / "glass_onion_peer.py"]
    answers = json.loads(subprocess.check_output(command, input=sent, text=True))
    return {
        kind: {
            frozenset(((a[0].provider, x), (b[0].provider, y)))
            for (a, b), answer in zip(inputs, answers, strict=True)
            for x, y in answer[kind]
        }
        for kind in KINDS
    }


def report(name: str, links: Links, matches: list[Match], *, verbose: bool = False) -> None:
    for kind, labelled in KINDS.items():
        found, true = links[kind], labelled(matches)
        right = len(found & true)
        print(
            f"{name:<36}{kind:<7}{len(true):>6}{right:>7}{len(found) - right:>7}"
            f"{right / max(1, len(found)):>11.3f}{right / len(true):>8.3f}"
        )
        for pair in sorted(map(sorted, found ^ true)) if verbose else ():
            print("   ", "missed" if frozenset(pair) in true else "WRONG", *pair)
