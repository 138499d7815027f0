"""One rule, interpreted. It shares the steps and casts with the engine."""

from collections import Counter
from decimal import localcontext

from matchwire.rules.casts import EXACT, exact, plain_number, to_decimal, to_text
from matchwire.rules.paths import parse_condition, parse_path
from matchwire.rules.rule_model import long_form
from matchwire.rules.step_model import Step
from matchwire.rules.steps import build_step
from matchwire.rules.tree import MISSING
from tests.unit.rules.plain_paths import Paths, Place, just, one_value, value_of


def has_value(value):
    return value is not None and value is not MISSING


class Values:
    """`names["#"]` counts the numbered keys of the list at hand."""

    def __init__(self, layout, step_context):
        self.layout, self.step_context, self.built_steps = layout, step_context, {}
        all_is_text = layout.format not in ("json", "jsonl")
        self.paths = Paths(all_is_text or layout.lenient, layout.lenient, self.look_up)
        self.empty_stays = "empty" in layout.unchanged_if
        self.null_stays = bool({None, "null"} & set(layout.unchanged_if)) or (
            self.empty_stays and all_is_text
        )

    def look_up(self, value, name):
        return build_step(Step(lookup=name), self.step_context)(value)

    def find(self, text, names):
        return self.paths.find(parse_path(text), names)

    def holds(self, text, names):
        return text is None or self.paths.holds(parse_condition(text), names)

    def stays(self, value):
        return (self.null_stays and value is None) or (self.empty_stays and value == "")

    def as_read(self, value):
        value = self.paths.trimmed(value)
        if not self.stays(value) and value in self.layout.nulls:
            value = None
        return MISSING if self.stays(value) else value

    def value(self, rule, names):
        rule = long_form(rule)
        return self.unguarded(rule, names) if self.holds(rule.when, names) else MISSING

    def unguarded(self, rule, names):
        value = self.source(rule, names)
        for step in rule.steps:
            if id(step) not in self.built_steps:
                self.built_steps[id(step)] = build_step(step, self.step_context)
            zone = getattr(getattr(step, "argument", None), "zone_from", None)
            more = [] if zone is None else [self.value(zone, names)]
            value = self.built_steps[id(step)](value, *more)
        return value

    def places(self, rule, names):
        rule = long_form(rule)
        return self.unguarded_places(rule, names) if self.holds(rule.when, names) else []

    def unguarded_places(self, rule, names):
        if rule.source == "from_" and not rule.steps:
            return self.find(rule.from_, names)
        if rule.source == "last" and not rule.steps:
            return self.last(rule, names)
        if rule.source == "first" and not rule.steps:

            def found(places):
                return any(place.value is not None for place in places)

            return self.first(rule.first, names, self.unguarded_places, found, [])
        value = self.unguarded(rule, names)
        return [] if value is MISSING else [Place(value, None, *names["@"]())]

    def first(self, options, names, evaluate, is_enough, nothing):
        result = nothing
        for option in map(long_form, options):
            if not self.holds(option.when, names):
                result = nothing
                continue
            result = evaluate(option, names)
            if option.when is not None or is_enough(result):
                break
        return result

    def source(self, rule, names):
        match rule.source:
            case "from_":
                return self.as_read(one_value(self.find(rule.from_, names)))
            case "value":
                return exact(rule.value)
            case "count":
                return len(self.find(rule.count, names))
            case "last":
                return self.as_read(one_value(self.last(rule, names)))
            case "first":
                return self.first(rule.first, names, self.unguarded, has_value, MISSING)
            case "sum":
                return total(self.parts(rule.sum, names))
            case "join":
                parts = self.parts(rule.join, names)
                texts = [to_text(part) for part in parts if has_value(part) and part != ""]
                return rule.with_.join(texts) if texts else no_value(parts)
        return self.key(rule, names)

    def last(self, rule, names):
        def order(place):
            values = [self.value(by, names | {"@": just(place)}) for by in rule.order_by]
            return [(has_value(value), rank(value)) for value in values]

        places = [place for place in self.find(rule.last, names) if place.value is not None]
        return sorted(places, key=order)[-1:]

    def key(self, rule, names):
        parts = [self.value(part, names) for part in rule.key]
        texts = [to_text(part) if has_value(part) else "" for part in parts]
        if set(texts) == {""}:
            return no_value(parts)
        if rule.numbered:
            counts: Counter = names["#"]
            counted = (names["rule"], id(rule), *texts)
            counts[counted] += 1
            texts.append(str(counts[counted]))
        return ":".join("".join("\\" * (c in "\\:") + c for c in text) for text in texts)

    def parts(self, rules, names):
        values = []
        for rule in rules:
            if not isinstance(rule, str):
                values.append(self.value(rule, names))
            else:
                found = self.find(rule, names)
                values += [self.as_read(value_of(place)) for place in found] or [MISSING]
        return values


def no_value(parts):
    return MISSING if all(part is MISSING for part in parts) else None


def total(parts):
    if any(part is None or (isinstance(part, str) and not part.strip()) for part in parts):
        return None
    if not all(map(has_value, parts)):
        return MISSING
    with localcontext(EXACT):
        return sum(map(to_decimal, parts))


def rank(value):
    if not has_value(value):
        return (2, 0)
    text = to_text(value)
    number = plain_number(value if isinstance(value, str) else text)
    return (1, text) if number is None else (0, number)
