"""The one mapping engine: a bundle, compiled, from a document's bytes to its records."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import takewhile
from typing import Any

from matchwire import formats
from matchwire.feedtypes import Table, root_table
from matchwire.rules.checks import Checks
from matchwire.rules.collector import Collector, merge_repeats
from matchwire.rules.compile_layout import CompiledLayout, LayoutCompiler, MapFunction
from matchwire.rules.dates import stated_zone
from matchwire.rules.fast.layout import compile_fast
from matchwire.rules.fast.runtime import Surprise
from matchwire.rules.model import Bundle, Layout
from matchwire.rules.parts import Parts, parts_of
from matchwire.rules.pieces import Cut, cut_of
from matchwire.rules.plan import Plan
from matchwire.rules.problems import DocumentRejectedError, InvalidValueError, Problem, shown
from matchwire.rules.records import Items, Mapped
from matchwire.rules.renames import parse_place, parse_renames
from matchwire.rules.respelling import in_rules_spelling
from matchwire.rules.source import located
from matchwire.rules.steps import StepContext
from matchwire.rules.tree import Node, document_node

Meta = Mapping[str, Any]
"""What `$meta` holds: `filename`, `headers`, `query` and `key`, where the document has them."""

MAX_RECORDS = 150_000
"""A worker holds all of a document's changes at once, and needs up to 12 KB for each."""


class Mapper:
    fast_after = 2000
    """How many records a layout maps carefully before a second compilation is worth its time."""

    def __init__(self, bundle: Bundle) -> None:
        """Raises DefinitionError, which names the rule at fault."""
        self.bundle = bundle
        self.root: Table = root_table(bundle.feed_type)
        self.plan = Plan(bundle, self.root)
        self.checks = Checks(self.plan)
        rule_set = bundle.rule_set
        with located("zone"):
            zone = stated_zone(rule_set.zone)
        self.lookups = bundle.lookups()
        with located("renamed"):
            self._renames = list(parse_renames(rule_set.renamed))
        self._new_names = frozenset(name for rename in self._renames for name in rename.new)
        with located("unwatched"):
            self.unwatched = frozenset(map(parse_place, rule_set.unwatched))
        self.layouts: dict[str, CompiledLayout] = {}
        self.fast: dict[str, Callable[[], MapFunction | None]] = {}
        """For each layout, gives its fast function, which is compiled when first wanted."""
        self._mapped = Counter[str]()
        self._cuts: dict[str, Cut | None] = {}
        self._parts: dict[str, Parts | None] = {}
        for layout in rule_set.layouts:
            steps = StepContext(self.lookups, zone, is_table=layout.format == "table")
            with located(f"layout {layout.name}"):
                self.layouts[layout.name] = LayoutCompiler(layout, self.plan, steps).compile()
            self.fast[layout.name] = cache(partial(compile_fast, layout, self.plan, steps))

    def map(self, data: bytes, meta: Meta | None = None) -> Mapped:
        """Never raises for bad input: what cannot be mapped comes back as problems."""
        return self.map_with_tree(data, meta)[0]

    def map_with_tree(
        self, data: bytes, meta: Meta | None = None, read: Mapping[str, object] | None = None
    ) -> tuple[Mapped, object]:
        """Also gives the tree that the fitting layout read, or None.

        `read` has the trees of the layouts that need not read the document again.
        """
        try:
            data = formats.unpack(data)
            for layout, tree in self._readings(data, read or {}):
                with suppress(InvalidValueError):
                    if mapped := self.map_tree(layout, tree, meta):
                        return mapped, tree
            problem = _no_layout(data)
        except formats.UnreadableDocumentError as error:
            problem = Problem("unreadable_document", error.message, error.kind, error.hint)
        return Mapped(None, Items(), [problem]), None

    def map_tree(self, compiled: CompiledLayout, tree: object, meta: Meta | None) -> Mapped | None:
        """None if the layout does not fit."""
        layout = compiled.layout
        # Any line of text, such as an error reply, is a table with no rows.
        if isinstance(tree, formats.Rows) and not tree and compiled.names.isdisjoint(tree.header):
            return None
        try:
            roots, collector = self._run(compiled, document_node(tree), meta)
        except DocumentRejectedError as refused:
            return Mapped(None, Items(), [refused.problem])
        if roots is None:
            return None
        if collector.position > MAX_RECORDS:
            reason = f"the document gives more than {MAX_RECORDS:,} records"
            hint = "send it as several smaller documents"
            return Mapped(
                None, Items(), [Problem("unreadable_document", reason, "too_large", hint)]
            )
        merge_repeats(roots, collector.problems)
        if is_partial(meta):
            _not_whole(roots)
        return Mapped(layout.name, roots, collector.problems, collector.position)

    def _run(
        self, compiled: CompiledLayout, document: Node, meta: Meta | None
    ) -> tuple[Items | None, Collector]:
        name, meta_node = compiled.layout.name, (dict(meta or {}), None, None)
        if self._mapped[name] >= self.fast_after and (fast := self.fast[name]()):
            with suppress(Surprise, InvalidValueError):
                return fast(document, meta_node, collector := Collector()), collector
        roots = compiled.map(document, meta_node, collector := Collector())
        self._mapped[name] += collector.position
        return roots, collector

    def cut(self, name: str) -> Cut | None:
        """How a layout's documents fall into pieces, if they do."""
        if name not in self._cuts:
            self._cuts[name] = None
            if self._can_cut(name):
                self._cuts[name] = cut_of(self.layouts[name], self._before(name), self.plan)
        return self._cuts[name]

    def parts(self, name: str) -> Parts | None:
        """How a layout's collections fall into parts, if they do."""
        if name not in self._parts:
            self._parts[name] = None
            if self._can_cut(name):
                self._parts[name] = parts_of(self.layouts[name], self._before(name), self.plan)
        return self._parts[name]

    def _can_cut(self, name: str) -> bool:
        return name in self.layouts and bool(self.root.key) and not self._renames

    def _before(self, name: str) -> Iterator[Layout]:
        return takewhile(lambda layout: layout.name != name, self.bundle.rule_set.layouts)

    def read(self, compiled: CompiledLayout, data: bytes) -> object:
        """A new tree of an unpacked document, spelled as the layout's rules spell it."""
        layout, names = compiled.layout, compiled.names | self._new_names
        tree = formats.read(data, layout.format, layout.read, names)
        if layout.ignore_case:
            tree = in_rules_spelling(tree, names)
        for rename in self._renames:
            rename.undo(tree)
        return tree

    def _readings(
        self, data: bytes, read: Mapping[str, object]
    ) -> Iterator[tuple[CompiledLayout, object]]:
        """The document as each layout of its format reads it. Raises if none of them can."""
        candidates = formats.candidate_formats(data)
        trees: dict[object, object] = {}
        errors: dict[object, formats.UnreadableDocumentError] = {}
        for compiled in self.layouts.values():
            layout = compiled.layout
            names = compiled.names if layout.format == "table" else frozenset()
            way = (layout.format, layout.read, names, layout.ignore_case and compiled.names)
            as_json = layout.format == "xml" and layout.read.json_too and candidates[0] == "json"
            if (layout.format not in candidates and not as_json) or way in errors:
                continue
            if layout.name in read:
                yield compiled, read[layout.name]
                continue
            try:
                if way not in trees:
                    trees[way] = self.read(compiled, data)
            except formats.UnreadableDocumentError as error:
                errors[way] = error
                continue
            yield compiled, trees[way]
        if errors and not trees:
            raise next(iter(errors.values()))
        if not trees and candidates[0] in ("json", "xml"):
            # Broken markup is the better diagnosis, even where no layout takes this format.
            formats.read(data, candidates[0], formats.ReadOptions(), frozenset())


def is_partial(meta: Meta | None) -> bool:
    """A pull plan could not fetch all items, so those that are absent are not gone."""
    return bool(meta and meta.get("partial"))


def _not_whole(items: Items) -> None:
    items.whole = False
    for record in items.records:
        for collection in record.collections.values():
            _not_whole(collection)


def _no_layout(data: bytes) -> Problem:
    start = " ".join(data[:600].decode(errors="replace").split())
    return Problem(
        "no_layout",
        f"no layout of the rules fits this document, which starts {shown(start, 300)}",
        hint="it may be the provider's error reply; if it is data in a new shape, add a layout",
    )
