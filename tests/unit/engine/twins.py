"""Two workers get the same documents: one uses the cache, the other maps everything."""

import json
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

from matchwire.cdc.state import MemoryState
from matchwire.engine.apply import apply_bytes
from matchwire.rules.collector import Collector
from matchwire.rules.tree import location

apply_plainly = partial(apply_bytes, uses_cache=False)


def visible(difference):
    made = [
        (c.table.name, *c[1:7], c.record and location(c.record.node)) for c in difference.changes
    ]
    rest = difference.problems, difference.notices, difference.counts, difference.coverage
    return made, rest, difference.orphans, difference.resolved


class Worker:
    """Stores, as the stream does, only the watermarks of the roots that a document touched."""

    def __init__(self, apply):
        self.apply, self.state, self.stored = apply, MemoryState(), {}

    def send(self, mapper, data, meta, arrival, *, checkpoint=True):
        with counting_records() as made:
            _, difference = self.apply(mapper, data, meta, self.state, arrival)
        for key in difference.roots if checkpoint else ():
            self.stored[key] = json.dumps(self.state.root(key).watermarks())
        return len(made), visible(difference)

    def reload(self, keys):
        for key in keys:
            before = self.state.roots.pop(key)
            self.state.root(key).restore_watermarks(json.loads(self.stored.get(key, "[]")))
            for place, group in before.groups.items():
                self.state.root(key).group(*place).records.update(group.records)


@contextmanager
def counting_records():
    """Gives the list of the records that the rules make meanwhile."""
    made, record = [], Collector.record

    def counted(*arguments):
        made.append(record(*arguments))
        return made[-1]

    with patch.object(Collector, "record", counted):
        yield made


class Twins:
    def __init__(self):
        self.quick, self.plain, self.reused = Worker(apply_bytes), Worker(apply_plainly), 0

    def send(self, mapper, data, meta, arrival, *, crashes=False):
        """After a crash, both have lost their checkpoints, and read the document again."""
        for checkpoint in (False, True) if crashes else (True,):
            (mapped, result), (everything, expected) = [
                worker.send(mapper, data, meta, arrival, checkpoint=checkpoint)
                for worker in (self.quick, self.plain)
            ]
            assert result == expected, f"at {arrival.version}"
            self.reused += everything - mapped
            for worker in () if checkpoint else (self.quick, self.plain):
                worker.reload(list(worker.state.roots))
