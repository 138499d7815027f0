"""Short ways to compile rules and to send documents through them."""

import json

from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.state import MemoryState
from matchwire.definitions import load_yaml, parse
from matchwire.drift.guesses import guess_renames
from matchwire.engine.apply import apply_bytes
from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire.rules import Bundle, GlobalRules, Mapper, RuleSet
from matchwire.rules.fixes import Fix, apply_fix, propose

NOON = 1_750_000_000 * 10**6


def _defined(kind, written):
    return parse(kind, load_yaml(written) if isinstance(written, str | bytes) else written)


def mapper_of(rules, feed_type="match", global_rules=None):
    """Each argument is YAML or plain data; the feed type may also be a built-in one's name."""
    built_in = built_in_feed_types().get(feed_type) if isinstance(feed_type, str) else None
    bundle = Bundle(
        provider="acme",
        rule_set=_defined(RuleSet, rules),
        feed_type=built_in or _defined(FeedType, feed_type),
        global_rules=_defined(GlobalRules, global_rules or {}),
    )
    return Mapper(bundle)


def as_bytes(document):
    if isinstance(document, bytes):
        return document
    return (document if isinstance(document, str) else json.dumps(document)).encode()


class Feed:
    """A feed's state. Documents arrive a second apart, unless `at` names the second."""

    def __init__(self, mapper):
        self.mapper, self.state, self.offset = mapper, MemoryState(), 0

    def send(self, document, at=None, meta=None, confirmed=False):
        self.offset += 1
        time = NOON + (self.offset if at is None else at) * 10**6
        arrival = Arrival(time, document_version(0, self.offset, 1), confirmed)
        _, result = apply_bytes(self.mapper, as_bytes(document), meta, self.state, arrival)
        result.problems = guess_renames(self.mapper, as_bytes(document), meta, result.problems)
        return result

    def restart(self):
        """Keeps only what the stream stores: the records, and the watermarks as JSON."""
        before, self.state = self.state, MemoryState()
        for key, root in before.roots.items():
            restored = self.state.root(key)
            restored.restore_watermarks(json.loads(json.dumps(root.watermarks())))
            for place, group in root.groups.items():
                restored.group(*place).records.update(group.records)

    def publish(self, rule_set):
        self.mapper = Mapper(self.mapper.bundle.model_copy(update={"rule_set": rule_set}))

    def accept(self, problem, value=None):
        bundle = self.mapper.bundle
        fix = Fix.model_validate_json(propose(problem, bundle).model_dump_json())
        fix.value = value or fix.value
        self.publish(apply_fix(bundle.rule_set, fix, bundle))

    def rows(self):
        """Every current row, by its table and whole key."""
        return {
            (table, *above, *key): row
            for root in self.state.roots.values()
            for (table, above), group in root.groups.items()
            for key, (_, row) in group.records.items()
            if row is not None
        }


def changes(difference):
    """Each as its operation and key and, for an update, the new values."""
    return [
        (c.op, *c.key, *([{n: c.after[n] for n in c.changed}] if c.op == "u" else []))
        for c in difference.changes
    ]


def causes(result):
    return [problem.cause for problem in result.problems]
