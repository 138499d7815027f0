"""The real files, and what the suggester may know when their provider is left out."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire.suggest import Evidence, Ranker, pack_rule_sets
from matchwire.suggest.samples import read_sample
from matchwire.suggest.trees import Trees
from matchwire.suggest.vocabulary import Vocabulary, built_in_vocabulary, fold, phrases, tokens

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"


@dataclass(frozen=True)
class Case:
    file: str
    kind: str = "match"

    @property
    def provider(self) -> str:
        return self.file.partition("/")[0]

    @property
    def feed_type(self) -> FeedType:
        return built_in_feed_types()[self.kind]

    @property
    def data(self) -> bytes:
        return (CORPUS / self.file).read_bytes()


# One file of each shape that a pack maps.
CASES = [
    Case("api-football/epl_2024-25_fixtures.json"),
    Case("api-football/fixture_1208021.json"),
    Case("enetpulse/events_2022-04-23.json"),
    Case("enetpulse/made_up_event_with_incidents.json"),
    Case("espn/epl_scoreboard_2026-03-21.json"),
    Case("espn/wc2026_scoreboard.json"),
    Case("football-data-co-uk/epl_1993-94.csv"),
    Case("football-data-co-uk/epl_2024-25.csv"),
    Case("football-data-co-uk/epl_2024-25.csv", "odds"),
    Case("football-data-org/v4_wc2026_matches.json"),
    Case("football-data-org/v4_wc2026_standings.json", "competition"),
    Case("goalserve/brazil_commentaries.xml"),
    Case("goalserve/brazil_results.xml"),
    Case("goalserve/livescore_soccernew.xml"),
    Case("openfootball/epl_2024-25.json"),
    Case("openfootball/wc2018.json"),
    Case("openligadb/rest_2017_pascalcase.json"),
    Case("openligadb/rest_bl1_2022-23_md01.json"),
    Case("openligadb/soap_bl1_2014-15_md01.xml"),
    Case("opta/f7_1009316.xml"),
    Case("opta/f9_live_790722.xml"),
    Case("sportmonks/v2_livescores_2020-09.json"),
    Case("sportmonks/v2_livescores_events.json"),
    Case("sportmonks/v3_fixture_psg_arsenal_penalties.json"),
    Case("sportmonks/v3_odds_handmade.json", "odds"),
    Case("statsbomb/wc2018_matches.json"),
    Case("the-odds-api/epl_2024-08_series/01_e046fcc.json", "odds"),
]


@cache
def _texts(file: str) -> frozenset[str]:
    """A file's names, and its values that are short enough to be codes."""
    trees = Trees([read_sample((CORPUS / file).read_bytes())])
    found, pending = set(), [trees.plain(trees.documents[0])]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            found.update(value)
            pending += value.values()
        elif isinstance(value, list):
            pending += value
        elif isinstance(value, str) and len(value) <= 30 and re.search("[A-Za-z]", value):
            found.add(value)
    return frozenset(found)


@cache
def _spellings(provider: str) -> frozenset[str]:
    """Every spelling that a provider's files use: alone, in a phrase or inside a compound."""
    texts = {text for case in CASES if case.provider == provider for text in _texts(case.file)}
    whole = {part for text in texts for part in phrases(tokens(text))}
    whole |= {part.removesuffix("s") for part in whole}
    vocabulary = built_in_vocabulary()
    words = {token for text in texts for token in tokens(text)}
    compounds = " ".join(word for word in words if vocabulary.words(word)[1:])
    return frozenset(whole | {one for one in vocabulary.names if len(one) > 2 and one in compounds})


@cache
def _standard_words() -> frozenset[str]:
    """The standard's own words are no synonyms."""
    names = []
    for feed_type in built_in_feed_types().values():
        for record in (feed_type, *feed_type.collections.values()):
            names += [feed_type.name, *record.collections, *record.fields]
            names += [value for field in record.fields.values() for value in field.values or ()]
    for field in ("statistic", "position", "market", "outcome"):
        names += built_in_vocabulary().codes[field].values()
    parts = {part for name in names for part in phrases(tokens(name))}
    return frozenset(parts | {part.removesuffix("s") for part in parts} | set(map(fold, names)))


@cache
def vocabulary_without(provider: str) -> Vocabulary:
    others = {case.provider for case in CASES} - {provider}
    own = _spellings(provider).difference(_standard_words(), *map(_spellings, others))
    return built_in_vocabulary().without(own)


def evidence_without(case: Case, **more) -> Evidence:
    """Neither the provider's packs nor any spelling that only its files use."""
    vocabulary = vocabulary_without(case.provider)
    others = [rules for name, rules in pack_rule_sets(case.kind).items() if name != case.provider]
    return Evidence(Ranker(others, vocabulary=vocabulary), vocabulary=vocabulary, **more)
