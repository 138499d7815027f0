"""Runs a folder's samples and recordings against their expected results."""

import difflib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from matchwire import exact_json
from matchwire.configuration.folder import Folder, naming, rules_path
from matchwire.definitions import DefinitionError, dump_yaml, load_yaml
from matchwire.offline import OfflineFeed, Replay, with_arrival_times
from matchwire.packs import pack, packed_feeds
from matchwire.recordings import RecordedDocument, RecordingError, read_recording
from matchwire.rules import Mapper
from matchwire_cli.folder_tests.sample_paths import Steps, absent_paths, mapped_paths

_EXPECTED, _OPTIONAL = ".expected.yaml", "optional-paths.txt"
_RECORDINGS = (".recording.jsonl", ".recording.jsonl.gz")
_DIFF_LINES = 40


class Result(NamedTuple):
    name: str
    faults: list[str]


def run_feed(directory: Path, folder: Folder, feed: str, *, update: bool) -> Iterator[Result]:
    """`feed` is `provider/feed type`. Raises DefinitionError for rules that cannot be used."""
    provider, feed_type = feed.split("/")
    bundle = folder.bundle(provider, feed_type)
    with naming(rules_path(provider, feed_type)):
        mapper = Mapper(bundle)
    place = directory / "tests" / feed
    trees: dict[str, list[object]] = {name: [] for name in mapper.layouts}
    for sample in sorted(place.glob("[!.]*")):
        if sample.name.endswith((_EXPECTED, _OPTIONAL)) or not sample.is_file():
            continue
        name, is_recording = f"tests/{feed}/{sample.name}", sample.name.endswith(_RECORDINGS)
        try:
            documents = read_recording(sample) if is_recording else with_arrival_times([sample])
            replay = _replayed(mapper, documents, trees)
            if update:
                name += (
                    f": wrote {len(replay.documents)} documents, {len(replay.open_problems)} held"
                )
            yield Result(name, _compared(sample, replay, provider, update=update))
        except (RecordingError, DefinitionError) as error:
            yield Result(name, [str(error)])
    if any(trees.values()):
        optional = file.read_text("utf-8-sig") if (file := place / _OPTIONAL).exists() else ""
        faults = _unsampled(mapper, trees, set(map(str.strip, optional.splitlines())))
        yield Result(f"the paths of {feed}", list(faults))


def _replayed(
    mapper: Mapper, documents: Iterator[RecordedDocument], trees: dict[str, list[object]]
) -> Replay:
    feed, steps = OfflineFeed(mapper), []
    for document in documents:
        steps.append(feed.apply(document))
        if (mapped := mapper.map(document.content, document.meta)).layout:
            trees[mapped.layout].append(mapped.tree)
    return Replay(steps, feed.documents())


def _compared(sample: Path, replay: Replay, provider: str, *, update: bool) -> list[str]:
    held = [problem.describe(provider) for problem in replay.open_problems]
    # As text, a decimal keeps its digits.
    documents = json.loads(exact_json.dumps(replay.documents), parse_float=str)
    found = dump_yaml({"documents": documents, "held": [one.split("\n")[0] for one in held]})
    file = sample.with_name(sample.name + _EXPECTED)
    if update:
        file.write_text(found, "utf-8")
        return []
    if not file.exists():
        return [*held, f"{file.name} is missing; write it with --update, and read it"]
    with naming(file.name):
        expected = load_yaml(file.read_bytes())
    if expected == load_yaml(found):
        return []
    sides = dump_yaml(expected).splitlines(), found.splitlines()
    lines = list(difflib.unified_diff(*sides, "expected", "found", lineterm=""))
    return ["\n".join(lines[:_DIFF_LINES])]


def _unsampled(mapper: Mapper, trees: dict[str, list[object]], optional: set[str]) -> Iterator[str]:
    """What a pack reads as it is shipped needs no sample."""
    name = mapper.bundle.provider, mapper.bundle.feed_type.name
    shipped: set[Steps] = set()
    if name in packed_feeds():
        of_pack = Mapper(pack(*name))
        shipped = shipped.union(
            *(rule for n in of_pack.layouts for rule in mapped_paths(of_pack, n))
        )
    for layout, samples in trees.items():
        paths = mapped_paths(mapper, layout)
        if not samples and any(rule - shipped for rule in paths):
            yield f"no sample has the layout {layout}"
            continue
        for path, nearest in absent_paths(paths, samples, shipped).items():
            if path not in optional:
                hint = f"did you mean {nearest}? If not, add" if nearest else "add"
                yield f"no sample has {path}; {hint} a sample, or list it in {_OPTIONAL}"
