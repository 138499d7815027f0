"""The compliance suite of RFC 9535, through the code that JSON layouts are compiled to."""

from decimal import Decimal
from pathlib import Path

import pytest

from matchwire import exact_json
from matchwire.definitions import DefinitionError
from matchwire.rules.compile_paths import PathCompiler, Scope
from matchwire.rules.paths import parse_path
from matchwire.rules.source import Source
from matchwire.rules.tree import document_node
from tests.corpus import corpus
from tests.unit.rules.support import mapper_of

FEED_TYPE = {"name": "probe", "fields": {"found": {}, "inlined": {}, "size": {"type": "integer"}}}


@pytest.fixture(scope="module")
def cases():
    return exact_json.loads(corpus("jsonpath/cts.json").read_bytes())["tests"]


def published(selector):
    """A patch, so that a path that finds nothing differs from one that finds null."""
    fields = {"found": selector, "size": {"count": selector}}
    if selector.startswith("$"):
        fields["inlined"] = "@" + selector[1:]
    layout = {"name": "probe", "format": "json", "mode": "patch", "fields": fields}
    return mapper_of({"layouts": [layout]}, FEED_TYPE)


def found_by(selector, document):
    source = Source()
    nodes = PathCompiler(source).nodes(parse_path(selector), Scope("document"))
    source.line(f"def find(document): return {nodes}")
    return [node[0] for node in source.function("find")(document_node(document))]


def field_from(values):
    """What a text field must hold when its path finds these."""
    if not values:
        return "nothing"
    if len(set(map(repr, values))) > 1 or isinstance(values[0], list | dict):
        return "refused"
    if isinstance(values[0], bool | int | Decimal):
        return exact_json.dumps(values[0]).decode().removesuffix(".0")
    return values[0]


def test_each_case_passes_or_is_refused_and_the_docs_give_the_count(cases):
    right, refused, inlined = 0, 0, 0
    for case in (case for case in cases if not case.get("invalid_selector")):
        selector, document = case["selector"], case["document"]
        try:
            mapper = published(selector)
        except DefinitionError:
            refused += 1
            continue
        allowed = case.get("results") or [case["result"]]
        # repr, because True == 1.
        assert repr(found_by(selector, document)) in map(repr, allowed), case["name"]
        compiled = mapper.layouts["probe"]
        mapped = mapper.map_tree(compiled, document, None)
        values = mapped.roots.records[0].values | {p.field: "refused" for p in mapped.problems}
        assert values["size"] == len(allowed[0]), case["name"]
        for field in ("found", "inlined"):
            assert values.get(field, "nothing") == field_from(allowed[0]), case["name"]
        right += 1
        inlined += "except (KeyError, TypeError)" in compiled.code
    assert inlined > 50
    docs = " ".join((Path(__file__).parents[3] / "docs/rules.md").read_text().split())
    invalid = len(cases) - right - refused
    assert refused == 0
    assert f"all {len(cases)} cases" in docs
    assert f"{right} valid paths give the right answer and {invalid} invalid ones are" in docs


def test_each_invalid_path_is_refused_at_publishing(cases):
    for case in (case for case in cases if case.get("invalid_selector")):
        with pytest.raises(DefinitionError, match=r"^(layout probe: )?found: .{15}"):
            published(case["selector"])
