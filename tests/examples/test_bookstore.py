"""The book store's exports give the changes and the rows that its README promises."""

import csv
import re
import subprocess
import sys
from pathlib import Path

from tests.unit.rules.support import Feed, mapper_of

EXAMPLE = Path(__file__).parents[2] / "examples" / "bookstore"


def exports(folder, *arguments):
    subprocess.run([sys.executable, EXAMPLE / "snapshots.py", folder, *arguments], check=True)
    return sorted(folder.iterdir())


def read(file):
    rows = csv.DictReader(file.read_text().splitlines())
    return {row[f"{file.stem}_id"]: row for row in rows}


def test_each_export_changes_just_the_rows_in_which_it_differs(tmp_path):
    folders = exports(tmp_path, "1", "45", "--rows", "1800")
    for table in ("book", "store", "time", "sale"):
        rules, kind = (EXAMPLE / part / f"{table}.yaml" for part in ("rules", "feed-types"))
        feed, before = Feed(mapper_of(rules.read_bytes(), kind.read_bytes())), {}
        for folder in folders:
            now = read(file := folder / f"{table}.csv")
            difference = feed.send(file.read_bytes())
            expected = {("d", key) for key in before.keys() - now.keys()} | {
                ("u" if key in before else "c", key) for key in now if now[key] != before.get(key)
            }
            assert not difference.problems
            assert {(change.op, *change.key) for change in difference.changes} == expected
            before = now
        stored = {
            key: [str(v).lower() for v in row.values()] for (_, key), row in feed.rows().items()
        }
        assert stored == {key: [v.lower() for v in row.values()] for key, row in before.items()}


def test_the_readme_has_the_counts_of_its_exports(tmp_path):
    sales = [read(folder / "sale.csv") for folder in exports(tmp_path, "1", "5")]
    printed = re.findall(r"in PostgreSQL \((.*)\)", (EXAMPLE / "README.md").read_text())
    for line, before, now in zip(printed, [{}, *sales[:-1]], sales, strict=True):
        same = sum(row == before.get(key) for key, row in now.items())
        counts = {
            "changed": len(now) - same,
            "deleted": len(before.keys() - now),
            "unchanged": same,
        }
        assert line == ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
