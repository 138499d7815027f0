"""Judges rules by the values that they produce, against those of the provider's pack."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from benchmarks.suggest.cases import Case
from matchwire.packs import pack
from matchwire.rules import Bundle, Mapper, RuleSet
from matchwire.rules.inputs import rules_within
from matchwire.rules.model import Block

RIGHT = 0.9
"""The share of a field's values that must be equal."""

Values = dict[str, Counter[tuple[int, Any]]]
"""For each field, its values that are not null, each with the position of its root record."""


@dataclass
class Output:
    values: Values
    fields: dict[str, bool] = field(default_factory=dict)
    """The fields that have a rule, and whether it builds a key from parts."""


def run(rule_set: RuleSet, case: Case, data: bytes | None = None) -> Output:
    mapper = Mapper(Bundle(provider="x", rule_set=rule_set, feed_type=case.feed_type))
    mapped = mapper.map(data or case.data)
    values: Values = defaultdict(Counter)
    roots = sorted(mapped.roots.records, key=lambda record: _place(record.node))
    for position, root in enumerate(roots):
        inner = [(f"{name}.", r) for name, own in root.collections.items() for r in own.records]
        for prefix, record in [("", root), *inner]:
            for name, value in record.values.items():
                if value not in (None, "") and not record.held:
                    values[prefix + name][position, value] += 1
    layouts = [layout for layout in rule_set.layouts if layout.name == mapped.layout]
    return Output(dict(values), {k: v for one in layouts for k, v in _fields(one, "").items()})


def _place(node: Any) -> list[int]:
    """Sorts records into the document's order."""
    return [*_place(node[2]), node[1] if isinstance(node[1], int) else 0] if node[2] else []


def _fields(block: Block, prefix: str) -> dict[str, bool]:
    found = {
        prefix + name: any(part.key for part in rules_within(rule))
        for name, rule in block.fields.items()
    }
    for name, lists in block.collections.items():
        for inner in lists:
            found |= _fields(inner, f"{name}.")
    return found


@cache
def truth(case: Case) -> Output:
    return run(pack(case.provider, case.kind).rule_set, case)


def is_right(name: str, ours: Output, true: Output) -> bool:
    given, wanted = ours.values.get(name, Counter()), true.values.get(name, Counter())
    equal = _share(given, wanted)
    if equal < RIGHT and true.fields.get(name) and name.endswith("_id"):
        # A key that the pack makes up has no right text: it must tell the same records apart.
        return _share(*(Counter(root for root, _ in one) for one in (given, wanted))) >= RIGHT
    return equal >= RIGHT


def _share(given: Counter, wanted: Counter) -> float:
    return (given & wanted).total() / max(given.total(), wanted.total(), 1)


@dataclass
class FieldCounts:
    right: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
    unjudged: list[str] = field(default_factory=list)
    """Fields for which the pack has no rule."""
    wanted: int = 0

    def __add__(self, other: "FieldCounts") -> "FieldCounts":
        return FieldCounts(**{name: own + getattr(other, name) for name, own in vars(self).items()})

    @property
    def precision(self) -> float:
        return len(self.right) / max(len(self.right) + len(self.wrong), 1)

    @property
    def recall(self) -> float:
        return len(self.right) / max(self.wanted, 1)

    @property
    def f1(self) -> float:
        return 2 * len(self.right) / max(len(self.right) + len(self.wrong) + self.wanted, 1)


def evaluate(ours: Output, true: Output) -> FieldCounts:
    counts = FieldCounts(wanted=len(true.values))
    counts.missed = [name for name in true.values if name not in ours.values]
    for name in ours.values:
        if name not in true.fields:
            counts.unjudged.append(name)
        else:
            (counts.right if is_right(name, ours, true) else counts.wrong).append(name)
    return counts


def core_fields(true: Output) -> list[str]:
    kickoff = "kickoff_time" if "kickoff_time" in true.values else "kickoff_date"
    names = ["match_id", kickoff, "home_team_name", "away_team_name", "home_score", "away_score"]
    return [name for name in names if name in true.values]
