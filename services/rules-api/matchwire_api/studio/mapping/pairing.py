"""Pairs a field or list of the example with one of the standard, at any two depths."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from zoneinfo import available_timezones

from matchwire.definitions import DefinitionError, parse
from matchwire.feedtypes import FeedType
from matchwire.rules import RuleSet
from matchwire.rules.inputs import source_paths
from matchwire.suggest import CannotSuggest, Evidence, suggest_rule
from matchwire.suggest.results import WrittenRule
from matchwire_api.studio.mapping import edits
from matchwire_api.studio.mapping.items import LAST, items_of
from matchwire_api.studio.mapping.previewing import result_of
from matchwire_api.studio.mapping.source import INSIDE, SourceField, as_text, shared_depth, way
from matchwire_api.studio.mapping.view import (
    EditError,
    Pointer,
    RuleData,
    Target,
    View,
    fields_read,
    parsed,
)
from matchwire_api.studio.mapping.wording import list_words, short_words

_NO_ZONE = "not a time with a zone"
"""The kind of the problem."""
_ZONELESS = re.compile(r".*\d:\d\d(:\d\d(\.\d+)?)?")


@dataclass(frozen=True)
class PairingQuestion:
    id: str
    text: str
    options: dict[str, str]
    answer: str


@dataclass
class Pairing:
    """What a pair would make. An unanswered question counts as answered with its first option."""

    view: View
    target: Target
    answers: dict[str, str]
    questions: list[PairingQuestion] = field(default_factory=list)
    by_name: list[Target] = field(default_factory=list)
    """What paired itself, for having the same name."""

    def ask(self, question_id: str, text: str, options: dict[str, str]) -> str:
        answer = self.answers.get(question_id, "")
        answer = answer if answer in options else next(iter(options))
        self.questions.append(PairingQuestion(question_id, text, options, answer))
        return answer


def pair(
    view: View, source: SourceField, target: Target, answers: dict[str, str] | None = None
) -> Pairing:
    """Leaves `view` as it is. Raises EditError."""
    pairing = Pairing(view.copy(), target, answers or {})
    if view.is_off(target):
        raise EditError(f"“{view.label(target)}” is switched off; tick its box first")
    (_pair_field if target.field else _pair_list)(pairing, source)
    return pairing


def _pair_list(pairing: Pairing, source: SourceField) -> None:
    view, pointer = pairing.view, pairing.target.pointer
    label = view.label(pairing.target)
    if not (source.is_list or source.children):
        raise EditError(
            f"“{source.label}” is a single value, and {label} is made of several; "
            f"pair it with one of the fields inside {label}"
        )
    if pointer:
        _supply_lists(pairing, pointer[:-1], source.lineage()[:-1] or [source], [])
    if (block := view.block(pointer)) is not None and source not in view.anchors(pointer):
        options = {"add": "Take items from both"} if pointer else {}
        lost = len(edits.dependents(view, pairing.target))
        options["replace"] = f"Take this instead, and delete the rules inside ({lost})"
        question = f"{label} comes from {list_words(block)} already."
        if pairing.ask("lists", question, options) == "add":
            name = pointer[-1][0]
            pointer = (*pointer[:-1], (name, len(view.lists(pointer[:-1], name))))
            pairing.target = Target(pointer)
        block = None
    if block is None:
        _put_list(view, pointer, source)
    _pair_equal_names(pairing, pointer, source)


def _put_list(view: View, pointer: Pointer, source: SourceField) -> None:
    assert view.source
    path, down = way(_anchor(view, pointer[:-1], source) if pointer else None, source)
    for step in down:
        path = step.step_from(path)
        # In XML, an element that stands alone today may have siblings tomorrow.
        if step.is_list or (view.source.is_xml and step is source and step.parent):
            path += "[*]"
    edits.put_block(view, pointer, {"each": [path or "@"]})


def _anchor(view: View, pointer: Pointer, near: SourceField) -> SourceField:
    if not (anchors := view.anchors(pointer)):
        raise EditError(
            f"this example does not show where {view.label(Target(pointer))} comes from; "
            "take one that has such items, or pair the list anew"
        )
    return max(anchors, key=lambda anchor: shared_depth(anchor, near))


def _supply_lists(
    pairing: Pairing, pointer: Pointer, around: list[SourceField], spare: list[SourceField]
) -> None:
    """Asks where each list on the way comes from, of those that have no source yet.

    `around` are the fields around the one being paired; `spare` is that one, if it is a list.
    """
    view = pairing.view
    for depth in range(len(pointer) + 1):
        if view.block(here := pointer[:depth]) is not None:
            continue
        candidates = around + spare
        if here:
            outer = _anchor(view, here[:-1], candidates[-1])
            candidates = candidates[shared_depth(outer, candidates[-1]) :] or [outer]
        lists = [node for node in candidates if node.is_list]
        # A record has fields of its own, which a mere wrapper around it lacks.
        records = [
            n for n in candidates if n.is_list or sum(c.holds_values for c in n.children) > 2
        ]
        if here or len(lists) > len(pointer):
            likely = lists[:1] or candidates[-1:]
        else:
            likely = [node for node in candidates if not node.is_list][:1]
        if not here and records and records[0] not in lists[-len(pointer) :][: len(pointer)]:
            likely = records[:1]
        options = {node.id: _list_option(node) for node in [*likely, *candidates]}
        answer = next(iter(options))
        if len(options) > 1:
            what = f"an item of {view.label(Target(here))}" if here else view.label(Target())
            answer = pairing.ask(f"list {depth}", f"What makes one “{what}”?", options)
        _put_list(view, here, next(node for node in candidates if node.id == answer))


def _list_option(node: SourceField) -> str:
    if not node.parent:
        return "Each row or item of the document" if node.is_list else "The whole document"
    return f"Each item of {node.label}" if node.is_list else f"The group {node.label}"


def _plain(names: list[str]) -> str:
    return re.sub(r"[\W_]+", "", "".join(names)).casefold()


def _pair_equal_names(pairing: Pairing, pointer: Pointer, source: SourceField) -> None:
    view, definition = pairing.view, pairing.view.table(pointer).definition
    reachable: dict[str, SourceField] = {}
    for node in sorted(source.walk(), key=lambda node: len(node.lineage())):
        down = way(source, node)[1]
        if down and not node.is_own_name and not any(step.is_list for step in down[:-1]):
            reachable.setdefault(_plain([step.label for step in down]), node)
    for name, own in definition.fields.items():
        target, twin = Target(pointer, name), reachable.get(_plain(own.output or [name]))
        is_free = view.rule(target) is None and not view.is_off(target)
        if twin and is_free and twin.holds_values and not twin.is_list:
            path = _path(source, twin, lambda _: "")
            is_plain = own.type in ("text", "integer") and not own.values
            edits.put_rule(view, target, *((path, {}) if is_plain else _steps(view, target, path)))
            pairing.by_name.append(target)
    for name, inner in definition.collections.items():
        below, twin = (*pointer, (name, 0)), reachable.get(_plain(inner.output or [name]))
        if twin and twin.is_list and twin.children and not view.lists(pointer, name):
            _put_list(view, below, twin)
            pairing.by_name.append(Target(below))
            _pair_equal_names(pairing, below, twin)


def _path(anchor: SourceField, source: SourceField, item: Callable[[SourceField], str]) -> str:
    path, down = way(anchor, source)
    for step in down:
        path = step.step_from(path) + (item(step) if step.is_list else "")
    return path or "@"


def _pair_field(pairing: Pairing, source: SourceField) -> None:
    view, target = pairing.view, pairing.target
    label, definition = view.label(target), view.definition(target)
    inside = [node for node in source.walk() if node.holds_values and not node.is_own_name]
    can_count = source.is_list and definition.type in ("integer", "decimal")
    if not source.holds_values:
        options = {node.id: _field_option(source, node) for node in inside[:200]}
        options |= {"count": "How many items there are"} if can_count else {}
        question = f"{source.label} holds several fields. Which one is {label}?"
        if (answer := pairing.ask("field", question, options)) != "count":
            source, can_count = next(node for node in inside if node.id == answer), False
    around = source.lineage()[:-1] or [source]
    _supply_lists(pairing, target.pointer, around, [source] * source.is_list)
    chosen = []

    def item(listed: SourceField) -> str:
        if listed is source and not source.holds_values:
            return "[*]"
        options = {
            one.selector: f"{one.words} → {one.example[:60]}" if one.example else one.words
            for one in items_of(listed, source, target.field or "")
        }
        options |= {"count": "How many items there are"} if can_count and listed is source else {}
        chosen.append(pairing.ask(listed.id, f"Which item of {listed.label} is meant?", options))
        return "[*]" if chosen[-1] in (LAST, "count") else chosen[-1]

    path = _path(_anchor(view, target.pointer, source), source, item)
    lookups: RuleData = {}
    rule: WrittenRule
    if "count" in chosen or not source.holds_values:
        rule = {"count": path}
    elif LAST in chosen:
        rule = {"last": path}
    else:
        if definition.type in ("timestamp", "date") and _has_zoneless_times(source):
            _ask_for_zone(pairing)
        rule, lookups = _steps(view, target, path)
    if (old := view.rule(target)) is not None and old != rule:
        rule = _combined(pairing, old, path, edits.with_lookups(view, rule, lookups))
        lookups = {}
    edits.put_rule(view, target, rule, lookups)
    # The time of day may come from another field than the one that was paired.
    if definition.type == "timestamp" and not view.rules.get("zone") and _lacks_zone(view, target):
        _ask_for_zone(pairing)


def _field_option(group: SourceField, node: SourceField) -> str:
    names = INSIDE.join(step.label for step in way(group, node)[1])
    return f"{names}: {as_text(node.distinct[0])[:40]}" if node.distinct else names


def _has_zoneless_times(source: SourceField) -> bool:
    return any(
        _ZONELESS.fullmatch(text) and not re.search(r"[T ].*[-+]\d\d:\d\d$", text)
        for text in map(as_text, source.distinct[:20])
    )


def _lacks_zone(view: View, target: Target) -> bool:
    problems = result_of(view).problems
    return any((one.field, one.kind) == (target.path, _NO_ZONE) for one in problems)


def _ask_for_zone(pairing: Pairing) -> None:
    if not (rules := pairing.view.rules).get("zone"):
        zones = {zone: zone for zone in ["UTC", *sorted(available_timezones())]}
        rules["zone"] = pairing.ask("zone", "These times name no zone. Which is meant?", zones)


def _combined(pairing: Pairing, old: WrittenRule, path: str, new: WrittenRule) -> WrittenRule:
    view, target = pairing.view, pairing.target
    had, has = (set(source_paths(parsed(rule))) for rule in (old, new))
    if had and had < has:
        return new
    if path in had:
        question = f"{view.label(target)} reads this field already."
        options = {"keep": "Keep the rule as it is", "replace": "Make the rule anew from it"}
        return old if pairing.ask("again", question, options) == "keep" else new
    options = {"replace": "Take this instead", "first": "Take this when the other is empty"}
    definition = view.definition(target)
    if definition.type == "text" and view.is_key(target):
        options["key"] = "Build an id from both"
    elif definition.type in ("text", "timestamp") and not definition.values:
        options["join"] = "Join the two, with a space between"
    elif definition.type in ("integer", "decimal"):
        options["sum"] = "Add the two up"
    question = f"{view.label(target)} comes from {short_words(old)} already."
    if (kind := pairing.ask("both", question, options)) == "replace":
        return new
    if isinstance(old, dict) and kind in old and not old.keys() & {"steps", "when"}:
        return old | {kind: [*old[kind], new]}
    if kind == "join" and definition.type == "timestamp" and isinstance(old, dict):
        # A date and a time are read once they stand together.
        return {"join": [old.get("from", old), path]}
    return {kind: [old, new]}


def lists_above(view: View, pointer: Pointer) -> list[str] | None:
    """The path of each list down to this block; None where one is more than a path."""
    blocks = (view.block(pointer[:depth]) or {} for depth in range(len(pointer) + 1))
    paths = [block.get("each", ["@"])[0] for block in blocks]
    return paths if all(isinstance(path, str) for path in paths) else None


def _steps(view: View, target: Target, path: str) -> tuple[WrittenRule, RuleData]:
    """The rule with the steps that its values need, and its new lookups."""
    assert view.source
    assert isinstance(view.root.definition, FeedType)
    if within := lists_above(view, target.pointer):
        with suppress(CannotSuggest, DefinitionError):
            evidence = Evidence(previous=parse(RuleSet, view.rules))
            data, feed_type = [view.source.sample.data], view.root.definition
            found = suggest_rule(data, feed_type, target.path, path, within, evidence)
            if not any(view.rule(one) is None for one in fields_read(found.rule, target.pointer)):
                return found.rule, found.lookups
    return path, {}
