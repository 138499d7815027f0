"""Compiles a layout to its fast function."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from matchwire.definitions import DefinitionError
from matchwire.rules import tree
from matchwire.rules.casts import MAX_INTEGER, MAX_KEY_BYTES
from matchwire.rules.compile_layout import LayoutCompiler, MapFunction, Owner
from matchwire.rules.compile_values import lets_needed, paths_used, rules_within
from matchwire.rules.containers import implied_container
from matchwire.rules.fast import runtime
from matchwire.rules.fast.code import Code, Unsupported, Value
from matchwire.rules.fast.places import FastScope, Place, Variable
from matchwire.rules.fast.values import FastValues, SharedCounters
from matchwire.rules.model import Block, Layout, Rule, long_form
from matchwire.rules.paths import parse_path
from matchwire.rules.plan import Plan, blocks_within, rules_of
from matchwire.rules.problems import DropRecord, InvalidValueError
from matchwire.rules.records import Origin, Record
from matchwire.rules.steps import StepContext
from matchwire.rules.tree import MISSING


def compile_fast(layout: Layout, plan: Plan, steps: StepContext) -> MapFunction | None:
    """For a layout that compiles. One with actions has none: its documents are small."""
    blocks = list(blocks_within(layout))
    lets = [rule for block in blocks for rule in block.let.values()]
    # A `let` may be worked out both ways, and would count twice.
    counts = any(part.numbered for rule in lets for part in rules_within(rule))
    if counts or any(block.action is not None for block in blocks):
        return None
    # Python limits how deeply loops can nest.
    with suppress(Unsupported, DefinitionError, RecursionError):
        return FastCompiler(layout, plan, steps).function()
    return None


class FastCompiler(LayoutCompiler):
    value_compiler = SharedCounters

    def __init__(self, layout: Layout, plan: Plan, steps: StepContext) -> None:
        self.code = Code()
        super().__init__(layout, plan, steps, self.code)
        self.fast = FastValues(self.code, self.values, is_typed=layout.is_typed)
        self.walker = self.fast.walker
        self.may_drop = any(lookup.on_miss == "drop" for lookup in steps.lookups.values())

    def function(self) -> MapFunction:
        code, layout = self.code, self.layout
        with code.loop("def map_document(document, meta, collector)"):
            top = Place(code.assign("document[0]"), 0, node="document")
            top = replace(top, kind="xml") if layout.format == "xml" else top
            scope = FastScope(top, top).with_variable("meta", _given("meta[0]", "meta"))
            if layout.format == "table":
                header = code.assign(f"{code.call(tree.header_nodes, 'document')}[0]")
                scope = scope.with_variable("header", _given(f"{header}[0]", header))
            if layout.when is not None:
                code.line(f"if not {self.fast.holds(layout.when, scope)}: return None")
            code.line(f"roots = {self._new_items([layout])}")
            origin = Origin(self.plan.root, layout.name, layout.name)
            there = self._fast_list(layout, origin, scope, "roots", "None")
            code.line(f"roots.whole = {bool(layout.complete)} and all({there})")
            code.line(f"return roots if any({there}) else None")
        function: MapFunction = code.function("map_document")
        return function

    def _fast_list(
        self, block: Block, origin: Origin, outer: FastScope, into: str, parent: str
    ) -> str:
        code = self.code
        counters, outer_counters = code.reserve_line(), self.values.counters
        self.values.counters = []
        previous = code.assign("()", "previous")
        records = code.assign(f"{into}.records", "records")

        def write(item: Place, where: str | None) -> None:
            with code.block(f"if {item.value} is not None"), self._droppable():
                scope, lets = self._item_scope(item, outer), dict(block.let)
                for name in lets_needed(lets, [Rule(value=None, when=where)]):
                    scope = scope.with_variable(name, self.fast.let(lets.pop(name), scope))
                with code.block(f"if {where is None or self.fast.holds(where, scope)}"):
                    scope = scope.with_variable("previous", Variable(None, lambda: previous))
                    for name, rule in lets.items():
                        scope = scope.with_variable(name, self.fast.let(rule, scope))
                    node = self._fast_record(block, origin, scope, into, records, parent)
                    if _uses_previous(block):
                        code.line(f"{previous} = ({node},)")

        try:
            with code.attempt():
                there = self._containers(block, outer)
                for item in self._own_items(block, outer):
                    write(item, block.where)
        except Unsupported:
            scope = self.fast.careful_scope([rule for _, rule in rules_of(block)], outer)
            nodes, there = self._chosen(block, origin, scope, into, Owner(parent))
            with code.loop(f"for {(node := code.variable('node'))} in {nodes}"):
                value = code.assign(f"{node}[0]", "item")
                write(Place(value, code.level, kind=outer.document.kind, node=node), None)
        counters("; ".join(f"{name} = {{}}" for name in self.values.counters))
        self.values.counters = outer_counters
        return there

    @contextmanager
    def _droppable(self) -> Iterator[None]:
        # Python allows twenty nested loops and `try`s, so none is spent for nothing.
        with self.code.block("try" if self.may_drop else "if True"):
            yield
        if self.may_drop:
            self.code.line(f"except {self.code.constant(DropRecord)}: collector.drop()")

    def _own_items(self, block: Block, scope: FastScope) -> Iterator[Place]:
        # `where` would have to see the outer list's `$previous` and `let`s where fields do not.
        shadows = block.let.keys() & scope.variables.keys()
        if block.order_by or (block.where is not None and (shadows or _uses_previous(block))):
            raise Unsupported
        for each in block.each:
            if not isinstance(each, str):
                raise Unsupported
            yield from self.walker.places(parse_path(each), scope, items=True)

    def _containers(self, block: Block, scope: FastScope) -> str:
        """A variable that says which of a list's containers are there."""
        code, flags = self.code, []
        if block.container is not None:
            containers = [(parse_path(block.container), False)]
        else:
            paths = (parse_path(each) for each in block.each if isinstance(each, str))
            containers = [implied_container(path, xml=self.paths.xml) for path in paths]
        for path, is_list in containers:
            flags.append(flag := code.assign("False", "there"))
            for place in self.walker.places(path, scope):
                test = f"not {code.call(tree.is_null, place.value)}"
                if is_list:
                    others = code.call(runtime.is_container, place.value)
                    test = f"type({place.value}) is list or {others}"
                code.line(f"if {test}: {flag} = True")
        return code.assign(f"[{', '.join(flags)}]", "there")

    def _item_scope(self, item: Place, outer: FastScope) -> FastScope:
        def as_nodes() -> str:
            return self.code.assign(f"({self.walker.node(item)},)", "nodes")

        variable = Variable(lambda: iter([item]), as_nodes)
        return replace(outer, current=item).with_variable("item", variable)

    def _fast_record(
        self, block: Block, origin: Origin, scope: FastScope, into: str, records: str, parent: str
    ) -> str:
        """Returns the variable that holds the record's node."""
        code, table = self.code, origin.table
        inherited = set(scope.records["parent"][1]) if scope.records else set()
        plan = self.plan.block(self.layout, table, block, inherited)
        updated_at = "None"
        if block is self.layout and self.layout.updated_at is not None:
            stated = self.fast.value(self.layout.updated_at, scope)
            updated_at = code.remembered(self._time, stated).code
        fields: dict[str, Value] = {}
        inner = replace(scope, records={**scope.records, "record": (code.level, fields)})
        for name, rule in plan.rules.items():
            fields[name] = self._fast_field(origin, name, rule, inner)

        slots = dict.fromkeys(sorted(plan.blank - fields.keys()), "None")
        slots |= {name: value.code for name, value in fields.items()}
        values = "{" + ", ".join(f"{code.constant(n)}: {slot}" for n, slot in slots.items()) + "}"
        if self.layout.mode == "patch":
            values = code.assign(code.call(runtime.mentioned, values), "values")
        node, record = self.walker.node(scope.current), code.variable("record")
        place = f"{code.constant(origin)}, {values}, {node}, {into}, {parent}"
        code.line(f"if collector.is_busy: {record} = collector.record({place})")
        with code.block("else"):
            # Setting the slots here takes a third of the time of a call to __init__.
            index = f"len({records}) + {into}.unidentified"
            key = "".join(f"{fields[name].code}, " for name in table.definition.key)
            code.line(f"{record} = {code.call(object.__new__, code.constant(Record))}")
            code.line(f"{record}.position = collector.position = collector.position + 1")
            code.line(f"{record}.key = ({key or index + ','}); {record}.values = {values}")
            code.line(f"{record}.node = {node}; {record}.origin = {code.constant(origin)}")
            code.line(f"{record}.parent = {parent}; {record}.index = {index}")
            code.line(f"{record}.held = {record}.holds_collections = {record}.deletes = False")
            code.line(f"{record}.updated_at = None; {record}.collections = {{}}")
            code.line(f"{records}.append({record})")
        hidden = dict.fromkeys(plan.blank & fields.keys())
        if hidden or block.collections or updated_at != "None":
            with code.block(f"if {record} is not None"):
                code.line(f"{record}.updated_at = {updated_at}")
                if hidden:
                    code.line(f"{record}.values |= {code.constant(hidden)}")
                below = replace(scope, records={"parent": (code.level, fields)})
                self._fast_collections(block, origin, below, record)
        return node

    def _fast_collections(
        self, block: Block, origin: Origin, scope: FastScope, record: str
    ) -> None:
        code = self.code
        # Records in a circle would have to wait for the garbage collector, which is slow.
        parent = code.assign(code.call(runtime.childless, record), "parent")
        for name, lists in block.collections.items():
            table = origin.table.children[name]
            if self.plan.is_off(table) or not lists:
                continue
            into, present = code.assign(self._new_items(lists), "items"), []
            code.line(f"{record}.collections[{code.constant(name)}] = {into}")
            for number, inner in enumerate(lists):
                pointer = Origin(table, origin.layout, f"{origin.pointer}/{name}/{number}")
                present.append(self._fast_list(inner, pointer, scope, into, parent))
            if self._is_complete(lists):
                code.line(f"{into}.whole = all({' + '.join(present)})")

    def _fast_field(self, origin: Origin, name: str, rule: str | Rule, scope: FastScope) -> Value:
        code, result = self.code, self.code.variable("field")
        site, cast = self._site(origin, name, long_form(rule))
        definition = origin.table.definition.fields[name]
        is_key = name in origin.table.definition.key

        def write() -> Value:
            value = self.fast.value(rule, scope)
            given, ways = value.code, list[tuple[str, str]]()
            if definition.type == "integer":
                ways = [(f"type({given}) is int and 0 <= {given} <= {MAX_INTEGER}", given)]
            elif definition.type == "text" and not definition.values:
                # No character takes more than four bytes.
                short = f" and 0 < len({given}) <= {MAX_KEY_BYTES // 4}" * is_key
                ways = [
                    (f"type({given}) is str{short} and {given}.isprintable()", given),
                    (f"type({given}) is int and 0 <= {given} <= {MAX_INTEGER}", f"str({given})"),
                ]
            if self.layout.mode == "patch" and not is_key:
                skipped = code.constant([MISSING, *self.layout.unchanged_values()])
                ways.insert(0, (f"{given} in {skipped}", code.missing))
            for number, (test, then) in enumerate(ways):
                code.line(f"{'elif' if number else 'if'} {test}: {result} = {then}")
            with code.block("else" if ways else "if True"):
                general = code.remembered(lambda v: cast(None if v is MISSING else v), value)
                code.line(f"{result} = {general.code}")
            return Value(result)

        with code.block("try"):
            code.line(f"{(slot := code.variable('field'))} = {code.once(write).code}")
        refused = f"collector.refuse({code.constant(site)}, refusal)"
        code.line(f"except {code.constant(InvalidValueError)} as refusal: {slot} = {refused}")
        return Value(slot)


def _given(value: str, node: str) -> Variable:
    return Variable(lambda: iter([Place(value, 0, node=node)]), lambda: f"({node},)")


def _uses_previous(block: Block) -> bool:
    rules = (rule for inner in blocks_within(block) for _, rule in rules_of(inner))
    return any(path.start == "previous" for rule in rules for path in paths_used(rule))
