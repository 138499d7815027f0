"""Runs documents through a pack. A document is a path, bytes, or data to be written as JSON."""

import json
from collections import Counter
from functools import cache
from importlib.resources import files
from itertools import count
from pathlib import Path

from matchwire import replay
from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival, apply_document
from matchwire.cdc.state import MemoryState
from matchwire.engine.documents import preview
from matchwire.feedtypes.guard_model import Guards
from matchwire.packs import pack
from matchwire.rules import Mapper


@cache
def mapper(provider, feed_type):
    """Without guards, which would correct some of a pack's mistakes."""
    bundle = pack(provider, feed_type)
    unguarded = bundle.feed_type.model_copy(
        update={"guards": Guards(suspension=bundle.feed_type.guards.suspension)}
    )
    return Mapper(bundle.model_copy(update={"feed_type": unguarded}))


def sample(provider, name):
    """The bytes of one of a pack's made-up samples."""
    return (files("matchwire.packs") / provider / "samples" / name).read_bytes()


def fault(name):
    """A made-up document with a fault that real ones have had. JSON comes parsed."""
    path = Path(__file__).with_name("faults") / name
    return json.loads(path.read_bytes()) if path.suffix == ".json" else path


def _bytes(document):
    if isinstance(document, dict | list):
        return json.dumps(document).encode()
    return document if isinstance(document, bytes) else document.read_bytes()


@cache
def _previewed_file(provider, feed_type, path):
    return preview(mapper(provider, feed_type), path.read_bytes())


def documents(provider, feed_type, document, meta=None):
    """The standard documents, of which no part may have been refused. A file's are shared."""
    if isinstance(document, Path) and meta is None:
        result = _previewed_file(provider, feed_type, document)
    else:
        result = preview(mapper(provider, feed_type), _bytes(document), meta)
    assert not result.problems, "\n".join(p.describe(provider) for p in result.problems[:5])
    return result.documents


def problems(provider, feed_type, document, meta=None):
    return preview(mapper(provider, feed_type), _bytes(document), meta).problems


def changes(provider, feed_type, *sequence):
    """For each document in turn, what it changes. No part may be refused."""
    rules, state, found = mapper(provider, feed_type), MemoryState(), []
    for offset, document in zip(count(1), sequence):
        arrival = Arrival(2 * 10**15 + offset, document_version(0, offset, 0))
        difference = apply_document(rules, rules.map(_bytes(document)), state, arrival)
        assert not difference.problems, difference.problems[0].describe(provider)
        found.append(difference.changes)
    return found


def final(provider, feed_type, *sequence):
    """The standard documents that are stored after all of these. No part may be held."""
    result = replay(sequence, feed_type=feed_type, provider=provider)
    assert not result.problems, result.problems[0].describe(provider)
    return result.documents


def pick(record, names):
    """The values of the fields that `names` lists, with spaces between."""
    return tuple(record[name] for name in names.split())


def score_from_events(match):
    goals = Counter(
        event["team_id"]
        for event in match["events"]
        if event["type"] in ("goal", "own_goal", "penalty_goal")
    )
    return goals[match["home_team_id"]], goals[match["away_team_id"]]


def operations(provider, feed_type, *sequence):
    """For each document in turn, the operations of its changes, as the stream makes them."""
    result = replay(sequence, feed_type=feed_type, provider=provider)
    assert not result.problems, result.problems[0].describe(provider)
    return ["".join(sorted(change["op"] for change in step.changes)) for step in result.steps]
