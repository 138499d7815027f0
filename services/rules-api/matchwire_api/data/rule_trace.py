"""Follows a field's rule back to the paths that it reads in the provider's document."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from matchwire.rules import Mapper
from matchwire.rules.inputs import source_paths
from matchwire.rules.model import Block
from matchwire.rules.renames import parse_member_path
from matchwire.rules.rule_model import Rule
from matchwire.rules.tree import name_segment, within

_VARIABLE = re.compile(r"\$(record\.)?([a-z][a-z0-9_]*)(.*)", re.DOTALL)
_MAX_PATHS = 50

_Written = str | dict[str, Any]


class RuleTrace(BaseModel):
    layout: str
    record_path: str
    """Where the record stood in the document."""
    source_paths: list[str]
    """What the rule reads. Several where it joins values, or takes the first that is there."""
    rule: _Written | None
    """As it was written in that version. Null where the layout has no rule for the field."""
    is_global: bool
    uses: dict[str, _Written]
    """The rules of the `let`s and other fields that it is made from, by name: `$record.status`."""


def trace(mapper: Mapper, pointer: str, record_path: str, name: str) -> RuleTrace:
    """`pointer` is an origin's, as in `fixtures/lineups/1`."""
    layout, *steps = pointer.split("/")
    compiled = mapper.layouts[layout]
    block: Block = compiled.layout
    outer: dict[str, str | Rule] = {}
    for collection, number in zip(steps[::2], steps[1::2], strict=True):
        outer, block = outer | block.let, block.collections[collection][int(number)]
    rules = compiled.rules.get(pointer, {})
    own = block.let | {f"record.{field}": rule for field, rule in rules.items()}
    follower, rule = _Follower(record_path, own, outer), rules.get(name)
    paths = follower.paths(rule) if rule is not None else []
    renamed = (new for path in paths for new in _renamed(path, mapper.bundle.rule_set.renamed))
    is_shared = ".".join((*steps[::2], name)) in mapper.bundle.global_rules.fields
    return RuleTrace(
        layout=layout,
        record_path=record_path,
        source_paths=[*paths, *renamed],
        rule=None if rule is None else _written(rule),
        is_global=rule is not None and is_shared and name not in block.fields,
        uses=follower.uses,
    )


class _Follower:
    def __init__(self, at: str, own: dict[str, str | Rule], outer: dict[str, str | Rule]) -> None:
        self._at, self._own, self._outer = at, own, outer
        self._found: dict[str, list[str]] = {}
        self.uses: dict[str, _Written] = {}

    def paths(self, rule: str | Rule) -> list[str]:
        found = (path for written in source_paths(rule) for path in self._resolved(written))
        return list(dict.fromkeys(found))[:_MAX_PATHS]

    def _resolved(self, path: str) -> list[str]:
        if not (variable := _VARIABLE.fullmatch(path)):
            return [within(self._at, path)]
        name, rest = (variable[1] or "") + variable[2], variable[3]
        if name == "item":
            return [self._at + rest]
        if (rule := self._own.get(name, self._outer.get(name))) is None:
            return [path]
        self.uses[f"${name}"] = _written(rule)
        if name not in self._own:
            return [path]  # It starts from a parent, whose place in this document is not stored.
        if name not in self._found:
            self._found[name] = [path]  # A `let` can read an outer one of its own name.
            self._found[name] = self.paths(rule)
        # After a step, such as a lookup, the rest is no longer a place in the document.
        is_place = isinstance(rule, str) or not rule.steps
        return [start + rest if is_place else start for start in self._found[name]]


def _renamed(path: str, renamed: dict[str, list[str]]) -> Iterator[str]:
    """Where the value is read from in documents that have a member under its new name."""
    for old, news in renamed.items():
        *above, last = parse_member_path(old)
        holder = "".join(r"(?:\[[^]]*\]|\.\w+)" if n is None else _spelled(n) for n in above)
        if found := re.fullmatch(rf"(\${holder}){_spelled(str(last))}((?:[.\[].*)?)", path):
            for new in news:
                names = parse_member_path(new)[len(above) :]
                yield found[1] + "".join(name_segment(str(name)) for name in names) + found[2]


def _spelled(name: str) -> str:
    ways = (name_segment(name), f".{name}", f"['{name}']", f'["{name}"]')
    return f"(?:{'|'.join(map(re.escape, ways))})"


def _written(rule: str | Rule) -> _Written:
    return rule if isinstance(rule, str) else rule.as_written()
