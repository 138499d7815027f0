"""Compiles a layout to one Python function."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from matchwire.definitions import DefinitionError
from matchwire.feedtypes import Table
from matchwire.rules import collector
from matchwire.rules.casts import MAX_INTEGER, Cast, exact, field_cast, to_utc
from matchwire.rules.checks import RowView, record_condition
from matchwire.rules.collector import Collector, FailedLet, Site
from matchwire.rules.compile_paths import PathCompiler, Scope
from matchwire.rules.compile_values import ValueCompiler
from matchwire.rules.containers import implied_container, split_at_entries
from matchwire.rules.dates import microseconds
from matchwire.rules.inputs import lets_needed, source_paths
from matchwire.rules.model import Block, Layout
from matchwire.rules.paths import CURRENT, DOCUMENT, Path, parse_path
from matchwire.rules.plan import BlockPlan, Plan
from matchwire.rules.problems import DropRecord, InvalidValueError
from matchwire.rules.records import Items, ListRules, Origin
from matchwire.rules.rule_model import Rule, long_form
from matchwire.rules.source import Source, located
from matchwire.rules.steps import StepContext
from matchwire.rules.tree import MISSING, Node, header_nodes

_RESERVED = ("item", "previous", "meta", "header", "record", "parent")

MapFunction = Callable[[Node, Node, Collector], Items | None]
"""Takes the document and `$meta`. Gives None if the layout does not fit."""


@dataclass(frozen=True)
class CompiledLayout:
    layout: Layout
    map: MapFunction
    roots: ListRules
    names: frozenset[str]
    """The member names that its paths mention."""
    written: dict[str, frozenset[str]]
    """For each table, the fields that it can set."""
    rules: dict[str, dict[str, str | Rule]]
    """For each origin's pointer, the rule of each field."""
    covers_tests: dict[str, list[Callable[[RowView], bool]]]
    """For each collection's table, a test for each list: is this record of its kind?"""
    code: str

    def covers(self, table: Table, row: RowView, absent_lists: Sequence[int] = ()) -> bool:
        tests = self.covers_tests.get(table.name, [])
        if any(tests[number](row) for number in absent_lists):
            return False
        return not tests or any(holds(row) for holds in tests)


@dataclass(frozen=True)
class Owner:
    """The record whose collection is being compiled, by its names in the code."""

    record: str = "None"
    values: str | None = None
    fields: frozenset[str] = frozenset()


class LayoutCompiler:
    def __init__(self, layout: Layout, plan: Plan, steps: StepContext) -> None:
        self.layout = layout
        self.plan = plan
        self.zone = steps.zone
        self.source = Source()
        self.paths = PathCompiler(
            self.source,
            xml=layout.format == "xml",
            untyped=layout.lenient or not layout.is_typed,
            trims=layout.lenient,
            steps=steps,
        )
        self.values = ValueCompiler(self.paths, steps, layout)
        self.written: dict[str, frozenset[str]] = {}
        self.rules: dict[str, dict[str, str | Rule]] = {}
        self.covers: dict[str, list[Callable[[RowView], bool]]] = {}

    def compile(self) -> CompiledLayout:
        source, layout = self.source, self.layout
        scope = Scope("document", {"meta": "(meta,)"}, indexes="indexes")
        with source.block("def map_document(document, meta, collector)"):
            source.line("indexes = {}")
            if layout.format == "table":
                source.line(f"header = {source.call(header_nodes, 'document')}")
                scope = scope.with_variables(header="header")
            if layout.when is not None:
                with located("when"):
                    source.line(f"if not {self.values.condition(layout.when, scope)}: return None")
            source.line(f"roots = {self._new_items([layout])}")
            origin = Origin(self.plan.root, layout.name, layout.name)
            roots, there = self._list(layout, origin, scope, "roots", Owner())
            # A layout fits if it finds any of its lists, but is a complete set only with them all.
            source.line(f"roots.whole = {bool(layout.complete)} and all({there})")
            source.line(f"return roots if any({there}) else None")
        function, names = source.function("map_document"), frozenset(self.paths.names)
        return CompiledLayout(
            layout, function, roots, names, self.written, self.rules, self.covers, source.text
        )

    def _in_sequence(self, lists: list[Block]) -> bool:
        return self.layout.mode == "patch" or any(block.action is not None for block in lists)

    def _is_complete(self, lists: list[Block]) -> bool:
        usually = not self._in_sequence(lists)
        return all(usually if block.complete is None else block.complete for block in lists)

    def _new_items(self, lists: list[Block]) -> str:
        return self.source.call(Items, f"in_sequence={self._in_sequence(lists)}")

    @contextmanager
    def _refusable(self, on_refusal: str) -> Iterator[None]:
        with self.source.block("try"):
            yield
        self.source.line(
            f"except {self.source.constant(InvalidValueError)} as refusal: {on_refusal}"
        )

    def _list(
        self, block: Block, origin: Origin, outer: Scope, into: str, owner: Owner
    ) -> tuple[ListRules, str]:
        """Emits the loop over a list. The variable returned says which containers are there."""
        source = self.source
        item, previous, entries, there, group = map(
            source.variable, ("item", "previous", "entries", "there", "group")
        )
        outer = replace(
            outer, records={"parent": (owner.values, owner.fields)} if owner.values else {}
        )
        scope = replace(outer, current=item).with_variables(item=f"({item},)")
        plan = self.plan.block(self.layout, origin.table, block, set(owner.fields))
        compiled = ListRules(origin, block, plan.rules)
        counters = source.reserve_line()
        outer_counters, self.values.counters = self.values.counters, []

        site, target = source.constant(Site(origin, "each")), f"{into}, {owner.record}"
        source.line(f"{entries}, {there} = [()] * {len(block.each)}, [False]")
        with source.block("try"):
            refuse = f"collector.refuse_list({site}, refusal, {outer.current}, {target})"
            with self._refusable(refuse), located("each"):
                self._entries(compiled, outer, entries, there)
        source.line(f"except {source.constant(DropRecord)}: pass")
        nodes = self._items(compiled, group)
        if block.where is not None or block.order_by:
            choice = self._where_and_order(block, scope)
            nodes = f"collector.choose({site}, {nodes}, {choice}, {target})"

        arguments = f"{source.constant(compiled)}, {entries}, {self._variables(outer)}, {target}"
        source.line(f"{previous} = ()")
        chosen = f"(node for {group} in collector.groups({arguments}) for node in {nodes})"
        with source.block(f"for {item} in {chosen}"):
            source.line(f"if {item}[0] is None: continue")
            self._record(compiled, plan, scope.with_variables(previous=previous), into, owner)
            source.line(f"{previous} = ({item},)")

        counters("; ".join(f"{name} = {{}}" for name in self.values.counters))
        self.values.counters = outer_counters
        return compiled, there

    def _variables(self, scope: Scope) -> str:
        nodes = {name: f"(({values}, None, None),)" for name, (values, _) in scope.records.items()}
        nodes |= {DOCUMENT: "(document,)", **scope.variables}
        return f"{{{', '.join(f'{self.source.constant(n)}: {code}' for n, code in nodes.items())}}}"

    def _entries(self, compiled: ListRules, scope: Scope, entries: str, there: str) -> None:
        source, block, containers = self.source, compiled.block, []
        for number, each in enumerate(block.each):
            rest = Path(CURRENT, ())
            if isinstance(each, str):
                path = parse_path(each)
                start, rest = (path, rest) if self.paths.xml else split_at_entries(path)
                source.line(f"{entries}[{number}] = {self.paths.nodes(start, scope)}")
                container, is_list = implied_container(path, xml=self.paths.xml)
                test = collector.holds_items if is_list else collector.is_there
                containers.append(source.call(test, self.paths.nodes(container, scope)))
            else:
                value = source.variable("value")
                source.line(f"{value} = {self.values.value(each, scope)}")
                listed = source.call(collector.listed, value, scope.current)
                source.line(f"{entries}[{number}] = {listed}")
                containers.append(f"{value} is not {source.constant(MISSING)}")
            compiled.within_entry.append(rest)
        if block.container is not None:
            with located("container"):
                stated = self.paths.nodes(parse_path(block.container), scope)
            containers = [source.call(collector.is_there, stated)]
        source.line(f"{there} = [{', '.join(containers)}]")

    def _items(self, compiled: ListRules, entries: str) -> str:
        found = []
        for number, rest in enumerate(compiled.within_entry):
            nodes = f"{entries}[{number}]"
            if rest.segments:
                nodes = self.paths.nodes(replace(rest, start="entry"), Scope("", {"entry": nodes}))
            found.append(f"*{nodes}")
        return f"[{', '.join(found)}]"

    def _where_and_order(self, block: Block, scope: Scope) -> str:
        where = order = "None"
        if block.where is not None:
            where, uses = self.source.variable("where"), [Rule(value=None, when=block.where)]
            with located("where"), self._function(where, block, uses, scope) as inner:
                self.source.line(f"return {self.values.condition(block.where, inner)}")
        if block.order_by:
            order = self.source.variable("order")
            with located("order_by"), self._function(order, block, block.order_by, scope) as inner:
                ranks = ", ".join(self.values.value(rule, inner) for rule in block.order_by)
                self.source.line(f"return [{ranks}]")
        return f"{where}, {order}"

    @contextmanager
    def _function(
        self, name: str, block: Block, uses: Sequence[str | Rule], scope: Scope
    ) -> Iterator[Scope]:
        """A function of an item, which first works out the `let`s that it needs."""
        with self.source.block(f"def {name}({scope.current})"):
            # In a `let`, $previous is this list's, whose order is not known yet.
            early = {name: code for name, code in scope.variables.items() if name != "previous"}
            inner = self._lets(lets_needed(block.let, uses), replace(scope, variables=early))
            yield scope.with_variables(**inner.variables)

    def _record(
        self, compiled: ListRules, plan: BlockPlan, scope: Scope, into: str, owner: Owner
    ) -> None:
        source, block, origin = self.source, compiled.block, compiled.origin
        values, record, action = map(source.variable, ("values", "record", "action"))
        deletes = f"({action} == 'delete')"
        table, rules = origin.table, plan.rules
        self.rules[origin.pointer] = {n: r for n, r in rules.items() if n not in plan.blank}
        self.written[table.name] = self.written.get(table.name, frozenset()).union(
            rules, plan.blank
        )

        unruled = dict.fromkeys(sorted(plan.blank - rules.keys()))
        source.line(f"{values} = {source.constant(unruled)}.copy()")
        with source.block("try"):
            scope = self._lets(block.let, scope)
            self._setting(block.action, "action", action, collector.action_of, origin, scope)
            if block is self.layout:
                self._setting(self.layout.updated_at, "updated_at", "at", self._time, origin, scope)
            fields = replace(scope, records={**scope.records, "record": (values, frozenset(rules))})
            for name, rule in rules.items():
                # The record that a provider deletes need have nothing but its key.
                skips = block.action is not None and name not in plan.for_key
                with located(name), source.block(f"if not {deletes}" if skips else "if True"):
                    self._field(origin, name, long_form(rule), fields, values)
        source.line(f"except {source.constant(DropRecord)}: collector.drop(); continue")

        arguments = f"{source.constant(origin)}, {values}, {scope.current}, {into}, {owner.record}"
        with source.block(f"if ({record} := collector.record({arguments})) is not None"):
            if block.action is not None:
                source.line(f"{record}.deletes = {deletes}")
                source.line(f"{record}.replaces = {action} == 'replace'")
            if block is self.layout:
                source.line(f"{record}.updated_at = at")
                if block.action is not None:
                    source.line(f"{record}.is_read = {action} == 'read'")
            if hidden := dict.fromkeys(plan.blank & rules.keys()):
                source.line(f"{record}.values = {record}.values | {source.constant(hidden)}")
            with source.block(f"if not {deletes}"):
                source.line("pass")
                self._collections(compiled, scope, Owner(record, values, frozenset(rules)))

    def _collections(self, rules: ListRules, scope: Scope, owner: Owner) -> None:
        source, origin = self.source, rules.origin
        for name, lists in rules.block.collections.items():
            table = origin.table.children[name]
            if self.plan.is_off(table) or not lists:
                continue
            into, present, needed = source.variable("items"), [], []
            tests = self.covers.setdefault(table.name, [])
            slot = f"{owner.record}.collections[{source.constant(name)}]"
            source.line(f"{into} = {slot} = {self._new_items(lists)}")
            for number, inner in enumerate(lists):
                place = f"{origin.pointer}/{name}/{number}"
                condition = "" if inner.update_where is True else inner.update_where
                pointer = Origin(table, origin.layout, place, tuple(inner.scope), condition)
                with located(name if len(lists) == 1 else f"{name}[{number}]"):
                    compiled, there = self._list(inner, pointer, scope, into, owner)
                    rules.lists.append(compiled)
                    present.append(there)
                    with located("update_where"):
                        record_condition(condition or None, table)
                    with located("covers"):
                        covers = record_condition(inner.covers, table)
                    tests.append(covers)
                    if inner.covers is not None and len(lists) > 1:
                        absent = f"{into}.absent_lists += ({len(tests) - 1},)"
                        source.line(f"if not all({there}): {absent}")
                    else:
                        needed.append(there)
            if self._is_complete(lists):
                whole = (
                    f"all({' + '.join(needed)})"
                    if needed
                    else f"any(map(all, [{', '.join(present)}]))"
                )
                source.line(f"{into}.whole = {whole}")

    def _lets(self, lets: dict[str, str | Rule], scope: Scope) -> Scope:
        for name, rule in lets.items():
            variable = self.source.variable("let")
            failed = f"{variable} = {self.source.call(FailedLet, 'refusal')}"
            with located(f"let {name}"), self._refusable(failed):
                if name in _RESERVED:
                    raise DefinitionError(f"${name} has a meaning already; choose another name")
                self.source.line(f"{variable} = {self.values.nodes(rule, scope)}")
            scope = scope.with_variables(**{name: variable})
        return scope

    def _setting(
        self,
        rule: str | Rule | None,
        name: str,
        variable: str,
        cast: Callable[[Any], Any],
        origin: Origin,
        scope: Scope,
    ) -> None:
        """A rule that fills no field, but without which the record cannot be applied."""
        self.source.line(f"{variable} = None")
        if rule is not None:
            with located(name):
                site = self.source.constant(
                    Site(origin, name, _sole_path(rule), holds_record=True, holds_collections=True)
                )
                with self._refusable(f"collector.refuse({site}, refusal)"):
                    value = self.values.value(rule, scope)
                    self.source.line(f"{variable} = {self.source.call(cast, value)}")

    def _time(self, value: Any) -> int | None:
        return None if value in (None, MISSING, "") else microseconds(to_utc(value, self.zone))

    def _site(self, origin: Origin, name: str, rule: Rule) -> tuple[Site, Cast]:
        """A field's rule as problems know it, and its last step."""
        table = origin.table
        definition = table.definition.fields[name]
        cast = field_cast(definition, self.zone, is_key=name in table.definition.key)
        corrections = self.plan.bundle.rule_set.corrections.get(table.field_path(name), {})
        try:
            corrected = {old: cast(exact(new)) for old, new in corrections.items()}
        except InvalidValueError as refusal:
            raise DefinitionError(f"a correction does not fit: {refusal.reason}") from None
        site = Site(origin, name, _sole_path(rule), corrected, definition.mandatory, note=rule.note)
        return site, cast

    def _field(self, origin: Origin, name: str, rule: Rule, scope: Scope, values: str) -> None:
        source, table = self.source, origin.table
        definition, is_key = table.definition.fields[name], name in table.definition.key
        site, cast = self._site(origin, name, rule)
        slot, is_stated = f"{values}[{source.constant(name)}]", "True"
        if rule.stays_unless is not None and not is_key:
            is_stated = self.values.condition(rule.stays_unless, scope)
            rule = rule.model_copy(update={"stays_unless": None})

        refuse = f"{slot} = collector.refuse({source.constant(site)}, refusal)"
        with self._refusable(refuse), source.block(f"if {is_stated}"):
            value = self._read(rule, scope)
            fits = None
            if definition.type == "integer":
                fits = f"type(value) is int and {-MAX_INTEGER} <= value <= {MAX_INTEGER}"
            elif definition.type == "text" and not is_key and not definition.values:
                fits = "type(value) is str and value.isprintable()"
            may_stay = self.layout.mode != "snapshot" and not is_key
            if fits or may_stay:
                source.line(f"value = {value}")
                value = "value"
            result = source.memoized_call(lambda one: cast(None if one is MISSING else one), value)
            line = f"{slot} = value if {fits} else {result}" if fits else f"{slot} = {result}"
            skipped = source.constant([MISSING, *self.layout.unchanged_values()])
            source.line(f"if value not in {skipped}: {line}" if may_stay else line)

    def _read(self, rule: Rule, scope: Scope) -> str:
        """The rule's value. The commonest rule, a plain path in JSON, costs no call."""
        source = self.source
        path = parse_path(rule.from_) if rule.from_ is not None and rule.when is None else None
        inline = path and path.start == CURRENT and not (self.paths.xml or rule.stays_unless)
        names = self.paths.plain_names(path) if path and inline else None
        if not names:
            return self.values.value(rule, scope)
        members = "".join(f"[{source.constant(name)}]" for name in names)
        source.line(f"try: value = {scope.current}[0]{members}")
        source.line(f"except (KeyError, TypeError): value = {source.constant(MISSING)}")
        return self.values.after_path(rule, "value", scope)


def _sole_path(rule: str | Rule) -> str | None:
    paths = source_paths(rule)
    return paths[0] if len(paths) == 1 else None
