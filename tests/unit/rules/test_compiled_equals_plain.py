"""The compiled function gives what the plain interpreter gives."""

from importlib.resources import files
from pathlib import Path
from random import Random

import pytest

from matchwire import formats
from matchwire.packs import pack, packed_feeds
from matchwire.rules import Mapper
from tests.corpus import corpus, sports_corpus
from tests.unit.rules.plain_interpreter import interpret, outline
from tests.unit.rules.random_rules import CANARY, FEED_TYPE, Dice
from tests.unit.rules.support import mapper_of


@pytest.mark.parametrize(("format_", "seeds"), [("json", 130), ("xml", 100), ("table", 75)])
def test_on_random_rules_and_documents(format_, seeds):
    records = 0
    for seed in range(seeds):
        dice = Dice(Random(f"{format_} {seed}"), format_)
        mapper = mapper_of(dice.rule_set(), FEED_TYPE, dice.global_rules())
        (compiled,) = mapper.layouts.values()
        assert CANARY not in compiled.code, f"seed {seed}"
        layout = compiled.layout
        for _ in range(4):
            tree = formats.read(dice.document(), format_, layout.read, compiled.names)
            meta = dice.meta()
            expected = interpret(mapper.bundle, layout, tree, meta)
            assert outline(mapper, layout, tree, meta) == expected, f"seed {seed}"
            records += len(expected[0]["records"]) if isinstance(expected, tuple) else 0
    assert records > 400, "the random rules must find records for the comparison to mean much"


def compare_on_files(bundle, folder):
    """Returns how many of the folder's files a layout fits."""
    mapper, compared = Mapper(bundle), 0
    for file in sorted(Path(folder).rglob("*")):
        if not file.is_file() or file.suffix in (".yaml", ".md"):
            continue
        meta = {"filename": file.name}
        mapped = mapper.map(file.read_bytes(), meta)
        if mapped.layout is not None:
            layout, tree = mapper.layouts[mapped.layout].layout, shortened(mapped.tree)
            expected = interpret(bundle, layout, tree, meta)
            assert outline(mapper, layout, tree, meta) == expected, file.name
            compared += 1
    return compared


def shortened(tree, most=8):
    """An even spread of a season's matches, because the interpreter is slow."""
    if isinstance(tree, formats.Rows):
        return formats.Rows(tree[:: len(tree) // 3 + 1], tree.header)
    if isinstance(tree, dict):
        return {name: shortened(value) for name, value in tree.items()}
    return tree[:: len(tree) // most] if isinstance(tree, list) and len(tree) > 60 else tree


@pytest.mark.parametrize(("provider", "feed_type"), packed_feeds())
def test_on_each_packs_samples(provider, feed_type):
    assert compare_on_files(pack(provider, feed_type), files("matchwire.packs") / provider)


WITHOUT_REAL_FILES = {
    ("api-football", "competition"),
    ("api-football", "odds"),
    ("betfair", "odds"),  # Its layouts read what the merge of messages gives.
    ("openligadb", "competition"),
}


@pytest.mark.parametrize(("provider", "feed_type"), sorted({*packed_feeds()} - WITHOUT_REAL_FILES))
def test_on_each_packs_real_files(provider, feed_type):
    feed_type_is_a_sport = feed_type not in ("match", "competition", "odds", "order_book")
    is_football = not feed_type_is_a_sport and corpus(provider).is_dir()
    folder = corpus(provider) if is_football else sports_corpus(provider)
    assert compare_on_files(pack(provider, feed_type), folder)
