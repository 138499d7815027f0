"""Settles which rule fills which field: the provider's own, a global one, or none."""

from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from matchwire.definitions import DefinitionError, advice
from matchwire.feedtypes import Table
from matchwire.rules.inputs import fields_used
from matchwire.rules.model import Block, Bundle, Layout
from matchwire.rules.rule_model import Rule
from matchwire.rules.source import located


@dataclass(frozen=True)
class BlockPlan:
    rules: dict[str, str | Rule]
    """In an order in which each comes after the fields that it reads."""
    blank: frozenset[str]
    """The fields that its records set to null."""
    for_key: frozenset[str]
    """The key's fields, and those that they are made from."""


def unknown(what: str, name: str, known: list[str]) -> DefinitionError:
    return DefinitionError(f'the feed type has no {what} "{name}"; {advice(name, known)}')


class Plan:
    def __init__(self, bundle: Bundle, root: Table) -> None:
        self.bundle = bundle
        self.root = root
        self.fields = {
            table.field_path(name): (table, name)
            for table in root.walk()
            for name in table.definition.fields
        }
        self.switched_off = frozenset(bundle.rule_set.switched_off)
        with located("switched_off"):
            self._check_switched_off()
        for place, names in (
            ("corrections", bundle.rule_set.corrections),
            ("global rules", bundle.global_rules.fields),
        ):
            with located(place):
                for name in names:
                    self.field(name)
        self._own: dict[str, dict[Table, set[str]]] = {}
        for layout in bundle.rule_set.layouts:
            by_table = self._own[layout.name] = {}
            for table, block in self._blocks(layout, root, f"layout {layout.name}"):
                by_table.setdefault(table, set()).update(block.fields)

    def field(self, path: str) -> tuple[Table, str]:
        if path not in self.fields:
            raise unknown("field", path, list(self.fields))
        return self.fields[path]

    def is_off(self, table: Table) -> bool:
        return ".".join(table.path) in self.switched_off

    def is_mapped(self, table: Table) -> bool:
        return any(table in by_table for by_table in self._own.values())

    def block(self, layout: Layout, table: Table, block: Block, parent: set[str]) -> BlockPlan:
        """`parent` is the fields that `$parent` has."""
        rules = dict(block.fields)
        if block.update_where:
            if layout.mode != "patch" or block.action or block.collections or block.complete:
                raise DefinitionError(
                    "update_where needs mode: patch, and no action, complete or collections"
                )
            ordered = {name: rules[name] for name in self._in_order(rules, table)}
            off = {name for name in rules if table.field_path(name) in self.switched_off}
            return BlockPlan(ordered, frozenset(off - set(table.definition.key)), frozenset())
        for name in table.definition.key:
            if name not in rules and table.definition.fields[name].default is not None:
                rules[name] = Rule(value=None)
        globals_ = self._global_rules(table)
        for name in self._in_order(globals_, table):
            rule = globals_[name]
            if fields_used(rule, "record") <= set(rules) and fields_used(rule, "parent") <= parent:
                rules[name] = rule
        if lacking := [name for name in table.definition.key if name not in rules]:
            raise DefinitionError(f'the key field "{lacking[0]}" has no rule')

        names = set(table.definition.fields)
        off = {name for name in names if table.field_path(name) in self.switched_off}
        blank = (off - set(table.definition.key)) | (
            names - self._mapped_anywhere(table) - set(globals_) - set(rules)
        )
        if layout.mode == "snapshot":
            # A record that moves between two of the layout's lists keeps nothing of the first.
            blank |= self._own[layout.name][table] - set(rules)
        ordered = {name: rules[name] for name in self._in_order(rules, table)}
        # A switched-off field is worked out only if another rule reads it.
        needed = _with_sources((rules.keys() - blank) | _read_by_collections(block), ordered)
        return BlockPlan(
            {name: rule for name, rule in ordered.items() if name in needed},
            frozenset(blank),
            frozenset(_with_sources(set(table.definition.key), ordered)),
        )

    def _mapped_anywhere(self, table: Table) -> set[str]:
        return {name for by_table in self._own.values() for name in by_table.get(table, ())}

    def _global_rules(self, table: Table) -> dict[str, str | Rule]:
        found = (
            (*self.fields[path], rule) for path, rule in self.bundle.global_rules.fields.items()
        )
        own = self._mapped_anywhere(table)
        return {name: rule for owner, name, rule in found if owner is table and name not in own}

    def _in_order(self, rules: dict[str, str | Rule], table: Table) -> list[str]:
        needs = {}
        for name, rule in rules.items():
            with located(name):
                needs[name] = sorted(fields_used(rule, "record") & rules.keys())
        try:
            return list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            circle = " and ".join(map(table.field_path, error.args[1][1:]))
            raise DefinitionError(
                f"{circle} cannot be worked out: the rules go in a circle"
            ) from None

    def _blocks(self, block: Block, table: Table, place: str) -> Iterator[tuple[Table, Block]]:
        with located(place):
            for name in block.fields.keys() - table.definition.fields.keys():
                raise unknown("field", name, list(table.definition.fields))
            for name in block.collections.keys() - table.children.keys():
                raise unknown("collection", name, list(table.children))
        yield table, block
        for name, lists in block.collections.items():
            for inner in lists if not self.is_off(table.children[name]) else ():
                yield from self._blocks(inner, table.children[name], f"{place}: {name}")

    def _check_switched_off(self) -> None:
        collections = {".".join(table.path) for table in self.root.walk() if table.path}
        for path in self.switched_off - collections:
            table, name = self.field(path)
            if table.definition.fields[name].mandatory:
                raise DefinitionError(f'"{path}" is mandatory, so it cannot be switched off')


def _with_sources(wanted: set[str], ordered: dict[str, str | Rule]) -> set[str]:
    for name in reversed(ordered):
        if name in wanted:
            wanted |= fields_used(ordered[name], "record")
    return wanted


def _read_by_collections(block: Block) -> set[str]:
    read: set[str] = set()
    for name, lists in block.collections.items():
        for inner in lists:
            for place, rule in rules_of(inner):
                with located(f"{name}: {place}"):
                    read |= fields_used(rule, "parent")
    return read


def blocks_within(block: Block) -> Iterator[Block]:
    yield block
    for lists in block.collections.values():
        for inner in lists:
            yield from blocks_within(inner)


def rules_of(block: Block) -> Iterator[tuple[str, str | Rule]]:
    yield from block.fields.items()
    yield from ((f"let {name}", rule) for name, rule in block.let.items())
    yield from (("each", rule) for rule in block.each)
    yield from (("order_by", rule) for rule in block.order_by)
    if block.action is not None:
        yield "action", block.action
    if block.container is not None:
        yield "container", block.container
    if block.where is not None:
        yield "where", Rule(value=None, when=block.where)
