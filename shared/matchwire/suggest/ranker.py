"""The ranking model: how often people have used a source's name for a field, or turned it down.

It is naive Bayes over a path's names and their meanings, so one example updates it exactly and
the order of examples makes no difference.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire.packs import pack, packed_feeds
from matchwire.rules.model import Block, RuleSet
from matchwire.rules.rule_model import Rule, long_form
from matchwire.rules.step_model import Step
from matchwire.suggest.vocabulary import Vocabulary, built_in_vocabulary, fold

_FILTER_KEYS = re.compile(r"@[\w.]*(?:\['[^']*'\])*[\w.]*(?= [=!]=|\])")
_NAME = re.compile(r"'((?:[^'\\]|\\.)*)'|(\w+)")
_VARIABLE = re.compile(r"\$([a-z]\w*)")
_IGNORE_WEIGHT = 3
_OTHER_USE_WEIGHT = 0.25
_MOST = 5.0


@dataclass(frozen=True)
class Verdict:
    """A person's Accept or Ignore of a suggested rule."""

    target: str
    source: str
    accepted: bool


class Ranker:
    """For one feed type."""

    def __init__(
        self,
        rule_sets: Iterable[RuleSet] = (),
        verdicts: Iterable[Verdict] = (),
        vocabulary: Vocabulary | None = None,
    ) -> None:
        self._features = partial(_features, vocabulary or built_in_vocabulary())
        self._used: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._ignored: Counter[tuple[str, str]] = Counter()
        self._codes: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._accepted: set[tuple[str, str]] = set()
        for rule_set in rule_sets:
            self._learn(rule_set)
        for verdict in verdicts:
            for feature in self._features(verdict.source):
                if verdict.accepted:
                    self._used[feature][verdict.target] += 1
                    self._accepted.add((feature, verdict.target))
                else:
                    self._ignored[feature, verdict.target] += 1

    def log_odds(self, target: str, source: str) -> float:
        """Above 0 where such a source has been confirmed for the target, below where refused."""
        total = 0.0
        for feature, weight in zip(self._features(source), (1.0, 0.3), strict=True):
            used = self._used.get(feature) or Counter()
            others = sum(n for other, n in used.items() if _table(other) == _table(target))
            against = _OTHER_USE_WEIGHT * (others - used[target])
            ignored = _IGNORE_WEIGHT * self._ignored[feature, target]
            total += weight * math.log((1 + used[target]) / (1 + against + ignored))
        return max(-_MOST, min(_MOST, total))

    def confirms(self, target: str, source: str) -> bool:
        """Whether just this source has been confirmed for the target more often than refused."""
        exact = self._features(source)[0]
        return exact in self._used and self._used[exact][target] > self._ignored[exact, target]

    def was_accepted(self, target: str, source: str) -> bool:
        exact = self._features(source)[0]
        return (exact, target) in self._accepted and self.confirms(target, source)

    def refuses(self, target: str, source: str) -> bool:
        exact = self._features(source)[0]
        return self._ignored[exact, target] > self._used.get(exact, Counter())[target]

    def code(self, target: str, text: str, allowed: Collection[str] | None) -> str | None:
        """What confirmed lookups make of this value, if they agree."""
        known = self._codes.get((target, fold(text)), ())
        meant = [value for value in known if not allowed or value in allowed]
        return meant[0] if len(meant) == 1 else None

    def _learn(self, rule_set: RuleSet) -> None:
        # A provider counts once, however many layouts repeat its rule.
        used, codes = set(), set()
        for layout in rule_set.layouts:
            for target, rule in _reading_rules(layout, "", {}):
                used |= {(feature, target) for feature in self._features(rule.from_ or "")}
                for step in rule.steps[:1]:
                    if isinstance(step, Step) and step.lookup in rule_set.lookups:
                        values = rule_set.lookups[step.lookup].values.items()
                        codes |= {
                            (target, fold(old), new) for old, new in values if type(new) is str
                        }
        for feature, target in used:
            self._used[feature][target] += 1
        for target, old, new in codes:
            self._codes[target, old][new] += 1


def pack_rule_sets(feed_type: FeedType) -> dict[tuple[str, str], RuleSet]:
    """By provider and feed type: the packs that map the same kind of record."""
    return _pack_rule_sets(feed_type.roles.record) if feed_type.roles else {}


def pack_ranker(feed_type: FeedType) -> Ranker:
    return _pack_ranker(feed_type.roles.record) if feed_type.roles else Ranker()


def _pack_rule_sets(record: str) -> dict[tuple[str, str], RuleSet]:
    alike = [
        name
        for name, built_in in built_in_feed_types().items()
        if built_in.roles and built_in.roles.record == record
    ]
    return {feed: pack(*feed).rule_set for feed in packed_feeds() if feed[1] in alike}


@cache
def _pack_ranker(record: str) -> Ranker:
    return Ranker(_pack_rule_sets(record).values())


def _table(target: str) -> str:
    return target.rpartition(".")[0]


@lru_cache(maxsize=20_000)
def _features(vocabulary: Vocabulary, path: str) -> tuple[str, str]:
    names = [quoted or plain for quoted, plain in _NAME.findall(_FILTER_KEYS.sub("", path))]
    outer = "^" if path[:1] in "^$" else ""
    meanings = sorted(vocabulary.meanings(names))
    return f"={outer}{'.'.join(map(fold, names))}", f"~{outer}{' '.join(meanings)}"


def _reading_rules(
    block: Block, prefix: str, outer: Mapping[str, str | Rule]
) -> Iterator[tuple[str, Rule]]:
    """Each field, with the parts of its rule that read the document."""
    variables = {**outer, **block.let}
    for name, rule in block.fields.items():
        options = list(_options(rule, variables, 0))
        # Later options are fallbacks, such as a name for an id, unless they have a lookup.
        for option in options[:1] + [one for one in options[1:] if one.steps]:
            yield prefix + name, option
    for name, lists in block.collections.items():
        for inner in lists:
            yield from _reading_rules(inner, f"{prefix}{name}.", variables)


def _options(
    written: str | Rule, variables: Mapping[str, str | Rule], depth: int
) -> Iterator[Rule]:
    rule = long_form(written)
    start = _VARIABLE.match(rule.from_ or "")
    if rule.from_ and not start:
        yield rule
    inner = [variables[start[1]]] if start and start[1] in variables else rule.first or []
    rest = (rule.from_ or "")[start.end() :] if start else ""
    for option in inner if depth < 4 else ():
        for found in _options(option, variables, depth + 1):
            update = {"from_": f"{found.from_}{rest}", "steps": found.steps + rule.steps}
            yield found.model_copy(update=update)
