"""The fast function gives what the plain interpreter gives, and the careful function's lineage."""

import json
from importlib.resources import files
from pathlib import Path
from random import Random

import pytest

from matchwire import formats
from matchwire.packs import pack, packed_feeds
from matchwire.rules import Mapper
from matchwire.rules.collector import Collector
from matchwire.rules.fast.runtime import Surprise
from matchwire.rules.problems import DocumentRejectedError, InvalidValueError
from matchwire.rules.tree import document_node, location
from tests.corpus import corpus
from tests.unit.rules.plain_interpreter import interpret, outline
from tests.unit.rules.random_rules import CANARY, FEED_TYPE, Dice
from tests.unit.rules.support import mapper_of


def everything(items):
    records = [
        (
            *(r.key, repr(r.values), location(r.node), r.origin.pointer, r.index, r.position),
            *(r.held, r.holds_collections, r.deletes, r.updated_at, r.label(), r.place()),
            {name: everything(inner) for name, inner in r.collections.items()},
        )
        for r in items.records
    ]
    return records, items.whole, items.unidentified, items.in_sequence


def result_of(function, tree, meta):
    collector = Collector()
    try:
        roots = function(document_node(tree), (meta, None, None), collector)
    except DocumentRejectedError as refused:
        return refused.problem, 0
    return (roots and everything(roots), collector.problems), collector.position


def compare(mapper, name, tree, meta):
    """Returns how many records the fast function made, or None if it gave up."""
    try:
        fast = result_of(mapper.fast[name](), tree, meta)
    except (Surprise, InvalidValueError):
        return None
    assert fast == result_of(mapper.layouts[name].map, tree, meta)
    return fast[1]


def without_actions(block):
    block.pop("action", None)
    for lists in block.get("collections", {}).values():
        for inner in lists:
            without_actions(inner)


@pytest.mark.parametrize(("format_", "seeds"), [("json", 50), ("xml", 35), ("table", 20)])
def test_on_random_rules_and_documents(format_, seeds):
    records = 0
    for seed in range(seeds):
        dice = Dice(Random(f"fast {format_} {seed}"), format_)
        without_actions((rule_set := dice.rule_set())["layouts"][0])
        mapper = mapper_of(rule_set, FEED_TYPE, dice.global_rules())
        mapper.fast_after = 0
        (compiled,) = mapper.layouts.values()
        if not (fast := mapper.fast[CANARY]()):
            continue
        assert CANARY not in repr(fast.__code__.co_consts + fast.__code__.co_names)
        for _ in range(6):
            tree = formats.read(dice.document(), format_, compiled.layout.read, compiled.names)
            meta = dice.meta()
            records += compare(mapper, CANARY, tree, meta) or 0
            expected = interpret(mapper.bundle, compiled.layout, tree, meta)
            assert outline(mapper, compiled.layout, tree, meta) == expected, f"seed {seed}"
    assert records > 200, "the fast function must make records for the comparison to mean much"


@pytest.mark.parametrize(("provider", "feed_type"), packed_feeds())
def test_a_packs_files_hold_no_surprise(provider, feed_type):
    mapper = Mapper(pack(provider, feed_type))
    samples = Path(files("matchwire.packs") / provider / "samples").glob(f"{feed_type}-*")
    real = (file for file in corpus(provider).iterdir() if file.stat().st_size < 150_000)
    for file in (file for file in (*samples, *real) if file.is_file()):
        meta = {"filename": file.name}
        mapped, tree = mapper.map_with_tree(file.read_bytes(), meta)
        if mapped.layout and mapper.fast[mapped.layout]():
            assert compare(mapper, mapped.layout, tree, meta) is not None, file.name


def test_values_that_python_takes_for_equal_are_told_apart():
    rules = """
    layouts:
      - name: all
        format: json
        each: "[*]"
        fields: {id: "~", text: {from: a, steps: [lower]}, needed: {join: [a, a], with: "-"}}
    """
    mapper = mapper_of(rules, FEED_TYPE)
    mapper.fast_after = 0
    document = json.dumps([{"a": value} for value in (1, True, "1", 0, False, 1.0)]).encode()
    values = [record.values for record in mapper.map(document).roots.records]
    assert [one["text"] for one in values] == ["1", "true", "1", "0", "false", "1"]
    assert [one["needed"] for one in values][:2] == ["1-1", "true-true"]
