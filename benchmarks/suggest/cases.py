"""The real files."""

from dataclasses import dataclass
from pathlib import Path

from matchwire.feedtypes import FeedType, built_in_feed_types
from tests.corpus import SPORTS_FILES

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"


@dataclass(frozen=True)
class Case:
    file: str
    kind: str = "match"
    folder: str = "corpus"

    @property
    def provider(self) -> str:
        return self.file.partition("/")[0]

    @property
    def feed_type(self) -> FeedType:
        return built_in_feed_types()[self.kind]

    @property
    def data(self) -> bytes:
        return (CORPUS.with_name(self.folder) / self.file).read_bytes()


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

# Every file of a sport with two sides.
SPORTS_CASES = [
    Case(file, kind, "corpus-sports")
    for file, kind in SPORTS_FILES.items()
    if built_in_feed_types()[kind].roles.record == "two_sided"
]
