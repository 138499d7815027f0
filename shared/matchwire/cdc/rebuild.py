"""A changed key rule would strand the records under their old keys, so they are rebuilt."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from matchwire.cdc.clocks import change_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.difference import Change, Difference
from matchwire.cdc.state import FEED, FeedState, RootState, Stored
from matchwire.feedtypes import Table, can_stream
from matchwire.rules import Bundle, Mapper
from matchwire.rules.inputs import paths_used, rules_within
from matchwire.rules.model import Block, Layout, Rule, long_form
from matchwire.rules.step_model import Step


@dataclass(frozen=True)
class _Recipe:
    """How one list's keys are made."""

    rules: list[Any]
    tables: dict[str, Mapping[str, Any]]
    """The lookups and corrections on the way, which may grow."""

    def is_kept_by(self, new: "_Recipe") -> bool:
        return self.rules == new.rules and all(
            entries.items() <= new.tables[name].items() for name, entries in self.tables.items()
        )


@dataclass(frozen=True)
class _List:
    table: Table
    block: Block
    rules: Mapping[str, str | Rule]
    outer: "_List | None"


def key_changes(old: Bundle, new: Bundle) -> list[str]:
    """The tables whose key rules differ, parents first. Raises DefinitionError as Mapper does."""
    before, after = Mapper(old), Mapper(new)
    if not can_stream(before.root):  # Nothing was ever stored.
        return []
    old_recipes, new_recipes = _recipes(before), _recipes(after)
    # Layouts that went and came may be the same ones under new names.
    pairs = [({name}, {name}) for name in before.layouts.keys() & after.layouts.keys()]
    pairs.append(({*before.layouts} - {*after.layouts}, {*after.layouts} - {*before.layouts}))
    return [
        table.name
        for table in after.root.walk()
        if any(
            _differ(
                [recipe for name in was for recipe in old_recipes.get((name, table.name), [])],
                [recipe for name in now for recipe in new_recipes.get((name, table.name), [])],
            )
            for was, now in pairs
        )
    ]


def _differ(old: list[_Recipe], new: list[_Recipe]) -> bool:
    """A list that is only added, or only taken away, changes no key."""
    went = any(not any(was.is_kept_by(now) for now in new) for was in old)
    return went and any(not any(was.is_kept_by(now) for was in old) for now in new)


def _recipes(mapper: Mapper) -> dict[tuple[str, str], list[_Recipe]]:
    found: dict[tuple[str, str], list[_Recipe]] = {}
    for name, compiled in mapper.layouts.items():
        for list_ in _lists(mapper, compiled.layout, mapper.root, compiled.layout, None):
            found.setdefault((name, list_.table.name), []).append(_recipe(mapper, list_))
    return found


def _lists(
    mapper: Mapper, layout: Layout, table: Table, block: Block, outer: _List | None
) -> Iterator[_List]:
    rules = mapper.plan.block(layout, table, block, set(outer.rules if outer else ())).rules
    yield (list_ := _List(table, block, rules, outer))
    for name, blocks in block.collections.items():
        for inner in blocks if not mapper.plan.is_off(table.children[name]) else ():
            yield from _lists(mapper, layout, table.children[name], inner, list_)


def _recipe(mapper: Mapper, start: _List) -> _Recipe:
    rule_set, recipe, followed = mapper.bundle.rule_set, _Recipe([], {}), set()

    def field(list_: _List, name: str) -> None:
        path, type_ = list_.table.field_path(name), list_.table.definition.fields[name].type
        recipe.tables[f"corrections of {path}"] = rule_set.corrections.get(path, {})
        recipe.rules.append((name, type_, type_ in ("date", "timestamp") and rule_set.zone))
        follow(list_, list_.rules[name])

    def follow(list_: _List, rule: str | Rule) -> None:
        if id(rule) in followed and isinstance(rule, Rule):
            return
        followed.add(id(rule))
        recipe.rules.append(_essence(rule))
        for part in rules_within(rule):
            for step in (step for step in part.steps if isinstance(step, Step)):
                if step.lookup:
                    lookup = mapper.lookups[step.lookup]
                    recipe.tables[step.lookup] = lookup.values
                    recipe.rules.append(lookup.on_miss == "default" and lookup.default)
                recipe.rules.append(bool(step.date) and rule_set.zone)
            for rank in list_.block.order_by if part.numbered else ():
                follow(list_, rank)
        for path in paths_used(rule):
            owner = list_.outer if path.start == "parent" else list_
            if owner and path.start in ("record", "parent"):
                field(owner, (path.names() or ())[0])
                continue
            while owner and owner.block.let.get(path.start, rule) is rule:
                owner = owner.outer
            if owner:
                follow(owner, owner.block.let[path.start])

    for name in start.table.definition.key:
        field(start, name)
    return recipe


def _essence(written: str | Rule) -> dict[str, Any]:
    """A rule without its notes, and the same in its short and long form."""
    rule = long_form(written)
    essence = rule.model_dump(exclude={"note"})
    essence["order_by"] = [_essence(rank) for rank in rule.order_by]
    if isinstance(parts := getattr(rule, rule.source), list):
        essence[rule.source] = [_essence(part) for part in parts]
    return essence


def clear_tables(
    mapper: Mapper, tables: Collection[str], state: FeedState, arrival: Arrival
) -> Difference:
    """Deletes the feed's records in these tables and below, and forgets how recent they were."""
    named = [table for table in mapper.root.walk() if table.name in tables]
    cleared = {below for table in named for below in table.walk()}
    children_first = [table for table in reversed(list(mapper.root.walk())) if table in cleared]
    result, version = Difference(), change_version(arrival.version, 0)
    for key in [*state.root_keys(), FEED]:
        result.roots[key] = None
        for table in children_first:
            _clear(table, state.root(key), version, result)
    return result


def _clear(table: Table, root: RootState, version: str, result: Difference) -> None:
    for (name, above), group in root.groups.items():
        if name != table.name:
            continue
        group.marks.clear()
        group.listed.clear()
        for key, (previous, row) in group.records.items():
            # After a crash, this may meet what it has deleted, and what has come since.
            if row is not None and previous < version:
                group.records[key] = Stored(version, None)
                change = Change(table, above + key, row, None, [], version, previous, None)
                result.changes.append(change)
            result.counts.deleted += group.records[key].version == version
