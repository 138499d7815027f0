"""A layout, interpreted by plain recursion: the oracle for the compiled function."""

from collections import Counter
from datetime import UTC, datetime, timedelta

from matchwire.rules import paths
from matchwire.rules.casts import exact, expected, field_cast, to_utc
from matchwire.rules.dates import stated_zone
from matchwire.rules.inputs import fields_used
from matchwire.rules.problems import DocumentRejectedError, DropRecord, InvalidValueError
from matchwire.rules.rule_model import Rule, long_form
from matchwire.rules.steps import StepContext
from matchwire.rules.tree import MISSING
from tests.unit.rules.plain_paths import Place, children, is_nil, is_number, just, top
from tests.unit.rules.plain_values import Values, has_value, rank

REFUSED = object()


class Inherited(InvalidValueError):
    """Made from a field whose refusal is reported already."""


def interpret(bundle, layout, tree, meta):
    """What `outline` gives for the compiled function's result."""
    try:
        return Interpreter(bundle, layout).run(tree, meta)
    except DocumentRejectedError:
        return "refused"
    except InvalidValueError:
        return None


def outline(mapper, layout, tree, meta):
    def of(items):
        records = [
            {
                "key": record.key,
                "values": record.values,
                "held": record.held,
                "deletes": record.deletes,
                "updated_at": record.updated_at,
                "collections": {name: of(inner) for name, inner in record.collections.items()},
            }
            for record in items.records
        ]
        return listing(records, items.whole, items.unidentified, items.in_sequence)

    try:
        mapped = mapper.map_tree(mapper.layouts[layout.name], tree, meta)
    except InvalidValueError:
        return None
    if mapped is None or mapped.layout is None:
        return mapped and "refused"
    repeats = ("duplicate_key",)
    found = [repeats if p.cause in repeats else (p.field, p.kind, p.value) for p in mapped.problems]
    return of(mapped.roots), Counter(found)


def listing(records, whole, keyless, ordered):
    return {"records": records, "whole": whole, "keyless": keyless, "ordered": ordered}


class Interpreter:
    def __init__(self, bundle, layout):
        self.bundle, self.layout, self.rule_set = bundle, layout, bundle.rule_set
        self.zone = stated_zone(self.rule_set.zone)
        lookups = {**bundle.global_rules.lookups, **self.rule_set.lookups}
        self.values = Values(layout, StepContext(lookups, self.zone, layout.format == "table"))
        self.problems, self.plans = Counter(), {}

    def run(self, tree, meta):
        document = just(top(tree))
        names = {"$": document, "@": document, "meta": just(Place(dict(meta or {})))}
        if self.layout.format == "table":
            names["header"] = just(Place({name: name for name in tree.header}))
        if not self.values.holds(self.layout.when, names):
            return None
        roots = listing([], False, 0, self.is_ordered([self.layout]))
        there = self.add_list(self.layout, self.bundle.feed_type, "", names, roots, set())
        roots["whole"] = bool(self.layout.complete) and all(there)
        return (self.merged(roots), self.problems) if any(there) else None

    def is_ordered(self, blocks):
        return self.layout.mode == "patch" or any(block.action is not None for block in blocks)

    def report(self, field, refusal):
        if not isinstance(refusal, Inherited):
            self.problems[field, refusal.kind, refusal.value] += 1

    def add_list(self, block, definition, prefix, names, into, parent_fields):
        """Returns, for each of the list's containers, whether it is there."""
        names = names | {"#": Counter(), "rule": "each"}
        items, there = [], [False]
        try:
            there = self.gather(block, names, items)
        except InvalidValueError as refusal:
            into["keyless"] += 1
            self.report(prefix + "each", refusal)
        except DropRecord:
            pass
        ranked = []
        for item in items:
            here = names | {"@": just(item), "item": just(item)}
            try:
                with_lets = self.with_lets(block, here)
                if item.value is not None and self.values.holds(block.where, with_lets):
                    ranks = [self.values.value(rule, with_lets) for rule in block.order_by]
                    ranked.append(([rank(value) for value in ranks], len(ranked), item, here))
            except InvalidValueError as refusal:
                into["keyless"] += 1
                self.report(prefix + "each", refusal)
            except DropRecord:
                pass
        previous = just()
        for *_, item, here in sorted(ranked):
            counted = names["#"].copy()
            try:
                here["previous"] = previous
                self.add_record(block, definition, prefix, here, into, parent_fields)
                previous = just(item)
            except DropRecord:
                names["#"].clear()
                names["#"].update(counted)
        return there

    def with_lets(self, block, names):
        """Each is worked out when it is asked for."""
        for name, rule in block.let.items():
            names = names | {name: lambda *_, rule=rule, at=names: self.values.places(rule, at)}
        return names

    def gather(self, block, names, items):
        there = []
        for each in block.each:
            if isinstance(each, str):
                items += self.values.find(each, names)
                there.append(each)
                continue
            value = self.values.value(each, names)
            if has_value(value) and not isinstance(value, list):
                raise expected("a list", value)
            items += children(Place(value, None, *names["@"]()))
            there.append(value is not MISSING)
        if block.container is None:
            return [self.container_is_there(t, names) if type(t) is str else t for t in there]
        return [any(not is_nil(at.value) for at in self.values.find(block.container, names))]

    def container_is_there(self, each, names):
        path = paths.parse_path(each)
        lead, rest = [], list(path.segments)
        while rest and picks_one(rest[0]):
            lead.append(rest.pop(0))
        inside = rest[:1] == [paths.Segment((paths.Wildcard(dotted=True),))]
        if self.layout.format == "xml" and lead and not inside:
            lead = lead if paths.only_name(lead[-1]) is None else lead[:-1]
        found = [at.value for at in self.values.paths.find(paths.Path(path.start, lead), names)]
        if rest:
            found = [value for value in found if value != ""]
            if any(isinstance(value, str | bool) or is_number(value) for value in found):
                raise InvalidValueError("no list", "not a list")
        return any(not is_nil(value) for value in found)

    def own_fields(self, prefix, layouts):
        blocks = list(layouts)
        for name in prefix.split(".")[:-1]:
            blocks = [inner for block in blocks for inner in block.collections.get(name, [])]
        return {name for block in blocks for name in block.fields}

    def plan(self, block, definition, prefix, parent_fields):
        """The rule of each field, and the fields that are set to null."""
        if block.update_where:
            return block.fields, set()
        own = self.own_fields(prefix, self.rule_set.layouts)
        defaults = [name for name in definition.key if definition.fields[name].default is not None]
        rules = dict.fromkeys(defaults, Rule(value=None)) | block.fields
        shared = {n: self.bundle.global_rules.fields.get(prefix + n) for n in definition.fields}
        shared = {name: rule for name, rule in shared.items() if rule and name not in own}
        for _ in shared:
            for name, rule in shared.items():
                reads_mapped_fields = fields_used(rule, "record") <= rules.keys()
                if reads_mapped_fields and fields_used(rule, "parent") <= parent_fields:
                    rules[name] = rule
        blank = {name for name in definition.fields if name not in {*own, *shared, *rules}}
        off = {name for name in definition.fields if prefix + name in self.rule_set.switched_off}
        if self.layout.mode == "snapshot":
            blank |= self.own_fields(prefix, [self.layout]) - rules.keys()
        return rules, blank | (off - set(definition.key))

    def add_record(self, block, definition, prefix, names, into, parent_fields):
        if (id(block), prefix) not in self.plans:
            self.plans[id(block), prefix] = self.plan(block, definition, prefix, parent_fields)
        rules, blank = self.plans[id(block), prefix]
        for name, rule in block.let.items():
            try:
                found = just(*self.values.places(rule, names | {"rule": f"let {name}"}))
            except InvalidValueError as refusal:
                found = raising(refusal)
            names = names | {name: found}
        refused, known = {}, {}

        def setting(name, rule, cast):
            try:
                return rule and cast(self.values.value(rule, names | {"rule": name}))
            except InvalidValueError as refusal:
                refused[name] = refusal

        def field(name):
            if name not in known:
                try:
                    inner = names | {"record": places_of, "rule": name}
                    known[name] = self.field(definition, prefix, name, rules[name], inner)
                except InvalidValueError as refusal:
                    known[name], refused[name] = REFUSED, refusal
            return known[name]

        def places_of(name):
            if field(name) is REFUSED:
                raise Inherited("inherited", "inherited")
            return [] if field(name) is MISSING else [Place(field(name))]

        action = setting("action", block.action, as_action)
        deletes = action == "delete"
        updated_at = setting("updated_at", getattr(block, "updated_at", None), self.microseconds)
        pending = list(definition.key if deletes else rules.keys() - blank)
        while pending:
            field(name := pending.pop())
            pending += fields_used(rules[name], "record")

        for name, refusal in refused.items():
            self.report(prefix + name, refusal)
        key = tuple(known.get(name) for name in definition.key)
        if REFUSED in key:
            into["keyless"] += 1
            return
        values = {name: v for name, v in known.items() if v is not MISSING and v is not REFUSED}
        record = {
            "key": key or (len(into["records"]) + into["keyless"],),
            "values": values | dict.fromkeys(blank),
            "held": any(n not in rules or definition.fields[n].mandatory for n in refused),
            "deletes": deletes,
            "updated_at": updated_at,
            "collections": {},
        }
        into["records"].append(record)
        for name, blocks in block.collections.items():
            if deletes or not blocks or prefix + name in self.rule_set.switched_off:
                continue
            items = record["collections"][name] = listing([], False, 0, self.is_ordered(blocks))
            below = definition.collections[name], f"{prefix}{name}.", names | {"parent": places_of}
            there = [all(self.add_list(inner, *below, items, set(rules))) for inner in blocks]
            needed = [t for t, inner in zip(there, blocks, strict=True) if inner.covers is None]
            stated = {inner.complete for inner in blocks}
            is_complete = False not in stated and (None not in stated or not items["ordered"])
            items["whole"] = any(there) and all(needed) and is_complete
        if action == "replace":
            make_whole([record], definition)

    def field(self, definition, prefix, name, rule, names):
        is_key = name in definition.key
        cast = field_cast(definition.fields[name], self.zone, is_key=is_key)
        try:
            if not self.values.holds(long_form(rule).stays_unless, names):
                return MISSING
            value = self.values.value(rule, names)
            stays = value is MISSING or self.values.stays(value)
            if stays and self.layout.mode == "patch" and not is_key:
                return MISSING
            return cast(None if value is MISSING else value)
        except InvalidValueError as refusal:
            corrections = self.rule_set.corrections.get(prefix + name, {})
            if refusal.value not in corrections:
                raise
            return cast(exact(corrections[refusal.value]))

    def microseconds(self, value):
        if not has_value(value) or value == "":
            return None
        since = to_utc(value, self.zone) - datetime(1970, 1, 1, tzinfo=UTC)
        return since // timedelta(microseconds=1)

    def merged(self, items):
        kept = {}
        for position, record in enumerate(items["records"]):
            first = kept.setdefault(position if items["ordered"] else record["key"], record)
            if first is record:
                continue
            shared = first["values"].keys() & record["values"].keys()
            if any(first["values"][name] != record["values"][name] for name in shared):
                self.problems["duplicate_key",] += 1
            elif times := {first["updated_at"], record["updated_at"]} - {None}:
                first["updated_at"] = max(times)
            for name, more in record["collections"].items():
                into = first["collections"].setdefault(name, listing([], False, 0, more["ordered"]))
                into["records"] += more["records"]
                into["keyless"] += more["keyless"]
                into["whole"] = into["whole"] or more["whole"]
        for record in kept.values():
            record["collections"] = {n: self.merged(c) for n, c in record["collections"].items()}
        return items | {"records": list(kept.values())}


def picks_one(segment):
    if not isinstance(segment, paths.Segment):
        return True
    return not segment.descends and [type(s) for s in segment.selectors] in ([str], [int])


def raising(refusal):
    def places():
        raise refusal

    return places


def as_action(action):
    if action in ("create", "update", "replace", "delete", "read"):
        return action
    wanted = "create, update, replace, delete or read"
    raise expected(wanted, None if action is MISSING else action)


def make_whole(mentions, definition):
    """In an image, the last mention of a record has all of its collections, and whole."""
    for name, inner in definition.collections.items():
        lists = [one["collections"][name] for one in mentions if name in one["collections"]]
        last = mentions[-1]["collections"].setdefault(name, listing([], False, 0, True))
        last["whole"] = not any(items["keyless"] for items in lists)
        records = [record for items in lists for record in items["records"]]
        for key in {record["key"] for record in records}:
            make_whole([record for record in records if record["key"] == key], inner)
