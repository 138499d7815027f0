"""What rules need in order to work: a rule for each mandatory field, and their lookups."""

from collections.abc import Iterator
from typing import Any

from matchwire.definitions import DefinitionError
from matchwire.feedtypes import Table, root_table
from matchwire.rules import Bundle
from matchwire.rules.model import Block
from matchwire.rules.paths import lookups_called


def check_mandatory_fields(new: Bundle, old: Bundle | None) -> None:
    """Raises DefinitionError for one that `new` leaves without a rule, unless `old` did too."""
    lacking = _without_rule(new)
    # A first version may leave out a field that is mandatory only under a condition.
    excused = _without_rule(old) if old else {name for name in lacking if lacking[name]}
    if names := [name for name in lacking if name not in excused]:
        raise DefinitionError(
            f"no rule fills the mandatory field{'s' * (len(names) > 1)} {', '.join(names)}, "
            "so records would be held or lose it"
        )


def _without_rule(bundle: Bundle) -> dict[str, bool]:
    """The mandatory fields that no layout fills, each with whether it has an `unless`."""
    filled: dict[Table, set[str]] = {}

    def collect(block: Block, table: Table) -> None:
        filled.setdefault(table, set()).update(block.fields)
        for name, child in table.children.items():
            is_off = ".".join(child.path) in bundle.rule_set.switched_off
            for inner in () if is_off else block.collections.get(name, ()):
                collect(inner, child)

    root = root_table(bundle.feed_type)
    for layout in bundle.rule_set.layouts:
        collect(layout, root)
    return {
        table.field_path(name): field.unless is not None
        for table, names in filled.items()
        for name, field in table.definition.fields.items()
        if field.mandatory
        and field.default is None
        and name not in names
        and table.field_path(name) not in bundle.global_rules.fields
    }


def needs_global_lookup(rule_set: dict[str, Any], name: str) -> bool:
    own = rule_set.get("lookups", {}).get(name)
    return bool(own.get("extends_global")) if own is not None else uses_lookup(rule_set, name)


def uses_lookup(written: dict[str, Any], name: str) -> bool:
    """`written` is a rule set, or global rules."""
    return {"lookup": name} in _steps(written)


def _steps(written: object) -> Iterator[object]:
    if isinstance(written, str):
        yield from ({"lookup": name} for name in lookups_called(written))
    if isinstance(written, dict) and isinstance(steps := written.get("steps"), list):
        yield from steps
    if isinstance(written, dict | list):
        for part in written.values() if isinstance(written, dict) else written:
            yield from _steps(part)
