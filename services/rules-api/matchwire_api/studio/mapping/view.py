"""A rule set seen from one of its layouts, beside the feed type and an example."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from matchwire.definitions import DefinitionError
from matchwire.feedtypes import FieldDefinition, Table
from matchwire.rules import GlobalRules
from matchwire.rules.inputs import fields_used, source_paths
from matchwire.rules.paths import CURRENT, DOCUMENT, OwnKey, Parent, Segment, Wildcard, parse_path
from matchwire.rules.rule_model import Rule
from matchwire.suggest.results import WrittenRule
from matchwire_api.studio.mapping.source import INSIDE, SourceField, SourceTree
from matchwire_api.studio.session import UserError

RuleData = dict[str, Any]
"""A rule set, or a part of one, as plain data."""
Pointer = tuple[tuple[str, int], ...]
"""From the root to a block: each collection, and which of its lists."""


class EditError(UserError):
    """The edit would leave the rules unusable, or does not apply to them."""


@dataclass(frozen=True)
class Target:
    """A field of the standard or, with no `field`, the record or list itself."""

    pointer: Pointer = ()
    field: str | None = None

    @property
    def id(self) -> str:
        return "".join(f"{name}/{number}/" for name, number in self.pointer) + (self.field or "")

    @classmethod
    def of(cls, target_id: str) -> "Target":
        *parts, name = target_id.split("/")
        return cls(tuple(zip(parts[::2], map(int, parts[1::2]), strict=True)), name or None)

    @property
    def path(self) -> str:
        """As rule sets name it: `events.minute`."""
        return ".".join(filter(None, (*(name for name, _ in self.pointer), self.field)))


def parsed(rule: WrittenRule) -> str | Rule:
    return rule if isinstance(rule, str) else Rule.model_validate(rule)


def long_form(rule: WrittenRule) -> RuleData:
    return {"from": rule} if isinstance(rule, str) else rule


def short_form(rule: RuleData) -> WrittenRule:
    return rule["from"] if rule.keys() == {"from"} else rule


def fields_read(rule: WrittenRule, pointer: Pointer) -> list[Target]:
    """The other standard fields that a rule is made from."""
    try:
        own, above = (sorted(fields_used(parsed(rule), kind)) for kind in ("record", "parent"))
    except DefinitionError:
        return []
    return [Target(pointer, name) for name in own] + [Target(pointer[:-1], n) for n in above]


@dataclass(frozen=True)
class View:
    rules: RuleData
    """As `RuleSet.as_written` gives them; empty before the first rule."""
    layout_name: str
    """It need not exist yet."""
    root: Table
    source: SourceTree | None = None
    shared: GlobalRules = field(default_factory=GlobalRules)

    def copy(self) -> "View":
        """One whose rules can be changed in place."""
        return replace(self, rules=deepcopy(self.rules))

    @property
    def layouts(self) -> list[RuleData]:
        return list(self.rules.get("layouts", ()))

    def table(self, pointer: Pointer) -> Table:
        table = self.root
        for name, _ in pointer:
            table = table.children[name]
        return table

    def definition(self, target: Target) -> FieldDefinition:
        return self.table(target.pointer).definition.fields[target.field or ""]

    def label(self, target: Target) -> str:
        names = [name for name, _ in target.pointer]
        if target.field:
            names += self.definition(target).output or [target.field]
        return INSIDE.join(names or (self.root.definition.output or [self.root.name])[-1:])

    def lists(self, pointer: Pointer, name: str) -> list[RuleData]:
        return list((self.block(pointer) or {}).get("collections", {}).get(name, ()))

    def block(self, pointer: Pointer) -> RuleData | None:
        if not pointer:
            return next((one for one in self.layouts if one["name"] == self.layout_name), None)
        name, number = pointer[-1]
        return next(iter(self.lists(pointer[:-1], name)[number:]), None)

    def pointers(self, pointer: Pointer = ()) -> Iterator[Pointer]:
        """Of the blocks that exist, parents first."""
        if self.block(pointer) is not None:
            yield pointer
            for name in self.table(pointer).children:
                for number in range(len(self.lists(pointer, name))):
                    yield from self.pointers((*pointer, (name, number)))

    def rule(self, target: Target) -> WrittenRule | None:
        rule: WrittenRule | None = (
            (self.block(target.pointer) or {}).get("fields", {}).get(target.field)
        )
        return rule

    def paired(self) -> Iterator[Target]:
        for pointer in self.pointers():
            targets = (Target(pointer, name) for name in self.table(pointer).definition.fields)
            yield from (target for target in targets if self.rule(target) is not None)

    def is_off(self, target: Target) -> bool:
        paths = self.rules.get("switched_off", ())
        return any(f"{target.path}.".startswith(f"{path}.") for path in paths)

    def is_key(self, target: Target) -> bool:
        return target.field in self.table(target.pointer).definition.key

    def is_needed(self, target: Target) -> bool:
        if (self.block(target.pointer) or {}).get("update_where"):
            return False  # It only updates records that are stored.
        definition = self.definition(target)
        return definition.mandatory or (self.is_key(target) and definition.default is None)

    def missing(self) -> list[Target]:
        """Keys with no rule here, and mandatory fields with none in any layout."""
        views = (replace(self, layout_name=layout["name"]) for layout in self.layouts)
        anywhere = {target.path for view in views for target in view.paired()}
        return [
            target
            for pointer in list(self.pointers()) or [()]
            for name in self.table(pointer).definition.fields
            if self.is_needed(target := Target(pointer, name))
            and self.rule(target) is None
            and not self.is_off(target)
            and target.path not in self.shared.fields
            and (self.is_key(target) or target.path not in anywhere)
        ]

    def anchors(self, pointer: Pointer) -> list[SourceField]:
        """The example's lists or groups whose items a block reads."""
        if not self.source or (block := self.block(pointer)) is None:
            return []
        outer = pointer[:-1] if pointer else None
        found = (node for each in block.get("each", ["@"]) for node in self.sources(each, outer))
        return list(dict.fromkeys(found))

    def sources(self, rule: WrittenRule, pointer: Pointer | None) -> list[SourceField]:
        """The example's fields that a rule in this block takes its value from."""
        if not self.source:
            return []
        lets = {
            name: (each, pointer[:depth])
            for depth in range(0 if pointer is None else len(pointer) + 1)
            if pointer is not None
            for name, each in (self.block(pointer[:depth]) or {}).get("let", {}).items()
        }
        here = [self.source.root] if pointer is None else self.anchors(pointer)
        return list(dict.fromkeys(self._follow(rule, here, pointer is not None, lets)))

    def _follow(
        self, rule: WrittenRule, here: list[SourceField], in_item: bool, lets: RuleData
    ) -> Iterator[SourceField]:
        assert self.source
        for text in source_paths(parsed(rule)):
            try:
                path = parse_path(text)
            except DefinitionError:
                continue
            if path.start in lets:
                (named, pointer), others = lets[path.start], lets.copy()
                del others[path.start]
                found = [
                    (n, True) for n in self._follow(named, self.anchors(pointer), True, others)
                ]
            elif path.start == DOCUMENT:
                found = [(self.source.root, False)]
            else:
                found = [(node, in_item) for node in here if path.start in (CURRENT, "item")]
            for segment in path.segments:
                found = [to for at in found for to in _moved(*at, segment, self.source.is_xml)]
            yield from (node for node, _ in found)


def _moved(
    node: SourceField, in_item: bool, segment: Segment | Parent | OwnKey, is_xml: bool
) -> list[tuple[SourceField, bool]]:
    """Where a segment leads. A list's field stands both for the list and for its items."""
    if isinstance(segment, OwnKey):
        return [(child, True) for child in node.children if child.is_own_name]
    if isinstance(segment, Parent):
        if node.is_keyed and in_item:
            return [(node, False)]
        return [(node.parent, True)] if node.parent else []
    inner = list(node.walk()) if segment.descends else node.children
    found = []
    for selector in segment.selectors:
        if isinstance(selector, str):
            named = [one for one in inner if one.name == selector] or [
                one for one in inner if _loosely(one.name or "") == _loosely(selector)
            ]
            found += [(one, False) for one in named]
        elif not in_item and (selector != Wildcard(dotted=True) if is_xml else node.is_list):
            found.append((node, True))
        elif nested := [one for one in inner if one.name is None and one.is_list]:
            found += [(one, True) for one in nested]
        else:
            found += [(one, is_xml) for one in inner if not one.is_own_name]
    return found


def _loosely(name: str) -> str:
    return name.removeprefix("@").casefold()
