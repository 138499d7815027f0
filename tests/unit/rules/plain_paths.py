"""Paths and conditions, interpreted. It shares only their parser with the engine."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from lxml import etree

from matchwire.formats import NIL_ATTRIBUTE
from matchwire.rules import paths
from matchwire.rules.casts import plain_number
from matchwire.rules.patterns import standard_pattern
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.tree import MISSING


@dataclass(eq=False)
class Place:
    value: Any
    key: Any = None
    above: "Place | None" = None


class Namesakes(list):
    """The child elements that have one name."""


def is_element(value):
    return isinstance(value, etree._Element)


def is_nil(value):
    return value is None or (is_element(value) and NIL_ATTRIBUTE in value.attrib)


def top(tree):
    return Place({tree.tag: Namesakes([tree])} if is_element(tree) else tree)


def value_of(place):
    value = place.value
    if is_nil(value):
        return None
    if not is_element(value):
        return value
    if value.text and value.text.strip():
        return value.text.strip()
    return value if len(value) else None


def one_value(places):
    values = [value_of(place) for place in places]
    if any(value != values[0] or type(value) is not type(values[0]) for value in values):
        raise InvalidValueError("several values", "several values")
    return values[0] if values else MISSING


def named(place, name):
    value = place.value
    if isinstance(value, Namesakes):
        return [found for element in children(place) for found in named(element, name)]
    if isinstance(value, dict):
        return [Place(value[name], name, place)] if name in value else []
    if not is_element(value):
        return []
    if namesakes := Namesakes(child for child in value if child.tag == name):
        return [Place(namesakes, name, place)]
    return [Place(text, name, place) for own, text in value.items() if name in (own, "@" + own)]


def children(place):
    value = place.value
    if isinstance(value, list | dict):
        keys = value if isinstance(value, dict) else range(len(value))
        return [Place(value[key], key, place) for key in keys]
    if not is_element(value):
        return []
    attributes = [Place(text, name, place) for name, text in value.items()]
    groups = {tag: iter(children(*named(place, tag))) for tag in {child.tag for child in value}}
    return attributes + [next(groups[child.tag]) for child in value]


def with_descendants(place):
    below = [found for child in children(place) for found in with_descendants(child)]
    return below if isinstance(place.value, Namesakes) else [place, *below]


def spread(places):
    return [p for at in places for p in (children(at) if type(at.value) is Namesakes else [at])]


def is_number(value):
    return isinstance(value, int | Decimal) and not isinstance(value, bool)


def same(left, right):
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return set(left) == set(right) and all(same(left[name], right[name]) for name in left)
    if isinstance(left, bool) or isinstance(right, bool):
        return left is right
    return left == right


def numeric(value):
    number = plain_number(value) if isinstance(value, str) else None
    return value if number is None else number


class Paths:
    """`names` maps what a path can start from to a function from the path to its places."""

    def __init__(self, all_is_text, trims=False, look_up=None):
        self.all_is_text, self.trims, self.look_up = all_is_text, trims, look_up

    def trimmed(self, value):
        return value.strip() if self.trims and type(value) is str else value

    def find(self, path, names):
        if path.start in ("record", "parent"):
            return names[path.start](*path.names())
        places = names[path.start]()
        for segment in path.segments:
            places = [found for place in places for found in self.follow(segment, place, names)]
        return spread(places)

    def follow(self, segment, place, names):
        if isinstance(segment, paths.OwnKey):
            key = place.value.tag if is_element(place.value) else place.key
            return [] if key is None else [Place(key, None, place)]
        if isinstance(segment, paths.Parent):
            above = place.above
            if above and above.above and isinstance(above.value, list):
                return self.follow(segment, above, names)
            return [above] if above else []
        return [
            found
            for start in (with_descendants(place) if segment.descends else [place])
            for selector in segment.selectors
            for found in self.select(selector, start, names)
        ]

    def select(self, selector, place, names):
        match selector:
            case str():
                return named(place, selector)
            case paths.Wildcard(dotted):
                return [c for at in (spread([place]) if dotted else [place]) for c in children(at)]
            case paths.Filter(condition):
                return [c for c in children(place) if self.holds(condition, names | {"@": just(c)})]
        listed = children(place) if isinstance(place.value, list) else []
        if isinstance(selector, int):
            return [item for item in listed if selector in (item.key, item.key - len(listed))]
        return [] if selector.step == 0 else listed[selector.start : selector.stop : selector.step]

    def holds(self, condition, names):
        if isinstance(condition, paths.Path):
            return self.find(condition, names) != []
        name, operands = condition.name, condition.operands
        if name in ("!", "&&", "||"):
            truths = (self.holds(operand, names) for operand in operands)
            return all(truths) if name == "&&" else any(truths) == (name == "||")
        left, right = (self.operand(operand, names) for operand in operands)
        if name in ("match", "search"):
            if not isinstance(left, str) or not isinstance(right, str):
                return False
            pattern = None if re.search("[\ud800-\udfff]", left) else standard_pattern(right)
            return bool(pattern and getattr(pattern, name.replace("match", "fullmatch"))(left))
        equal = self.equal(left, right)
        below, above = self.less(left, right), self.less(right, left)
        return {
            "==": equal,
            "!=": not equal,
            "<": below,
            ">": above,
            "<=": below or equal,
            ">=": above or equal,
        }[name]

    def equal(self, left, right):
        for text, other in ((left, right), (right, left)):
            if self.all_is_text and isinstance(text, str):
                if isinstance(other, bool):
                    return text.lower() == ("true" if other else "false")
                if is_number(other):
                    return numeric(text) == other
        return same(left, right)

    def less(self, left, right):
        if self.all_is_text and is_number(numeric(left)) and is_number(numeric(right)):
            return numeric(left) < numeric(right)
        both_text = isinstance(left, str) and isinstance(right, str)
        return (both_text or (is_number(left) and is_number(right))) and left < right

    def operand(self, operand, names):
        if isinstance(operand, paths.Constant):
            return operand.value
        if isinstance(operand, paths.Path):
            return self.trimmed(one_value(self.find(operand, names)))
        if operand.name == "lookup":
            return self.look_up(*(self.operand(one, names) for one in operand.operands))
        if operand.name == "length":
            value = self.operand(*operand.operands, names)
            sized = isinstance(value, str | list | dict) or is_element(value)
            return len(value) if sized else MISSING
        places = self.find(*operand.operands, names)
        if operand.name == "count":
            return len(places)
        return value_of(places[0]) if len(places) == 1 else MISSING


def just(*places):
    return lambda: list(places)
