"""Finds the tables whose keys differ between two versions of the rules, which need a rebuild."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from matchwire.feedtypes import can_stream
from matchwire.rules.inputs import paths_used, rules_within
from matchwire.rules.mapper import Mapper
from matchwire.rules.model import Bundle
from matchwire.rules.records import ListRules
from matchwire.rules.rule_model import Rule, long_form
from matchwire.rules.step_model import Step


@dataclass(frozen=True)
class _KeyRules:
    """How one list's keys are made."""

    rules: list[Any]
    tables: dict[str, Mapping[str, Any]]
    """The lookups and corrections on the way, which may grow."""

    def is_kept_by(self, new: "_KeyRules") -> bool:
        return self.rules == new.rules and all(
            entries.items() <= new.tables[name].items() for name, entries in self.tables.items()
        )


_Nesting = tuple[ListRules, ...]
"""A list, and then those around it."""


def key_changes(old: Bundle, new: Bundle) -> list[str]:
    """The tables whose key rules differ, parents first. Raises DefinitionError as Mapper does."""
    before, after = Mapper(old), Mapper(new)
    if not can_stream(before.root):  # Nothing was ever stored.
        return []
    old_rules, new_rules = _key_rules_by_layout(before), _key_rules_by_layout(after)
    # Layouts that went and came may be the same ones under new names.
    pairs = [({name}, {name}) for name in before.layouts.keys() & after.layouts.keys()]
    pairs.append(({*before.layouts} - {*after.layouts}, {*after.layouts} - {*before.layouts}))
    return [
        table.name
        for table in after.root.walk()
        if any(
            _differ(
                [one for name in was for one in old_rules.get((name, table.name), [])],
                [one for name in now for one in new_rules.get((name, table.name), [])],
            )
            for was, now in pairs
        )
    ]


def _differ(old: list[_KeyRules], new: list[_KeyRules]) -> bool:
    """A list that is only added, or only taken away, changes no key."""
    went = any(not any(was.is_kept_by(now) for now in new) for was in old)
    return went and any(not any(was.is_kept_by(now) for was in old) for now in new)


def _key_rules_by_layout(mapper: Mapper) -> dict[tuple[str, str], list[_KeyRules]]:
    found: dict[tuple[str, str], list[_KeyRules]] = {}
    for name, compiled in mapper.layouts.items():
        for lists in _nestings((compiled.roots,)):
            found.setdefault((name, lists[0].origin.table.name), []).append(
                _key_rules(mapper, lists)
            )
    return found


def _nestings(lists: _Nesting) -> Iterator[_Nesting]:
    yield lists
    for inner in lists[0].lists:
        yield from _nestings((inner, *lists))


def _key_rules(mapper: Mapper, start: _Nesting) -> _KeyRules:
    rule_set, found, followed = mapper.bundle.rule_set, _KeyRules([], {}), set()

    def field(lists: _Nesting, name: str) -> None:
        table = lists[0].origin.table
        path, type_ = table.field_path(name), table.definition.fields[name].type
        found.tables[f"corrections of {path}"] = rule_set.corrections.get(path, {})
        found.rules.append((name, type_, type_ in ("date", "timestamp") and rule_set.zone))
        follow(lists, lists[0].fields[name])

    def follow(lists: _Nesting, rule: str | Rule) -> None:
        if id(rule) in followed and isinstance(rule, Rule):
            return
        followed.add(id(rule))
        found.rules.append(_essence(rule))
        for part in rules_within(rule):
            for step in (step for step in part.steps if isinstance(step, Step)):
                if step.lookup:
                    lookup = mapper.lookups[step.lookup]
                    found.tables[step.lookup] = lookup.values
                    found.rules.append(lookup.on_miss == "default" and lookup.default)
                found.rules.append(bool(step.date) and rule_set.zone)
            for rank in lists[0].block.order_by if part.numbered else ():
                follow(lists, rank)
        for path in paths_used(rule):
            owner = lists[1:] if path.start == "parent" else lists
            if owner and path.start in ("record", "parent"):
                field(owner, (path.names() or ())[0])
                continue
            while owner and owner[0].block.let.get(path.start, rule) is rule:
                owner = owner[1:]
            if owner:
                follow(owner, owner[0].block.let[path.start])

    for name in start[0].origin.table.definition.key:
        field(start, name)
    return found


def _essence(written: str | Rule) -> dict[str, Any]:
    """A rule without its notes, and the same in its short and long form."""
    rule = long_form(written)
    essence = rule.model_dump(exclude={"note"})
    essence["order_by"] = [_essence(rank) for rank in rule.order_by]
    if isinstance(parts := getattr(rule, rule.source), list):
        essence[rule.source] = [_essence(part) for part in parts]
    return essence
