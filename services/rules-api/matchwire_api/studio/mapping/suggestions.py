"""The suggestions for fields that have no rule yet, and how one is accepted."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from matchwire.definitions import parse
from matchwire.rules import RuleSet
from matchwire_api.studio.mapping import edits
from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.mapping.view import Pointer, RuleData, Target, View, fields_read
from matchwire_api.studio.mapping.wording import list_words, path_words, rule_words, short_words

_LONG_WORDS, _JUDGED_RULES = 110, 20
_DATE_PARTS = {"d": "31", "m": "12", "Y": "2031", "y": "31", "b": "Dec", "H": "19", "M": "45"}
_DATE_CODE = re.compile(f"%([{''.join(_DATE_PARTS)}])")


@dataclass(frozen=True)
class SuggestionSet:
    """Whole rules for the example, and what the suggester says of each."""

    view: View
    explanations: list[RuleData]
    ignored: frozenset[str] = frozenset()
    """The fields whose suggestion someone has ignored before."""

    @classmethod
    def of(cls, view: View, rule_set: RuleData, explanations: list[RuleData]) -> "SuggestionSet":
        rules = parse(RuleSet, rule_set).as_written()
        names = [layout["name"] for layout in rules["layouts"]]
        name = view.layout_name if view.layout_name in names else names[0]
        return cls(replace(view, rules=rules, layout_name=name), explanations)

    def about(self, target: Target) -> RuleData | None:
        each = (self.view.block(target.pointer) or {}).get("each", ["@"])
        found = (r for r in self.explanations if (r["target"], r["each"]) == (target.path, each))
        return next(found, None)


@dataclass(frozen=True)
class PendingSuggestion:
    """A rule for a field or, where a list has several sources, all the rules for that list."""

    target: Target
    suggested: SuggestionSet = field(repr=False)
    theirs: Target
    explanations: list[RuleData]
    doubtful_inputs: tuple[str, ...] = ()
    """Fields whose doubtful rules it would bring along, since it is made from them."""

    @property
    def is_sure(self) -> bool:
        return not self.doubtful_inputs and all(
            explanation["sure"] for explanation in self.explanations
        )

    @property
    def judged(self) -> list[RuleData]:
        """The rules for which an Accept or Ignore is recorded."""
        return self.explanations[:_JUDGED_RULES]

    @property
    def was_ignored(self) -> bool:
        return all(one["target"] in self.suggested.ignored for one in self.judged)

    @property
    def rule(self) -> Any:
        return self.suggested.view.rule(self.theirs)

    @property
    def words(self) -> str:
        if self.target.field:
            return self._field_words()
        lists = list(dict.fromkeys(map(list_words, _all_lists(self))))
        return "; ".join(lists[:4]) + (f"; and {len(lists) - 4} more" if lists[4:] else "")

    def _field_words(self) -> str:
        view, pointer, words = self.suggested.view, self.theirs.pointer, rule_words(self.rule)
        sources, standard = view.sources(self.rule, pointer), fields_read(self.rule, pointer)
        if len(words) > _LONG_WORDS and standard:
            names = [*(node.label for node in sources), *map(view.label, standard)]
            return f"{', '.join(dict.fromkeys(names))}, worked out"
        if len(sources) == 1 and words == sources[0].label:
            # A bare "id" would be taken for the record's own.
            owner = sources[0].parent
            if owner and owner.parent and owner not in view.anchors(pointer):
                return f"{owner.label}{INSIDE}{words}"
        return words

    @property
    def short_words(self) -> str:
        return short_words(self.rule) if self.target.field else f"{len(_all_lists(self))} sources"

    @property
    def evidence(self) -> str:
        if not self.target.field:
            return f"{len(self.explanations)} rules that belong together."
        return _in_plain_words(self.explanations[0]["evidence"], self.explanations[0])

    @property
    def doubts(self) -> list[str]:
        stated = (_in_plain_words(one["doubt"], one) for one in self.explanations if one["doubt"])
        doubts = list(dict.fromkeys(stated))[:2]
        if self.doubtful_inputs:
            doubts.append(f"accepting it also accepts {', '.join(self.doubtful_inputs)}")
        return doubts

    @property
    def reason(self) -> str:
        return " ".join([self.evidence, *(f"Check: {doubt}." for doubt in self.doubts)])

    @property
    def examples(self) -> list[str]:
        return list(self.explanations[0]["examples"]) if self.target.field else []


def _all_lists(suggestion: PendingSuggestion) -> list[RuleData]:
    *above, (name, _) = suggestion.theirs.pointer
    return suggestion.suggested.view.lists(tuple(above), name)


def _in_plain_words(text: str, explanation: RuleData) -> str:
    """Spells out the paths and date codes that the suggester's text mentions."""
    sources = (one["source"] for one in [explanation, *explanation["runners_up"]])
    for path in sorted(sources, key=len, reverse=True):
        if re.search(r"[\[$^.]", path):
            text = text.replace(path, path_words(path))
    return _DATE_CODE.sub(lambda found: _DATE_PARTS[found[1]], text)


def pending(
    view: View, suggestions: list[SuggestionSet], ignored: set[str]
) -> list[PendingSuggestion]:
    """In the standard's order. Of two for one field, that of the earlier suggestion wins."""
    found: dict[Target, PendingSuggestion] = {}
    for suggested in suggestions:
        if view.block(()) is None or _reads_alike(view, (), suggested.view, ()):
            for suggestion in _within(view, (), suggested, ()):
                is_ignored = suggestion.target.path in ignored or suggestion.was_ignored
                if not is_ignored and not view.is_off(suggestion.target):
                    found.setdefault(suggestion.target, suggestion)
    whole = {target.pointer for target in found if not target.field}
    order = [
        table.field_path(name).removesuffix(".")
        for table in view.root.walk()
        for name in ("", *table.definition.fields)
    ]
    fitting = (o for o in found.values() if not (o.target.field and o.target.pointer in whole))
    judged = (
        replace(suggestion, doubtful_inputs=_doubts_behind(view, suggestion))
        for suggestion in fitting
    )
    return sorted(judged, key=lambda suggestion: order.index(suggestion.target.path))


def _doubts_behind(view: View, suggestion: PendingSuggestion) -> tuple[str, ...]:
    other, own = suggestion.suggested.view, suggestion.theirs
    inside = (one for one in other.paired() if one.path.startswith(f"{own.path}."))
    waiting = [own] if own.field else list(inside)
    seen, doubts = set(waiting), []
    while waiting:
        one = waiting.pop()
        for needed in fields_read(other.rule(one) or "@", one.pointer):
            here = Target(suggestion.target.pointer[: len(needed.pointer)], needed.field)
            if needed not in seen and view.rule(here) is None:
                seen.add(needed)
                waiting.append(needed)
                if (explanation := suggestion.suggested.about(needed)) and not explanation["sure"]:
                    doubts.append(other.label(needed))
    return tuple(doubts)


def _reads_alike(view: View, pointer: Pointer, other: View, theirs: Pointer) -> bool:
    lets, their_lets = (
        (v.block(p) or {}).get("let", {}) for v, p in ((view, pointer), (other, theirs))
    )
    if any(lets.get(name, rule) != rule for name, rule in their_lets.items()):
        return False
    return bool(anchors := view.anchors(pointer)) and set(anchors) == set(other.anchors(theirs))


def _within(
    view: View, pointer: Pointer, suggested: SuggestionSet, theirs: Pointer
) -> Iterator[PendingSuggestion]:
    other = suggested.view
    for name in view.table(pointer).definition.fields:
        target, their_target = Target(pointer, name), Target(theirs, name)
        is_open = view.rule(target) is None and target.path not in view.shared.fields
        if is_open and other.rule(their_target) and (explanation := suggested.about(their_target)):
            yield PendingSuggestion(target, suggested, their_target, [explanation])
    for name in view.table(pointer).children:
        own, proposed = view.lists(pointer, name), other.lists(theirs, name)
        first = (*theirs, (name, 0))
        if len(proposed) > 1 and not own:
            start = f"{Target(first).path}."
            if explanations := [
                one for one in suggested.explanations if one["target"].startswith(start)
            ]:
                yield PendingSuggestion(
                    Target((*pointer, (name, 0))), suggested, Target(first), explanations
                )
        elif len(proposed) == 1:
            for here in [(*pointer, (name, number)) for number in range(len(own) or 1)]:
                if not own or _reads_alike(view, here, other, first):
                    yield from _within(view, here, suggested, first)


def accept(view: View, suggestion: PendingSuggestion) -> None:
    """In place. It brings along the lists around it, and the fields that it is made from."""
    _take(view, suggestion.target, suggestion.suggested.view, suggestion.theirs)


def new_zone(view: View, accepted: list[PendingSuggestion]) -> str | None:
    """The time zone that accepting these would give to rules that have none."""
    if view.rules.get("zone") or not any("zone" in one.suggested.view.rules for one in accepted):
        return None
    view = view.copy()
    for suggestion in accepted:
        accept(view, suggestion)
    return view.rules.get("zone")


def _take(view: View, target: Target, other: View, theirs: Target) -> None:
    lookups = other.rules.get("lookups", {})
    depth = len(target.pointer) + bool(target.field)
    for level in range(depth):
        pointer, proposed = target.pointer[:level], other.block(theirs.pointer[:level]) or {}
        own = {n: deepcopy(v) for n, v in proposed.items() if n not in ("fields", "collections")}
        if (block := view.block(pointer)) is None:
            edits.put_block(view, pointer, edits.with_lookups(view, own, lookups))
        elif lets := {n: r for n, r in own.get("let", {}).items() if n not in block.get("let", {})}:
            block.setdefault("let", {}).update(edits.with_lookups(view, lets, lookups))
    if target.field:
        if view.rule(target) is not None or (rule := other.rule(theirs)) is None:
            return
        edits.put_rule(view, target, rule, lookups)
        taken = [theirs]
    else:
        above, name = target.pointer[:-1], target.pointer[-1][0]
        for number, block in enumerate(other.lists(theirs.pointer[:-1], name)):
            edits.put_block(
                view, (*above, (name, number)), edits.with_lookups(view, block, lookups)
            )
        taken = [one for one in other.paired() if one.path.startswith(f"{theirs.path}.")]
    for one in taken:
        if other.definition(one).type in ("timestamp", "date") and "zone" in other.rules:
            view.rules.setdefault("zone", other.rules["zone"])
        for needed in fields_read(other.rule(one) or "@", one.pointer):
            if (level := len(needed.pointer)) < depth:
                _take(view, Target(target.pointer[:level], needed.field), other, needed)
