"""Runs the examples in the docs, and checks that the docs name all that there is."""

import json
import re
from decimal import Decimal
from pathlib import Path

import pytest

from matchwire.engine.documents import preview
from matchwire.feedtypes import built_in_feed_types, root_table
from matchwire.rules.schema import rule_set_schema
from tests.unit.rules.support import mapper_of
from tests.unit.rules.test_steps_and_casts import result

DOCS = Path(__file__).parents[3] / "docs"
BLOCK = re.compile(r"^```\w+ ([\w-]+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
STEP_ROW = re.compile(r"^\| `(.+?)` \| `(.+?)` \| `(\".*?\"|null)` \|", re.MULTILINE)


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def examples(name):
    """Each ends with its result, or with the problems after that."""
    found, example = [], {}
    for role, filename, text in BLOCK.findall(page(name)):
        if role == "problems":
            found[-1][role] = text
            continue
        example[role] = text
        example |= {"filename": filename} if filename else {}
        if role == "result":
            found.append(example)
            example = {"feed-type": example["feed-type"]}
    assert len(found) == page(name).count("```yaml rules") > 0
    return found


def stated(value):
    if isinstance(value, list):
        return [stated(item) for item in value]
    if isinstance(value, dict):
        return {name: stated(inner) for name, inner in value.items() if inner not in (None, [])}
    return value


@pytest.mark.parametrize("example", [*examples("rules.md"), *examples("feed-types.md")])
def test_an_example_gives_its_result(example):
    mapper = mapper_of(example["rules"], example["feed-type"], example.get("global-rules"))
    found = preview(mapper, example["document"].encode(), {"filename": example.get("filename")})
    results = re.split(r"\n(?=\{)", example["result"])
    assert stated(found.documents) == [json.loads(text, parse_float=Decimal) for text in results]
    described = "".join(problem.describe("acme") + "\n" for problem in found.problems)
    assert described == example.get("problems", "")


def test_the_table_of_steps_is_true():
    table = page("rules.md").partition("### Steps")[2].partition("### Casts")[0]
    rows = STEP_ROW.findall(table)
    assert len(rows) == table.count("\n| `") > 0
    for steps, given, wanted in rows:
        assert result("text", steps, given) == json.loads(wanted), steps


def test_the_published_schema_is_current():
    command = "python -m matchwire.rules.schema > docs/rule-set.schema.json"
    assert json.loads(page("rule-set.schema.json")) == rule_set_schema(), f"run {command}"


def test_every_setting_is_documented():
    schema = rule_set_schema()
    names = {name for part in (schema, *schema["$defs"].values()) for name in part["properties"]}
    assert (
        names - set(re.findall(r"\w+", page("rules.md") + page("formats.md") + page("streams.md")))
        == set()
    )


def test_the_built_in_feed_types_are_listed_as_they_are():
    text = page("feed-types.md") + page("sports.md")
    for feed_type in built_in_feed_types().values():
        for table in root_table(feed_type).walk():
            fields, key = table.definition.fields, table.definition.key
            listed = ", ".join(f"**{name}**" if name in key else name for name in fields)
            assert f"| `{table.name}` | {listed} |" in text
            for name, field in fields.items():
                row = f"| `{table.field_path(name)}` | {', '.join(field.values or ())} |"
                assert not field.values or row in text
