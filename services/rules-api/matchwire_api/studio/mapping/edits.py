"""Changes to the rules. Each is made in place, on a `View.copy()`."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from matchwire.rules.paths import lookups_called
from matchwire.suggest.results import WrittenRule
from matchwire_api.studio.mapping.view import (
    EditError,
    Pointer,
    RuleData,
    Target,
    View,
    fields_read,
    long_form,
)


def free_name(wanted: str, taken: Any) -> str:
    names = (wanted if number == 1 else f"{wanted[:45]}_{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def put_block(view: View, pointer: Pointer, settings: RuleData) -> None:
    """Adds a block, or starts an existing one afresh."""
    if pointer:
        name, number = pointer[-1]
        parent = view.block(pointer[:-1])
        assert parent is not None
        parent.setdefault("collections", {}).setdefault(name, [])[number : number + 1] = [settings]
    elif (layout := view.block(())) is not None:
        kept = ("name", "format", "read", "mode", "unchanged_if", "nulls", "ignore_case")
        own = {name: layout[name] for name in kept if name in layout}
        layout.clear()
        layout.update(settings | own)
    else:
        assert view.source
        sample = view.source.sample
        own = {"name": view.layout_name, "format": sample.format}
        own |= {"read": sample.read} if sample.read else {}
        view.rules.setdefault("layouts", []).append(own | settings | own)


def put_rule(
    view: View, target: Target, rule: WrittenRule, lookups: RuleData | None = None
) -> None:
    """`lookups` are new tables that the rule names. They never replace one that exists."""
    block = view.block(target.pointer)
    assert block is not None
    block.setdefault("fields", {})[target.field] = with_lookups(view, rule, lookups or {})
    if not target.pointer and view.is_key(target):
        _add_layout_condition(block, rule)


def _add_layout_condition(layout: RuleData, key_rule: WrittenRule) -> None:
    """A layout for the whole document would otherwise fit anything, an error reply too."""
    path = long_form(key_rule).get("from", "$")
    if layout.get("each", ["@"]) == ["@"] and "when" not in layout and path[0] not in "$@^~":
        layout["when"] = f"${path}" if path[0] == "[" else f"$.{path}"


def with_lookups(view: View, part: Any, lookups: RuleData) -> Any:
    names = {}
    for name in lookups_in(part):
        if name in lookups and name not in names:
            own = view.rules.setdefault("lookups", {})
            same = own.get(name) == lookups[name]
            names[name] = name if same else free_name(name, own.keys() | view.shared.lookups.keys())
            own[names[name]] = lookups[name]
    return _renamed(part, names)


def lookups_in(part: Any) -> Iterator[str]:
    if isinstance(part, str):
        yield from lookups_called(part)
    if isinstance(part, dict):
        for step in part["steps"] if isinstance(part.get("steps"), list) else ():
            if isinstance(step, dict) and "lookup" in step:
                yield step["lookup"]
        part = list(part.values())
    for inner in part if isinstance(part, list) else ():
        yield from lookups_in(inner)


def _renamed(part: Any, names: dict[str, str]) -> Any:
    if isinstance(part, list):
        return [_renamed(inner, names) for inner in part]
    if not isinstance(part, dict):
        return part
    if part.keys() == {"lookup"} and isinstance(part["lookup"], str):
        return {"lookup": names.get(part["lookup"], part["lookup"])}
    return {key: _renamed(inner, names) for key, inner in part.items()}


def dependents(view: View, target: Target) -> list[Target]:
    """The other rules that cannot stand without this one, or that lie within this list."""
    paired = list(view.paired())
    if not target.field:
        return [one for one in paired if one.pointer[: len(target.pointer)] == target.pointer]
    found = [target]
    for gone in found:
        found += [
            one
            for one in paired
            if one not in found and gone in fields_read(view.rule(one) or "@", one.pointer)
        ]
    return found[1:]


def delete(view: View, target: Target) -> None:
    if (block := view.block(target.pointer)) is None:
        return
    if target.field:
        for one in [target, *dependents(view, target)]:
            (view.block(one.pointer) or {})["fields"].pop(one.field, None)
    elif target.pointer:
        name, number = target.pointer[-1]
        collections = (view.block(target.pointer[:-1]) or {})["collections"]
        del collections[name][number]
        if not collections[name]:
            del collections[name]
    else:
        view.rules["layouts"].remove(block)


def switch(view: View, target: Target, *, on: bool) -> None:
    if not on and (not target.path or (target.field and view.is_needed(target))):
        raise EditError(f"“{view.label(target)}” is mandatory, so it cannot be switched off")
    others = [path for path in view.rules.get("switched_off", ()) if path != target.path]
    put_setting(view.rules, "switched_off", others if on else [*others, target.path])


def put_setting(settings: RuleData, name: str, value: object) -> None:
    """An empty one is left out."""
    if value:
        settings[name] = value
    else:
        settings.pop(name, None)
