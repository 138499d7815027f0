"""Mapping against hand-written Python, jq and a bare parse; bytes to changes against a parse."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import orjson
from lxml import etree

from benchmarks import handwritten, peers, replay
from benchmarks.engine import Engine, comparable, running_mapper
from benchmarks.measure import arguments_of, interleaved, print_table
from matchwire import exact_json
from matchwire.rules.records import Record, size
from matchwire.service.gc_settings import tune_gc

HERE = Path(__file__).parent
XML = ("opta/f9_live_790722.xml", "opta/f7_1009316.xml", "goalserve/brazil_commentaries.xml")
arguments = arguments_of(__doc__, ["json", "xml", "changes"])
ROUNDS, CALLS = (1, 1) if arguments.quick else (15, 5)


def rows_of(records: list[Record], above: dict, tables: dict) -> dict[str, list[dict]]:
    for record in records:
        tables[record.origin.table.name].append(above | record.values)
        for items in record.collections.values():
            rows_of(items.records, {"match_id": record.key[0]}, tables)
    return tables


def jq_program():
    peers.make_importable(HERE / "requirements.txt")
    import jq

    names = ("status", "period", "event", "position", "statistic")
    tables = {name: getattr(handwritten, name.upper()) for name in names}
    return jq.compile((HERE / "match.jq").read_text(), args=tables)


def map_json(label: str, name: str) -> list:
    data, mapper = replay.read(name), running_mapper("api-football")
    ours = comparable(rows_of(mapper.map(data).roots.records, {}, defaultdict(list)))
    others = {"hand": lambda: handwritten.map_document(data)}
    if not arguments.quick:
        program, text = jq_program(), data.decode()
        others["jq"] = lambda: program.input_text(text).first()
    for way, work in others.items():
        assert comparable(work()) == ours, f"{way} gives other rows for {name}"
    compiled = mapper.layouts["fixtures"]
    ways = {"ours": lambda: mapper.map(data), "read": lambda: mapper.read(compiled, data)}
    times = interleaved(ways | others | {"parse": lambda: orjson.loads(data)}, ROUNDS, CALLS)
    jq = times.get("jq", float("nan"))
    shown = [times["ours"], times["read"], times["parse"], times["hand"], jq]
    ratios = times["ours"] / times["hand"], jq / times["ours"]
    return [label, len(ours), *(1e6 * time for time in shown), *ratios]


def map_xml(name: str) -> list:
    data, mapper = replay.read(name), running_mapper(name.partition("/")[0])
    mapped = mapper.map(data)
    assert mapped.layout
    assert not mapped.problems
    ways = {
        "ours": lambda: mapper.map(data),
        "read": lambda: mapper.read(mapper.layouts[mapped.layout], data),
        "parse": lambda: etree.fromstring(data),
    }
    times = interleaved(ways, ROUNDS, CALLS)
    ratio = times["ours"] / times["parse"]
    return [name, size(mapped.roots.records), *(1e6 * time for time in times.values()), ratio]


def to_changes(label: str, snapshots: Iterator[bytes], folder: Path) -> list:
    engine = Engine(running_mapper("api-football"), folder)
    before = set()
    for document in islice(snapshots, 3):
        changes = engine.process(document).changes
        values = [exact_json.loads(change.value) for change in changes]
        made = [comparable({value["source"]["table"]: [value["after"]]}) for value in values]
        now = comparable(handwritten.map_document(document))
        assert set().union(*made) == now - before, f"the changes of {label} are wrong"
        before = now
    documents = list(islice(snapshots, ROUNDS * CALLS))
    ours, theirs = iter(documents), iter(documents)
    ways = {"ours": lambda: engine.process(next(ours)), "parse": lambda: orjson.loads(next(theirs))}
    times = interleaved(ways, ROUNDS, CALLS)
    ratio = times["ours"] / times["parse"]
    return [label, len(now), len(changes), 1e6 * times["ours"], 1e6 * times["parse"], ratio]


tune_gc()
if "json" in arguments.only:
    print_table(
        "Mapping JSON, µs",
        ["", "records", "Matchwire", "its read", "orjson", "by hand", "jq", "/ hand", "jq /"],
        [map_json("one match", replay.MATCH), map_json("a list", replay.SEASON)],
    )
if "xml" in arguments.only:
    header = ["", "records", "Matchwire", "its read", "lxml", "/ lxml"]
    print_table("Mapping XML, µs", header, map(map_xml, XML[: 1 if arguments.quick else None]))
if "changes" in arguments.only:
    with tempfile.TemporaryDirectory() as name:
        replays = {
            "a list": replay.list_snapshots(1),
            "a time-stamped list": replay.list_snapshots(1, time_stamped=True),
            "one match": replay.match_snapshots(1),
        }
        print_table(
            "From bytes to change records with 1% changed, µs",
            ["", "records", "changes", "Matchwire", "orjson", "/ orjson"],
            [to_changes(label, snapshots, Path(name)) for label, snapshots in replays.items()],
        )
