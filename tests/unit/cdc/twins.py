"""Two workers get the same documents: one leaves out what it can, the other maps everything."""

import json

from matchwire.cdc.coverage import coverage_of
from matchwire.cdc.differ import apply_document
from matchwire.cdc.documents import apply_bytes
from matchwire.cdc.drift import find_drift
from matchwire.cdc.state import MemoryState
from matchwire.rules.tree import location


def apply_plainly(mapper, data, meta, state, arrival):
    mapped, tree = mapper.map_with_tree(data, meta)
    drift = find_drift(mapper, data, meta, mapped, tree, state)
    difference = apply_document(mapper, mapped, state, arrival)
    if drift:
        drift.settle(difference)
    if not difference.counts.late:
        difference.coverage = coverage_of(mapper, mapped, 0)
    return mapped, difference


def visible(difference):
    made = [
        (c.table.name, *c[1:7], c.record and location(c.record.node)) for c in difference.changes
    ]
    rest = difference.problems, difference.notices, difference.counts, difference.coverage
    return made, rest, difference.orphans


class Worker:
    """Stores, as the stream does, only the watermarks of the roots that a document touched."""

    def __init__(self, apply):
        self.apply, self.state, self.stored = apply, MemoryState(), {}

    def send(self, mapper, data, meta, arrival, *, checkpoint=True):
        mapped, difference = self.apply(mapper, data, meta, self.state, arrival)
        for key in difference.roots if checkpoint else ():
            self.stored[key] = json.dumps(self.state.root(key).watermarks())
        return mapped_records(mapped.roots), visible(difference)

    def reload(self, keys):
        for key in keys:
            before = self.state.roots.pop(key)
            self.state.root(key).restore_watermarks(json.loads(self.stored.get(key, "[]")))
            for place, group in before.groups.items():
                self.state.root(key).group(*place).records.update(group.records)


def mapped_records(items):
    below = (inner for record in items.records for inner in record.collections.values())
    return len(items.records) + sum(map(mapped_records, below))


class Twins:
    def __init__(self):
        self.quick, self.plain, self.left_out = Worker(apply_bytes), Worker(apply_plainly), 0

    def send(self, mapper, data, meta, arrival, *, crashes=False):
        """After a crash, both have lost their checkpoints, and read the document again."""
        for checkpoint in (False, True) if crashes else (True,):
            (mapped, result), (everything, expected) = [
                worker.send(mapper, data, meta, arrival, checkpoint=checkpoint)
                for worker in (self.quick, self.plain)
            ]
            assert result == expected, f"at {arrival.version}"
            self.left_out += everything - mapped
            for worker in () if checkpoint else (self.quick, self.plain):
                worker.reload(list(worker.state.roots))
