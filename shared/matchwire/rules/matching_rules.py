"""A rule set's `same_root`, `same_item` and `scope`, checked and compiled."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from matchwire.definitions import DefinitionError
from matchwire.feedtypes import Table
from matchwire.rules.checks import RowView, record_condition
from matchwire.rules.model import Layout, RuleSet, SameItem, SameRoot
from matchwire.rules.plan import blocks_within, unknown
from matchwire.rules.source import located


@dataclass(frozen=True)
class RootTest:
    fields: tuple[str, ...]
    holds: Callable[[RowView], bool]
    """Takes the two records under `new` and `stored`."""

    def accepts(self, new: RowView, stored: RowView) -> bool:
        agree = all(new.get(name) == stored.get(name) for name in self.fields)
        return agree and self.holds({"new": new, "stored": stored})


@dataclass(frozen=True)
class ItemTest:
    written: SameItem
    is_in_every_view: Callable[[RowView], bool]

    def agree(self, new: RowView, stored: RowView) -> bool:
        return all(new.get(name) == stored.get(name) for name in self.written.fields)

    def distance(self, new: RowView, stored: RowView) -> int | None:
        """None if they are different items."""
        if not self.agree(new, stored):
            return None
        total = 0
        for name, most in self.written.within.items():
            ours, theirs = new.get(name), stored.get(name)
            if ours is None or theirs is None or abs(ours - theirs) > most:
                return None
            total += abs(ours - theirs)
        return total


class MatchingRules:
    def __init__(self, rule_set: RuleSet, root: Table) -> None:
        """Raises DefinitionError."""
        with located("same_root"):
            self.roots = [_root_test(one, root) for one in rule_set.same_root]
        with located("same_item"):
            self.items = {n: _item_test(one, n, root) for n, one in rule_set.same_item.items()}
        self.scopes: dict[str, dict[str, list[str]]] = {}
        """By layout and collection."""
        for layout in rule_set.layouts:
            with located(f"layout {layout.name}: scope"):
                self.scopes[layout.name] = _scopes(layout, root)


def _check_fields(names: Iterable[str], table: Table) -> None:
    for name in names:
        if name not in table.definition.fields:
            raise unknown("field", name, list(table.definition.fields))


def _root_test(written: SameRoot, root: Table) -> RootTest:
    _check_fields(written.fields, root)
    return RootTest(tuple(written.fields), record_condition(written.when, root, ("new", "stored")))


def _item_test(written: SameItem, collection: str, root: Table) -> ItemTest:
    if (table := root.children.get(collection)) is None:
        raise unknown("collection", collection, list(root.children))
    _check_fields([*written.fields, *written.within], table)
    for name in written.within:
        if table.definition.fields[name].type not in ("integer", "decimal"):
            raise DefinitionError(f'within is for numbers, and "{name}" is none')
    if written.in_every_view is None:
        return ItemTest(written, lambda _: False)
    return ItemTest(written, record_condition(written.in_every_view, table))


def _scopes(layout: Layout, root: Table) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, lists in layout.collections.items():
        for block in lists:
            if any(inner.scope for inner in blocks_within(block) if inner is not block):
                raise DefinitionError("it goes with a collection of the root")
            _check_fields(block.scope, root.children[name])
            if block.scope:
                found.setdefault(name, []).extend(block.scope)
    return found
