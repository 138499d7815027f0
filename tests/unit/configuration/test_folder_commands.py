"""`matchwire test`, and the other commands that use a folder with no server."""

import json

import pytest
from typer.testing import CliRunner

from matchwire.configuration.comments import rewritten
from matchwire.definitions import load_yaml
from matchwire_cli.main import app
from tests.made_up import RULES, game

OWN, SHARED = RULES.split("lookups:")
GOAL = game(incidents=[(1, "G", 9)], home_goals=1)


def matchwire(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def folder(tmp_path):
    polls = [{"at": f"2030-03-02T15:0{n}:00Z", "document": d} for n, d in enumerate([GOAL, game()])]
    for path, text in {
        "rules/north/match.yaml": OWN,
        "global-rules/match.yaml": f"lookups:{SHARED}",
        "tests/north/match/goal.json": json.dumps(GOAL),
        "tests/north/match/var.recording.jsonl": "\n".join(map(json.dumps, polls)),
        ".github/workflows/deploy.yml": "on: push",
    }.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    return tmp_path


def test_samples_and_recordings_are_held_to_their_expected_results(folder):
    assert "write it with --update" in matchwire("test", folder).stdout
    assert matchwire("test", folder, "--update").exit_code == 0
    expected = load_yaml(
        (folder / "tests/north/match/var.recording.jsonl.expected.yaml").read_text()
    )
    assert [(one["home_score"], one["events"]) for one in expected["documents"]] == [(0, [])]
    assert matchwire("test", folder).stdout.endswith("3 passed, 0 failed\n")
    (folder / "rules/north/match.yaml").write_text(OWN.replace("ground", "town"))
    failed = matchwire("test", folder)
    assert (failed.exit_code, "+  venue_name: Alder" in failed.stdout) == (1, True)


@pytest.mark.parametrize(
    ("right", "typo", "message"),
    [
        ("home_goals", "home_gaols", "no sample has $.home_gaols; did you mean $.home_goals?"),
        (": minute", ": minuet", "did you mean $.incidents[*].minute?"),
    ],
)
def test_a_path_that_no_sample_has_fails_unless_it_is_listed(folder, right, typo, message):
    (folder / "rules/north/match.yaml").write_text(OWN.replace(right, typo))
    failed = matchwire("test", folder, "--update")
    assert (failed.exit_code, message in failed.stdout) == (1, True), failed.stdout
    (folder / "tests/north/match/optional-paths.txt").write_text(
        "$.home_gaols\n$.incidents[*].minuet"
    )
    assert matchwire("test", folder).exit_code == 0


@pytest.mark.parametrize("command", ["transform", "replay"])
def test_offline_commands_use_the_folders_lookups(folder, command):
    start = command, folder / "tests/north/match/goal.json", "--feed-type", "match"
    for choice in (
        ("--provider", "north", "--config", folder),
        ("--rules", folder / "rules/north/match.yaml"),
    ):
        assert '"type":"goal"' in matchwire(*start, *choice).stdout


def test_a_misspelt_folder_and_an_empty_one_do_not_pass(folder):
    assert matchwire("test", folder / ".github").exit_code == 2
    (folder / "global-rules").rename(folder / "global_rules")
    assert 'did you mean "global-rules"' in matchwire("test", folder).stderr


@pytest.mark.parametrize("other", ["{007: NO}", "*codes"])
def test_a_change_leaves_comments_and_all_other_values(other):
    text = f"# Top\na: &codes\n  007: NO  # Norway\nb: {other}\n"
    now = {"a": {"007": "NO", "14": "no"}, "b": {"007": "NO"}}
    result = rewritten(text, load_yaml(text), now)
    assert load_yaml(result) == now
    assert ("# Top" in result, "# Norway" in result) == (True, True)


@pytest.mark.parametrize(
    ("layout", "sample", "hint"),
    [
        ("format: table, each: '$[*]'", "id,home,away\n1,Alder,Brindle\n", "$[*].away?"),
        ("format: xml, each: game", '<game id="1" home="A"><away>B</away></game>', "$.game.away?"),
    ],
    ids=["table", "xml"],
)
def test_a_typo_is_found_in_other_formats_too(tmp_path, layout, sample, hint):
    fields = "{match_id: id, home_team_name: home, away_team_name: away, venue_name: awya}"
    for path, text in {
        "rules/north/match.yaml": f"layouts: [{{name: a, {layout}, fields: {fields}}}]",
        "tests/north/match/sample": sample,
    }.items():
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(text)
    printed = matchwire("test", tmp_path, "--update").stdout
    assert (printed.count("no sample has"), hint in printed) == (1, True), printed


def test_a_path_through_a_parent_counts_where_it_leads(folder):
    rules = OWN.replace("minute: minute", "minute: minute\n          player_name: ^.town")
    (folder / "rules/north/match.yaml").write_text(rules)
    assert matchwire("test", folder, "--update").exit_code == 0
    (folder / "rules/north/match.yaml").write_text(rules.replace("town", "twon"))
    assert "did you mean $.town?" in matchwire("test", folder, "--update").stdout
