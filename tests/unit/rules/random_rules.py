"""Random rule sets and documents that share a few names, so that the paths find something."""

import csv
import io
import json
from xml.sax.saxutils import escape, quoteattr

CANARY = "canary"
HOSTILE = [
    f"{CANARY}'); import os; ('",
    f'{CANARY}"""\n__import__("os")',
    f"{{{CANARY}}} %s \\",
    f"{CANARY}\r\u2028 # \U0001f3c6",
    f"${CANARY}^~ a:b",
]
TEXTS = ["", " ", "1", "2", "007", "2.5", "2,5", "1.234", "true", "a", "b;a", "-", "5/2", "45+2"]
TEXTS += ["2024-03-31T01:30", "0001-01-01T00:00+02:00", "16/08/2024", "UTC+2", "1e999999999"]
TEXTS += ["delete", "update"]
FIELDS = {
    "id": {},
    "text": {},
    "needed": {"mandatory": True},
    "whole": {"type": "integer"},
    "exact": {"type": "decimal"},
    "flag": {"type": "boolean"},
    "day": {"type": "date"},
    "time": {"type": "timestamp"},
}
LEAF = {"key": ["id", "text"], "fields": FIELDS | {"text": {"default": ""}}}
PART = {"key": ["id"], "fields": FIELDS, "collections": {"bits": LEAF}}
FEED_TYPE = {"name": "thing", "key": ["id"], "fields": FIELDS, "collections": {"parts": PART}}


class Dice:
    def __init__(self, random, format_):
        self.random, self.format, self.pick = random, format_, random.choice
        self.odd_name = self.pick(HOSTILE) if format_ == "json" else f"{CANARY}-x"

    def chance(self, share):
        return self.random.random() < share

    def some(self, make, least=1, most=3):
        return [make() for _ in range(self.random.randint(least, most))]

    def text(self):
        return self.pick(HOSTILE if self.chance(0.2) else TEXTS)

    def scalar(self):
        return self.text() if self.chance(0.6) else self.pick([0, 1, 2, 150, 2.5, True, 2**70])

    def name(self):
        return self.pick(["a", "a", "b", "c", self.odd_name])

    def singular(self, starts):
        hops = [f"[{json.dumps(self.name())}]"] * 4 + [".a", ".b", ".a.b", ".rows[0].a", ".rows"]
        hops += ["~", "^.a", "^^~", "", ".rows[-1]", "['@a']"]
        start = self.pick(["@"] * 6 + starts)
        return start if start.startswith(("$record", "$parent")) else start + self.pick(hops)

    def path(self, starts, depth=1):
        if depth <= 0 or self.chance(0.75):
            return self.singular(starts)
        hops = [".rows[*].a", ".*", "..b", ".rows[1:].b", "['a','b']", ".rows[::-1].a", ".rows.*"]
        return "@" + self.pick([*hops, f".rows[?{self.condition(starts, depth - 1)}].a"])

    def condition(self, starts, depth=1):
        one, other = self.singular(starts), self.singular(starts)
        compared = self.pick([json.dumps(self.scalar()), json.dumps(self.scalar()), other, "null"])
        operator = self.pick(["==", "!=", "!=", "<", "<=", ">", ">="])
        options = [one, f"!{one}", f"length({one}) > 1", *[f"{one} {operator} {compared}"] * 4]
        options += [f"match({one}, '[0-9]+|{CANARY}')", f"search({one}, {other})"]
        options.append(f"lookup({one}, 'code') {operator} {compared}")
        if depth > 0:
            left, right, many = *self.some(lambda: self.condition(starts, 0), 2, 2), self.path([])
            options += [f"{left} && {right}", f"!({left}) || {right}", f"count({many}) == 1"]
            options.append(f"value({many}) != {compared}")
        return self.pick(options)

    def step(self, starts):
        date = {"format": ["%d/%m/%Y", f"%Y {CANARY}'"], "zone_from": self.singular(starts)}
        return self.pick(
            [
                *("trim", "lower", "upper", "match_minute", "added_minutes"),
                *[{"lookup": CANARY}, {"default": self.scalar()}] * 3,
                {"null_if": self.scalar()},
                {"replace": {"pattern": f"[a1]|{CANARY}'", "with": self.text()}},
                {"extract": f'([0-9]+)|{CANARY}"'},
                {"split": self.pick([";", *HOSTILE])},
                {"take": -1},
                {"as": self.pick(["text", "integer", "decimal", "boolean", "date", "timestamp"])},
                {"decimal_mark": ","},
                {"multiply": 0.1},
                {"round": 1},
                {"odds": self.pick(["fractional", "american"])},
                {"date": date},
                {"epoch": self.pick(["seconds", "days"])},
                {"date_part": "year"},
            ]
        )

    def rule(self, starts, depth=2):
        if depth == 0 or self.chance(0.4):
            return self.path(starts)
        kind = self.pick(["from", "from", "from", "value", "count", "first", "join", "key", "sum"])
        if self.chance(0.08):
            items = self.pick(["@.rows[*]", "@.rows[*].a", "@.*"])
            rule = {"last": items, "order_by": self.some(lambda: self.rule(starts, 0), 0, 2)}
            kind = "last"
        elif kind in ("from", "count", "value"):
            rule = {kind: self.scalar() if kind == "value" else self.path(starts)}
        else:
            rule = {kind: self.some(lambda: self.rule(starts, depth - 1))}
        rule |= {"with": self.text()} if kind == "join" else {}
        rule |= {"numbered": self.chance(0.5)} if kind == "key" else {}
        rule |= {"when": self.condition(starts)} if self.chance(0.25) else {}
        return rule | {"steps": self.some(lambda: self.step(starts), 0, 2), "note": self.text()}

    def each(self, depth):
        if depth == 0 and self.format == "table":
            return "[*]"
        if self.format == "table":
            return self.pick(["@", "@.*", {"from": "a", "steps": [{"split": ";"}]}])
        paths = ["rows[*]"] * 5 + ["rows", "rows.*", "..rows[*]", f"rows[?{self.condition([])}]"]
        if depth == 0:
            return ("$.top." if self.format == "xml" else "") + self.pick(paths[:7])
        return self.pick([*paths, "@", {"from": "a", "steps": [{"split": ";"}]}])

    def block(self, depth, starts):
        block = {"each": self.some(lambda: self.each(depth), 1, 1 + self.chance(0.3))}
        if depth and self.chance(0.1):
            block["container"] = self.singular([])
        if depth and self.chance(0.2):
            block["complete"] = self.chance(0.5)
        if depth and self.chance(0.3):
            block["covers"] = "@.whole > 1"
        name = self.pick([CANARY, "document", "collector"])
        # This list's `let` may use $previous, so its `where` cannot have that name.
        outer, starts = starts, [*(start for start in starts if start != f"${name}"), "$item"]
        if self.chance(0.3):
            block["let"] = {f"early_{depth}": self.path([s for s in starts if s != "$previous"])}
            starts.append(f"$early_{depth}")
        if self.chance(0.2):
            block["where"] = self.condition(starts)
        if self.chance(0.3):
            block["order_by"] = self.some(lambda: self.rule(starts, 1), 1, 2)
        starts = [*starts, *outer, "$previous"]
        if self.chance(0.5):
            block.setdefault("let", {})[name] = self.rule(starts)
            starts = [*starts, f"${name}", f"${name}"]
        if self.chance(0.15):
            deleting = {"value": "delete", "when": self.condition(starts)}
            block["action"] = {"first": [deleting, self.pick([{"value": "update"}, "@.a"])]}
        sound_key = {"key": [self.path(starts), {"value": "k"}], "numbered": self.chance(0.6)}
        fields = {"id": sound_key if self.chance(0.8) else self.rule(starts)}
        for name in self.random.sample(["needed", "text", "whole", "exact", "flag", "day"], 3):
            rule = fields[name] = self.rule([*starts, *(f"$record.{known}" for known in fields)])
            if isinstance(rule, dict) and name != "text" and self.chance(0.2):
                rule["stays_unless"] = self.condition(starts)
        block["fields"] = dict(self.random.sample(list(fields.items()), len(fields)))
        if depth < 2 and self.chance(0.7):
            below = [start for start in starts if not start.startswith("$parent")] + ["$parent.id"]
            lists = self.some(lambda: self.block(depth + 1, below), 1, 1 + self.chance(0.3))
            block["collections"] = {["parts", "bits"][depth]: lists}
        return block

    def rule_set(self):
        layout = self.block(0, ["$", "$meta"]) | {"name": CANARY, "format": self.format}
        layout |= {"nulls": self.some(self.text, 0, 2), "complete": self.chance(0.3)}
        layout["lenient"] = self.chance(0.3)
        if self.chance(0.3):
            layout |= {"mode": "patch", "unchanged_if": self.pick([[], "null", "empty"])}
        if self.chance(0.1):
            layout["when"] = self.condition(["$meta"])
        if self.chance(0.15):
            layout["updated_at"] = {"from": "@.b", "steps": [{"epoch": "seconds"}]}
        values = {self.text(): self.pick([self.scalar(), {"a": self.scalar()}]) for _ in range(8)}
        on_miss = self.pick(["review", "default", "keep", "drop"])
        check = {"field": "whole", "max": 1, "when": f"@.text != {json.dumps(self.text())}"}
        return {
            "description": self.text(),
            "zone": self.pick([None, "Europe/London"]),
            "layouts": [layout],
            "lookups": {CANARY: {"values": values, "on_miss": on_miss, "default": self.scalar()}}
            | {"code": {"values": values, "on_miss": self.pick(["review", "keep"])}},
            "checks": [check | {"message": self.text()}, {"field": "text", "pattern": "[^b]*"}],
            "switched_off": self.pick([[], [], ["exact"], ["parts.id"], ["parts.bits"], ["text"]]),
            "corrections": {"whole": {self.text(): 7}, "text": {self.text(): self.text()}},
        }

    def global_rules(self):
        return {"fields": {self.pick(["time", "parts.flag"]): self.rule(["$record.whole"], 1)}}

    def item(self, depth):
        item = {self.name(): None if self.chance(0.1) else self.scalar() for _ in range(4)}
        if self.format == "json" and self.chance(0.2):
            item[self.name()] = self.pick(["\0", "\ud800", {"b": 1}, [1, 2]])
        if depth == 0 or (depth < 3 and self.chance(0.8)):
            item["rows"] = self.some(lambda: self.item(depth + 1), 0 if depth else 1, 3)
        elif self.chance(0.3):
            item["rows"] = self.pick([None, "", 3, [None], {"a": {"a": 1}}])
        return item

    def element(self, tag, value):
        if isinstance(value, list):
            return "".join(self.element(tag, item) for item in value)
        if value is None:
            return f'<{tag} xsi:nil="true"/>'
        if not isinstance(value, dict):
            return f"<{tag}>{escape(str(value))}</{tag}>"
        plain = [n for n, v in value.items() if isinstance(v, str | int) and self.chance(0.5)]
        attributes = "".join(f" {name}={quoteattr(str(value[name]))}" for name in plain)
        inner = "".join(self.element(name, v) for name, v in value.items() if name not in plain)
        namespace = ' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"' * (tag == "top")
        return f"<{tag}{namespace}{attributes}>{inner}</{tag}>"

    def document(self):
        if self.format == "json":
            return json.dumps(self.item(0)).encode()
        if self.format == "xml":
            return self.element("top", self.item(0)).encode()
        rows = self.some(lambda: self.some(self.scalar, 4, 4), 1, 5)
        csv.writer(out := io.StringIO()).writerows([["a", "b", "c", self.odd_name], *rows])
        return out.getvalue().encode()

    def meta(self):
        return {"a": self.text(), "b": {"a": self.text()}}
