"""What one override does to a golden tree, and whether the providers agree. Pure code."""

from typing import Any, Literal, NamedTuple

from matchwire.feedtypes import Table
from matchwire.golden.overrides import Override, StoredValues, from_stored, to_stored
from matchwire.golden.sources import TableRow, Tree
from matchwire.rules.casts import to_text
from matchwire_conciliate.survivorship import SOURCES


class OverridePolicy:
    """What a feed type knows of its fields. A user's feed type knows nothing."""

    def current(self, field: str, value: Any) -> Any:
        """A stored value as it is written today, if a merge has retired it."""
        return value

    def is_same(self, field: str, one: Any, other: Any) -> bool:
        """Whether two stored values mean the same."""
        return bool(one == other)

    def dependent_values(self, tree: Tree, row: TableRow, field: str, value: Any) -> TableRow:
        """The other fields of `row` that must change with this one."""
        return {}


class OverrideResult(NamedTuple):
    verdict: Literal["holds", "agreed", "disputed"]
    provided: StoredValues | None = None
    """The providers' values of its fields. None where they lack the item."""


def apply(
    override: Override, table: Table, key: tuple[str, ...], tree: Tree, policy: OverridePolicy
) -> OverrideResult:
    """Changes `tree` unless the providers agree. `key` is the table's own."""
    item = [policy.current(name, text) for name, text in zip(key, override.item, strict=True)]
    rows = tree[table.name]
    row = next((each for each in rows if [to_text(each[name]) for name in key] == item), None)
    if override.action == "hide":
        tree[table.name] = [each for each in rows if each is not row]
        return OverrideResult("holds" if row else "agreed")
    wanted = {name: policy.current(name, value) for name, value in override.field_values.items()}
    if row:
        provided = {name: to_stored(row[name]) for name in wanted}
        result = OverrideResult(_verdict(wanted, provided, override.provided, policy), provided)
    elif override.action == "add":
        rows.append(row := dict.fromkeys(table.columns) | {SOURCES: {}})
        result = OverrideResult("holds", dict.fromkeys(wanted))
    else:
        return OverrideResult("holds")  # The item may return.
    if result.verdict != "agreed":
        values = {name: from_stored(table.columns[name].type, v) for name, v in wanted.items()}
        for name, value in list(values.items()):
            values = policy.dependent_values(tree, row, name, value) | values
        row |= values
        row[SOURCES] = row[SOURCES] | dict.fromkeys(values, f"override:{override.created_by}")
    return result


def _verdict(
    wanted: StoredValues,
    provided: StoredValues,
    before: StoredValues | None,
    policy: OverridePolicy,
) -> Literal["holds", "agreed", "disputed"]:
    before = provided if before is None else before
    moved = {n for n in wanted if not policy.is_same(n, provided[n], policy.current(n, before[n]))}
    # A corrected spelling means the same as what it corrects, which is no agreement.
    agreed = {
        name
        for name, value in wanted.items()
        if provided[name] == value
        or (name in moved and policy.is_same(name, provided[name], value))
    }
    return "agreed" if agreed == wanted.keys() else "disputed" if moved - agreed else "holds"
