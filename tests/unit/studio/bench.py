"""A workbench that is worked without a browser."""

import json

from matchwire.feedtypes import built_in_feed_types
from matchwire.rules import GlobalRules
from matchwire_api.studio.mapping.pairing import pair
from matchwire_api.studio.mapping.view import Target
from matchwire_api.studio.mapping.workbench import Example, Workbench

MATCH = built_in_feed_types()["match"]


def bench_with(document, feed_type=MATCH, rules=None, name="example"):
    bench = Workbench(feed_type, GlobalRules(), rules or {})
    content = document if isinstance(document, bytes) else json.dumps(document).encode()
    bench.open(Example(name, content))
    return bench


def target(path):
    """As in `events.minute`; one that ends in a dot, or is empty, is the list or the record."""
    *lists, name = path.split(".")
    return Target(tuple((one, 0) for one in lists), name or None)


def pairing(bench, source, path, *wanted):
    """`wanted` are words of the options to choose."""
    node, answers = bench.view.source.find(*filter(None, source.split("/"))), {}
    for words in wanted:
        asked = pair(bench.view, node, target(path), answers).questions
        options = ((q.id, key) for q in asked for key, text in q.options.items() if words in text)
        answers.update([next(options)])
    return pair(bench.view, node, target(path), answers)


def paired(bench, source, path, *wanted):
    """Makes the rule, and gives the field's values."""
    bench.commit(bench.prepare(path, pairing(bench, source, path, *wanted).view.rules))
    return bench.result.values(path)


def edit(bench, change):
    change(view := bench.view.copy())
    bench.commit(bench.prepare("edit", view.rules))
