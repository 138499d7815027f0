"""`matchwire replay`, and the same from Python."""

import gzip
import json
import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from typer.testing import CliRunner

import matchwire
from matchwire.recordings import recording_line
from matchwire_cli.main import app

RULES = """
layouts:
  - name: scores
    format: json
    fields:
      match_id: id
      home_team_name: home
      away_team_name: away
      attendance: crowd
"""
REPOSITORY = Path(__file__).parents[2]


def match(crowd):
    return {"id": 7, "home": "Ash", "away": "Elm", "crowd": crowd}


@pytest.fixture
def rules(tmp_path):
    (path := tmp_path / "acme.yaml").write_text(RULES)
    return path


@pytest.fixture
def run(tmp_path, rules):
    def run(contents, *options):
        files = [tmp_path / f"{number}.json" for number in range(len(contents))]
        for file, content in zip(files, contents, strict=True):
            file.write_bytes(
                content if isinstance(content, bytes) else json.dumps(content).encode()
            )
        arguments = ["replay", *files, "--feed-type", "match", "--rules", rules, *options]
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        return result, [json.loads(line) for line in result.stdout.splitlines()]

    return run


def test_files_apply_in_order_and_only_changes_are_printed(run):
    result, changes = run([match(10), match(10), match(20)])
    assert result.exit_code == 0
    assert [(c["op"], c["after"]["attendance"]) for c in changes] == [("c", 10), ("u", 20)]
    assert changes[1]["changed"] == ["attendance"]


def test_a_held_value_names_its_file_and_the_rest_goes_on(run):
    result, [document] = run([match(10), match("many"), match(20)], "--final")
    assert result.exit_code == 1
    assert "1.json: acme, match 7, attendance" in result.stderr
    assert document["attendance"] == 20


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_a_recording_keeps_its_arrival_times(run, packed):
    lines = [
        {"at": "2026-06-13T20:00:00Z", "document": match(10)},
        {"at": "2026-06-13T22:30:00+02:00", "document": json.dumps(match(20))},
        {"at": "2026-06-13T20:10:00Z", "document": match(15)},
    ]
    text = "\r\n".join(map(json.dumps, lines)) + "\r\n\r\n"
    result, changes = run([packed(text.encode("utf-8-sig"))], "--recording")
    assert result.exit_code == 0
    assert [(c["ts_ms"], c["after"]["attendance"]) for c in changes] == [
        (1781380800_000, 10),
        (1781382600_000, 20),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"document": {}}', "`at`"),
        (b'{"at": "2026-06-13T20:00:00Z"}', "`document`"),
        (b'{"at": "2026-06-13T20:00:00", "document": {}}', "timezone"),
        (b"{", "truncated"),
    ],
)
def test_a_bad_line_of_a_recording_is_named(run, line, cause):
    result, _ = run([b"\n" + line], "--recording")
    assert result.exit_code == 2
    assert "0.json, line 2: " in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize("content", [b'{ "a": 1.10 }\n', "Atlético".encode("cp1252"), b""])
def test_a_recording_gives_back_the_same_bytes(tmp_path, content):
    at = datetime(2026, 6, 13, 1, 2, 3, 456789, UTC)
    document = matchwire.RecordedDocument(at, content, {"filename": "a"})
    (file := tmp_path / "recording").write_bytes(recording_line(document))
    assert list(matchwire.read_recording(file)) == [document]


def test_python_takes_parsed_json_text_and_bytes(rules):
    documents = [match(10), json.dumps(match(10)), json.dumps(match("many")).encode()]
    result = matchwire.replay(documents, feed_type="match", rules=rules)
    assert [step.status for step in result.steps] == ["applied", "unchanged", "held"]
    assert [problem.field for problem in result.problems] == ["attendance"]
    assert result.documents[0]["attendance"] == 10


def test_the_documented_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(REPOSITORY)
    [example] = re.findall("```python\n(.*?)```", Path("docs/python.md").read_text(), re.DOTALL)
    exec(example, {})
    assert capsys.readouterr().out.strip()


def test_importing_the_package_loads_no_engine():
    code = "import sys, matchwire; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
