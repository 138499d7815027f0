"""Real provider files, which lie beside the project because they belong to their providers."""

import os
from pathlib import Path

import pytest

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"


def corpus(name):
    """The path of a corpus file or folder. Skips the test without one, but fails it in CI."""
    if not CORPUS.is_dir():
        reason = "the provider corpus is not at ../shared/corpus"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason, allow_module_level=True)
    return CORPUS / name


def sports_corpus(name):
    return corpus(f"../corpus-sports/{name}")


SPORTS_FILES = {
    "cricsheet/ipl_2023_final_1370353.json": "cricket",
    "espn/f1_scoreboard_2026_canada.json": "motorsport",
    "espn/golf_leaderboard_401811940.json": "golf",
    "espn/mlb_scoreboard_2022-09-17_doubleheaders.json": "baseball",
    "espn/mlb_scoreboard_2025-09-27_live.json": "baseball",
    "espn/nba_scoreboard_2024-12-01.json": "basketball",
    "espn/nba_summary_401585607.json": "basketball",
    "espn/nfl_scoreboard_2022_week1_live.json": "american_football",
    "espn/nhl_scoreboard_2022-09-25_live.json": "ice_hockey",
    "espn/tennis_us_open_2025.json": "tennis",
    "espncricinfo/match_1478914.json": "cricket",
    "jolpica/results_2023_round9.json": "motorsport",
    "mlb-statsapi/gumbo_746139_041248.json": "baseball",
    "mlb-statsapi/schedule_2022-04-07_postponed.json": "baseball",
    "mlb-statsapi/schedule_2025_excerpt.json": "baseball",
    "nba-cdn/boxscore_0022000001.json": "basketball",
    "nba-cdn/boxscore_0042200123.json": "basketball",
    "nba-cdn/playbyplay_0022000001.json": "basketball",
    "nba-cdn/schedule_2024-25_excerpt.json": "basketball",
    "nba-cdn/scoreboard_2023-04-20_live.json": "basketball",
    "nflverse/games_2019-2024.csv": "american_football",
    "nhl/landing_2023020207_shootout.json": "ice_hockey",
    "nhl/playbyplay_2024030413.json": "ice_hockey",
    "nhl/schedule_2025-10-07.json": "ice_hockey",
    "openf1/sessions_2026.json": "motorsport",
    "sportradar/nba_summary.json": "basketball",
    "sportradar/nfl_postseason_2016.json": "american_football",
    "sportradar/nhl_daily_2017-01-14_poll1.json": "ice_hockey",
    "sportradar/nhl_daily_2017-01-14_poll2.json": "ice_hockey",
    "sportradar/nhl_schedule_2025-26_excerpt.json": "ice_hockey",
    "the-odds-api/nba_2024-10-22.json": "odds",
    "the-odds-api/nfl_2022-10-30.json": "odds",
    "the-odds-api/nhl_2022-12-28.json": "odds",
}
"""Each with its feed type."""
