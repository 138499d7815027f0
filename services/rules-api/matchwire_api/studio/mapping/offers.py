"""Suggestions as offers for the fields that have no rule yet, and how one is accepted."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from matchwire.definitions import parse
from matchwire.rules import RuleSet
from matchwire_api.studio.mapping import edits
from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.mapping.view import Pointer, Target, View, Written, fields_read
from matchwire_api.studio.mapping.wording import list_words, path_words, rule_words, short_words

_LONG_WORDS = 110
_DATE_PARTS = {"d": "31", "m": "12", "Y": "2031", "y": "31", "b": "Dec", "H": "19", "M": "45"}
_DATE_CODE = re.compile(f"%([{''.join(_DATE_PARTS)}])")


@dataclass(frozen=True)
class Suggested:
    """Whole rules for the example, and what the suggester says of each."""

    view: View
    remarks: list[Written]

    @classmethod
    def of(cls, view: View, rule_set: Written, remarks: list[Written]) -> "Suggested":
        rules = parse(RuleSet, rule_set).as_written()
        names = [layout["name"] for layout in rules["layouts"]]
        name = view.layout_name if view.layout_name in names else names[0]
        return cls(replace(view, rules=rules, layout_name=name), remarks)

    def about(self, target: Target) -> Written | None:
        each = (self.view.block(target.pointer) or {}).get("each", ["@"])
        found = (r for r in self.remarks if (r["target"], r["each"]) == (target.path, each))
        return next(found, None)


@dataclass(frozen=True)
class Offer:
    """A rule for a field or, where a list has several sources, all the rules for that list."""

    target: Target
    suggested: Suggested = field(repr=False)
    theirs: Target
    remarks: list[Written]
    rests_on: tuple[str, ...] = ()
    """Fields whose doubtful rules it would bring along, since it is made from them."""

    @property
    def is_sure(self) -> bool:
        return not self.rests_on and all(remark["sure"] for remark in self.remarks)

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
    def reason(self) -> str:
        if self.target.field:
            parts = [_without_paths(self.remarks[0])]
        else:
            doubts = dict.fromkeys(_without_paths(one) for one in self.remarks if not one["sure"])
            parts = [f"{len(self.remarks)} rules that belong together.", *list(doubts)[:2]]
        if self.rests_on:
            parts.append(f"Check: accepting it also accepts {', '.join(self.rests_on)}.")
        return " ".join(parts)

    @property
    def examples(self) -> list[str]:
        return list(self.remarks[0]["examples"]) if self.target.field else []


def _all_lists(offer: Offer) -> list[Written]:
    *above, (name, _) = offer.theirs.pointer
    return offer.suggested.view.lists(tuple(above), name)


def _without_paths(remark: Written) -> str:
    reason = re.sub(
        r"(?<=Check: ).+?(?= fits almost)", lambda found: path_words(found[0]), remark["reason"]
    )
    for path in sorted((one["source"] for one in [remark, *remark["runners_up"]]), key=len)[::-1]:
        if re.search(r"[\[$^.]", path):
            reason = reason.replace(path, path_words(path))
    return _DATE_CODE.sub(lambda found: _DATE_PARTS[found[1]], reason)


def offers(view: View, suggestions: list[Suggested], ignored: set[str]) -> list[Offer]:
    """In the standard's order. Of two for one field, that of the earlier suggestion wins."""
    found: dict[Target, Offer] = {}
    for suggested in suggestions:
        if view.block(()) is None or _reads_alike(view, (), suggested.view, ()):
            for offer in _within(view, (), suggested, ()):
                if offer.target.path not in ignored and not view.is_off(offer.target):
                    found.setdefault(offer.target, offer)
    whole = {target.pointer for target in found if not target.field}
    order = [
        table.field_path(name).removesuffix(".")
        for table in view.root.walk()
        for name in ("", *table.definition.fields)
    ]
    fitting = (o for o in found.values() if not (o.target.field and o.target.pointer in whole))
    judged = (replace(offer, rests_on=_doubts_behind(view, offer)) for offer in fitting)
    return sorted(judged, key=lambda offer: order.index(offer.target.path))


def _doubts_behind(view: View, offer: Offer) -> tuple[str, ...]:
    other, own = offer.suggested.view, offer.theirs
    inside = (one for one in other.paired() if one.path.startswith(f"{own.path}."))
    waiting = [own] if own.field else list(inside)
    seen, doubts = set(waiting), []
    while waiting:
        one = waiting.pop()
        for needed in fields_read(other.rule(one) or "@", one.pointer):
            here = Target(offer.target.pointer[: len(needed.pointer)], needed.field)
            if needed not in seen and view.rule(here) is None:
                seen.add(needed)
                waiting.append(needed)
                if (remark := offer.suggested.about(needed)) and not remark["sure"]:
                    doubts.append(other.label(needed))
    return tuple(doubts)


def _reads_alike(view: View, pointer: Pointer, other: View, theirs: Pointer) -> bool:
    lets, their_lets = (
        (v.block(p) or {}).get("let", {}) for v, p in ((view, pointer), (other, theirs))
    )
    if any(lets.get(name, rule) != rule for name, rule in their_lets.items()):
        return False
    return bool(anchors := view.anchors(pointer)) and set(anchors) == set(other.anchors(theirs))


def _within(view: View, pointer: Pointer, suggested: Suggested, theirs: Pointer) -> Iterator[Offer]:
    other = suggested.view
    for name in view.table(pointer).definition.fields:
        target, their_target = Target(pointer, name), Target(theirs, name)
        is_open = view.rule(target) is None and target.path not in view.shared.fields
        if is_open and other.rule(their_target) and (remark := suggested.about(their_target)):
            yield Offer(target, suggested, their_target, [remark])
    for name in view.table(pointer).children:
        own, offered = view.lists(pointer, name), other.lists(theirs, name)
        first = (*theirs, (name, 0))
        if len(offered) > 1 and not own:
            start = f"{Target(first).path}."
            if remarks := [one for one in suggested.remarks if one["target"].startswith(start)]:
                yield Offer(Target((*pointer, (name, 0))), suggested, Target(first), remarks)
        elif len(offered) == 1:
            for here in [(*pointer, (name, number)) for number in range(len(own) or 1)]:
                if not own or _reads_alike(view, here, other, first):
                    yield from _within(view, here, suggested, first)


def accept(view: View, offer: Offer) -> None:
    """In place. It brings along the lists around it, and the fields that it is made from."""
    _take(view, offer.target, offer.suggested.view, offer.theirs)


def _take(view: View, target: Target, other: View, theirs: Target) -> None:
    lookups = other.rules.get("lookups", {})
    depth = len(target.pointer) + bool(target.field)
    for level in range(depth):
        pointer, offered = target.pointer[:level], other.block(theirs.pointer[:level]) or {}
        own = {n: deepcopy(v) for n, v in offered.items() if n not in ("fields", "collections")}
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
