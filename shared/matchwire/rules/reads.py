"""Works out from the rules alone where in a document they may read: never less than they do."""

from collections.abc import Iterator, Mapping, Set
from enum import Enum
from typing import NamedTuple

from matchwire.rules.inputs import parsed, settings_of
from matchwire.rules.model import Layout
from matchwire.rules.paths import CURRENT, Expression, Filter, Operation, Parent, Path, Segment
from matchwire.rules.records import ListRules
from matchwire.rules.rule_model import Rule, long_form

_MAX_LOCATIONS = 200


class Unnamed(Enum):
    ITEM = "any item or member"
    DESCENDANT = "any number of steps down"
    COMPUTED = "a value that a rule has made, which is not in the document"


class Location(NamedTuple):
    start: str
    """`$`, or a variable that is defined outside the rules being traced."""
    steps: tuple[str | Unnamed, ...] = ()
    levels_up: int = 0
    """The steps begin after this many `^` from the start."""

    def then(self, step: str | Unnamed) -> "Location":
        return self._replace(steps=(*self.steps, step))


class Binding(NamedTuple):
    """Where a variable may stand, and what was read to work that out."""

    locations: Set[Location]
    reads: Set[Location] = frozenset()


Bindings = Mapping[str, Binding]


class ListReads(NamedTuple):
    rules: ListRules
    selection: Set[Location]
    """What decides which records there are, and what is done with them."""
    settings: Set[Location]
    """Of those, what orders the records, or gives their action or time."""
    fields: dict[str, Set[Location]]
    lets: Set[Location]


def trace_list(
    rules: ListRules, outer: Bindings, item: Binding | None = None
) -> Iterator[ListReads]:
    """The reads of a list and of all below it. Given `item`, the list's `each` is not followed."""
    block, selection, lets = rules.block, set[Location](), set[Location]()
    if item is None:
        item = Binding({at for each in block.each for at in _locations(each, outer, selection)})
        if block.container is not None:
            _locations(block.container, outer, selection)
    scope = {**outer, CURRENT: Binding(item.locations), "item": Binding(item.locations)}
    scope["previous"] = item
    for name, rule in block.let.items():
        scope[name] = Binding(_locations(rule, scope, reads := set[Location]()), reads)
        lets |= reads
    # While a list is being filtered and sorted, $previous is still that of the list around it.
    choosing = scope | {"previous": outer.get("previous", Binding({Location("previous")}))}
    selection |= _reads(Rule(value=None, when=block.where), choosing)
    settings = {at for rule in block.order_by for at in _reads(rule, choosing)}
    for setting in (block.action, block.updated_at if isinstance(block, Layout) else None):
        settings |= _reads(setting, scope) if setting else set()
    fields: dict[str, Set[Location]] = {}
    for name, rule in rules.fields.items():
        fields[name] = _reads(rule, scope)
        scope[f"record.{name}"] = Binding(set(), fields[name])
    yield ListReads(rules, selection | settings, settings, fields, lets)
    scope |= {f"parent.{name}": Binding(set(), reads) for name, reads in fields.items()}
    for inner in rules.lists:
        yield from trace_list(inner, scope)


def _reads(rule: str | Rule, scope: Bindings) -> set[Location]:
    _note(_locations(rule, scope, reads := set[Location]()), reads)
    return reads


def _note(locations: Set[Location], reads: set[Location]) -> None:
    reads.update(at for at in locations if Unnamed.COMPUTED not in at.steps)


def _locations(written: str | Rule, scope: Bindings, reads: set[Location]) -> Set[Location]:
    """Where a rule's value may stand. Adds what it reads on the way to `reads`."""
    rule, found = long_form(written), set[Location]()
    for name, holds, part in settings_of(rule):
        inner = {**scope, CURRENT: Binding(found)} if name == "order_by" else scope
        if isinstance(part, Rule):
            locations = _locations(part, inner, reads)
        else:
            locations = follow(parsed(holds, part), inner, reads)
        if name == rule.source and rule.keeps_places:
            found |= locations
        else:
            _note(locations, reads)
            found |= locations if name == rule.source else set()
    if not rule.keeps_places:
        return {at.then(Unnamed.COMPUTED) for at in scope[CURRENT].locations}
    return found


def follow(path: Expression, scope: Bindings, reads: set[Location]) -> Set[Location]:
    """Where a path may lead. Adds what it, or a condition, reads on the way to `reads`."""
    if not isinstance(path, Path):
        for operand in path.operands if isinstance(path, Operation) else ():
            _note(follow(operand, scope, reads), reads)
        return set()
    name = path.start
    if name in ("record", "parent"):
        name += f".{(path.names() or ())[0]}"
    found, earlier = scope.get(name) or Binding({Location(path.start)})
    reads |= earlier
    for segment in path.segments:
        if not isinstance(segment, Segment):
            _note({at for at in found if at.steps}, reads)
            up = isinstance(segment, Parent)
            found = {
                to for at in found for to in (_parents(at) if up else [at.then(Unnamed.COMPUTED)])
            }
            continue
        holders = {at.then(Unnamed.DESCENDANT) for at in found} if segment.descends else found
        found = set()
        for selector in segment.selectors:
            step = selector if isinstance(selector, str) else Unnamed.ITEM
            found |= (chosen := {at.then(step) for at in holders})
            if isinstance(selector, Filter):
                _note(follow(selector.condition, {**scope, CURRENT: Binding(chosen)}, reads), reads)
        if len(found) > _MAX_LOCATIONS:
            found = {at._replace(steps=(Unnamed.DESCENDANT,)) for at in found}
    # Whether anything is there can matter even if its value is never used.
    _note({at for at in found if at.steps}, reads)
    return found


def _parents(at: Location) -> Iterator[Location]:
    """`^` passes over lists, and only a name shows that its holder is not one."""
    if at.steps[-1:] == (Unnamed.DESCENDANT,):
        yield at
    for end in reversed(range(len(at.steps))):
        yield at._replace(steps=at.steps[:end])
        if isinstance(at.steps[end], str) and Unnamed.COMPUTED not in at.steps:
            return
    yield Location(at.start, levels_up=at.levels_up + 1)
