"""From bytes to change records and the state on disk, with the cache and each of its parts off."""

import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import mean
from unittest.mock import patch

from benchmarks import replay
from benchmarks.engine import Engine, running_mapper
from benchmarks.measure import arguments_of, print_table
from matchwire.engine import apply
from matchwire.engine.json_lists import JsonListReader
from matchwire.engine.shared_watermarks import SharingState
from matchwire.service.gc_settings import tune_gc
from matchwire_transform import processing

WARM_UP = 4
SWITCHES = {
    "all on": nullcontext,
    "all off": partial(
        patch.object, processing, "apply_bytes", partial(apply.apply_bytes, uses_cache=False)
    ),
    "whole parse": partial(patch.object, JsonListReader, "read", lambda *_: {}),
    "own watermarks": partial(patch.object, SharingState, "_choose", lambda *_: None),
    "all compared": partial(patch.object, apply, "unapplied_records", lambda *_: {}),
}


def edited(name: str, before_number: bytes, count: int) -> Iterator[bytes]:
    """A real file, in which each time `count` of the numbers after a pattern rise by one."""
    parts, random = re.split(b"(%b)([0-9]+)" % before_number, replay.read(name)), Random(name)
    while True:
        yield b"".join(parts)
        for at in random.sample(range(2, len(parts), 3), count):
            parts[at] = b"%d" % (int(parts[at]) + 1)


REPLAYS = {
    "api-football, one match": replay.match_snapshots(1),
    "api-football, a list": replay.list_snapshots(1),
    "api-football, a time-stamped list": replay.list_snapshots(1, time_stamped=True),
    "espn, a scoreboard": edited("espn/epl_scoreboard_2026-03-21.json", rb'"attendance": ?', 1),
    "football-data-co-uk, a season": edited(
        "football-data-co-uk/epl_2024-25.csv", rb",[A-Z] [A-Za-z]+,", 4
    ),
    "goalserve, commentaries": edited("goalserve/brazil_commentaries.xml", rb'shots_total="', 2),
    "opta, one match": edited("opta/f9_live_790722.xml", rb'<Stat Type="touches">', 5),
}


def compare(label: str, snapshots: Iterator[bytes], count: int, folder: Path) -> list:
    engines = {name: Engine(running_mapper(label.partition(",")[0]), folder) for name in SWITCHES}
    times: dict[str, list[float]] = {name: [] for name in SWITCHES}
    for document in islice(snapshots, WARM_UP + count):
        results = []
        for name, engine in engines.items():
            with SWITCHES[name]():
                start = time.process_time()
                results.append(engine.process_and_store(document).changes)
                times[name].append(time.process_time() - start)
        assert all(result == results[0] for result in results), f"{label}: the changes differ"
    return [label, *(1e3 * mean(own[WARM_UP:]) for own in times.values())]


arguments = arguments_of(__doc__)
tune_gc()
chosen, count = (dict(islice(REPLAYS.items(), 1)), 2) if arguments.quick else (REPLAYS, 60)
with tempfile.TemporaryDirectory() as name:
    rows = [compare(label, snapshots, count, Path(name)) for label, snapshots in chosen.items()]
print_table("CPU ms for a snapshot", ["", *SWITCHES], rows)
