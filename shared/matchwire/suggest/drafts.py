"""A block of rules while it is being suggested."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from matchwire.feedtypes import FeedType, Table
from matchwire.rules.tree import Node
from matchwire.suggest.columns import Column, Flattener, as_text, is_empty, own_keys
from matchwire.suggest.joins import Joiner
from matchwire.suggest.ranker import Ranker
from matchwire.suggest.results import WrittenRule
from matchwire.suggest.roles import FieldRole, part_of, roles_of
from matchwire.suggest.sides import Axis, mark_sides
from matchwire.suggest.trees import Trees, sample_evenly
from matchwire.suggest.vocabulary import Vocabulary

MAX_ROWS = 2000
SURE = 3.0
"""The log-odds from which a rule without doubts counts as sure."""


@dataclass
class EvaluatedRule:
    """A rule, and the value that it gives for each item."""

    rule: WrittenRule
    values: list[Any]
    fit: float = 0
    """What the values add to the log-odds."""
    why: str = ""
    doubt: str | None = None
    lookups: dict[str, dict[str, Any]] = field(default_factory=dict)
    needs_zone: bool = False
    splits_sides: bool = False
    """It takes one side from a value that holds both, such as `2-1`."""
    is_from_flags: bool = False
    """It derives a status from booleans such as `finished`."""


@dataclass
class ScoredRule:
    reading: EvaluatedRule
    score: float
    """Log-odds."""
    reasons: list[str]
    column: Column | None = None
    doubt: str | None = None

    @property
    def confidence(self) -> float:
        """Held below that of any sure rule while there is a doubt."""
        most = 0.85 if self.doubt else 0.99
        return round(min(most, 1 / (1 + math.exp(-max(self.score, -20)))), 2)


@dataclass
class SuggestContext:
    """The samples of one layout, and all that is known besides."""

    feed_type: FeedType
    trees: Trees
    vocabulary: Vocabulary
    ranker: Ranker
    previous: Ranker
    """Has learned only from this provider's old rules."""
    stored: Sequence[Mapping[str, Any]] = ()

    def __post_init__(self) -> None:
        self.flattener = Flattener(self.trees, self.vocabulary)
        self.joiner = Joiner(self.flattener)
        self._roles: dict[Table, dict[str, FieldRole]] = {}

    @property
    def is_low_scoring(self) -> bool:
        return bool(self.feed_type.roles and self.feed_type.roles.low_scoring)

    def roles(self, table: Table) -> dict[str, FieldRole]:
        if table not in self._roles:
            self._roles[table] = roles_of(self.feed_type, table, self.vocabulary)
        return self._roles[table]


class Draft:
    def __init__(
        self,
        context: SuggestContext,
        table: Table,
        each: list[str],
        parent: "Draft | None" = None,
        names: tuple[str, ...] = (),
        most_rows: int = MAX_ROWS,
    ) -> None:
        self.context, self.table, self.each, self.parent = context, table, each, parent
        self.names = names
        """The names on the way to the list."""
        self.part = part_of(context.feed_type, table)
        self.roles = context.roles(table)
        starts = parent.nodes if parent else context.trees.documents
        found = [
            (owner, node)
            for owner, start in enumerate(starts)
            for path in each
            for node in context.trees.find(path, start)
            if node[0] is not None
        ]
        found = sample_evenly(found, most_rows)
        self.owners = [owner for owner, _ in found]
        """For each item, its parent's row."""
        self.nodes: list[Node] = [node for _, node in found]
        self.axes: list[Axis] = parent.axes if parent else []
        self.choices: dict[str, ScoredRule] = {}
        self.alternatives: dict[str, list[ScoredRule]] = {}
        self.settings: dict[str, Any] = {}
        """Such as `where`."""
        self.children: dict[str, list[Draft]] = {}
        self.stored_rows: list[Mapping[str, Any] | None] = []
        """For each item, the same match as another provider delivered it."""
        self.goal_counts: Mapping[int, tuple[int, int]] = {}
        """By row: the score that the listed goals give."""
        self.reads_ancestors = True
        self.notes: list[str] = []

    @cached_property
    def columns(self) -> list[Column]:
        context = self.context
        if not self.nodes:
            return []
        columns = context.flattener.own([context.trees.plain(node) for node in self.nodes])
        columns += own_keys(self.nodes)
        has_sides = any(role.side for role in self.roles.values())
        if self.part:
            columns += context.joiner.joined(self.nodes, columns)
        if has_sides:
            self.axes = mark_sides(columns, context.vocabulary)
        if self.reads_ancestors and self.each != ["@"]:
            stop = {id(node[0]) for node in self.parent.nodes} if self.parent else set()
            columns += context.flattener.outer(self.nodes, stop)
        return columns

    @cached_property
    def words(self) -> set[str]:
        return self.context.vocabulary.meanings(self.names)

    def values(self, name: str) -> list[Any]:
        choice = self.choices.get(name)
        return choice.reading.values if choice else [None] * len(self.nodes)

    def parent_values(self, name: str) -> list[Any]:
        values = self.parent.values(name) if self.parent else []
        return [values[owner] for owner in self.owners]

    def derive(
        self,
        name: str,
        rule: WrittenRule,
        values: list[Any],
        reason: str,
        *basis: str,
        doubt: str | None = None,
    ) -> None:
        """Sets a rule that follows from other fields, and is no surer than they are."""
        if name not in self.roles:
            return
        used = [self.choices[other] for other in basis if other in self.choices]
        score = min([SURE + 0.5, *(choice.score for choice in used)])
        if not doubt and any(choice.doubt for choice in used):
            doubt = "it rests on a rule that is not sure"
        self.choices[name] = ScoredRule(EvaluatedRule(rule, values), score, [reason], doubt=doubt)


def rule_for(column: Column, *steps: Any) -> WrittenRule:
    """Reads a column. Texts that stand for no value become null first."""
    markers = sorted({v for v in column.values if isinstance(v, str) and is_empty(v)})
    every = [*([{"null_if": markers}] if markers else []), *steps]
    if column.parts:
        return {"join": list(column.parts)} | ({"steps": every} if every else {})
    return {"from": column.path, "steps": every} if every else column.path


def long_rule(rule: WrittenRule) -> dict[str, Any]:
    return {"from": rule} if isinstance(rule, str) else rule


def converted(column: Column, convert: Any) -> list[Any]:
    """Applies a function once to each distinct text."""
    table = {text: convert(text) for text in column.texts}
    return [table.get(as_text(value)) if value is not None else None for value in column.values]


def add_condition(draft: Draft, name: str, condition: str, holds: list[bool]) -> None:
    """Gives a field its value only where the condition holds."""
    choice = draft.choices[name]
    rule = long_rule(choice.reading.rule)
    rule = {"when": condition} | ({"first": [rule]} if "when" in rule else rule)
    values = [v if kept else None for v, kept in zip(choice.reading.values, holds, strict=True)]
    choice.reading = replace(choice.reading, rule=rule, values=values)
