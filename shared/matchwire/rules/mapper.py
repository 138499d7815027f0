"""The one mapping engine: a bundle, compiled, from a document's bytes to its records."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from matchwire import formats
from matchwire.feedtypes import Table, root_table
from matchwire.rules.checks import Checks
from matchwire.rules.collector import Collector, merge_repeats
from matchwire.rules.compile_layout import CompiledLayout, LayoutCompiler
from matchwire.rules.dates import stated_zone
from matchwire.rules.images import mark_images
from matchwire.rules.matching_rules import MatchingRules
from matchwire.rules.message_rules import message_bundle
from matchwire.rules.model import Bundle
from matchwire.rules.plan import Plan, blocks_within
from matchwire.rules.problems import DocumentRejectedError, InvalidValueError, Problem, shown
from matchwire.rules.records import Items, Mapped
from matchwire.rules.renames import parse_member_path, parse_renames
from matchwire.rules.respelling import in_rules_spelling
from matchwire.rules.source import located
from matchwire.rules.steps import StepContext
from matchwire.rules.tree import document_node

Meta = Mapping[str, Any]
"""What `$meta` holds: `filename`, `headers`, `query` and `key`, where the document has them."""


class Mapper:
    def __init__(self, bundle: Bundle) -> None:
        """Raises DefinitionError, which names the rule at fault."""
        self.bundle = bundle
        self.root: Table = root_table(bundle.feed_type)
        self.plan = Plan(bundle, self.root)
        self.checks = Checks(self.plan)
        rule_set = bundle.rule_set
        self.matching = MatchingRules(rule_set, self.root)
        with located("zone"):
            zone = stated_zone(rule_set.zone)
        self.lookups = bundle.lookups()
        with located("renamed"):
            self._renames = list(parse_renames(rule_set.renamed))
        self._new_names = frozenset(name for rename in self._renames for name in rename.new)
        with located("unwatched"):
            self.unwatched = frozenset(map(parse_member_path, rule_set.unwatched))
        self.layouts: dict[str, CompiledLayout] = {}
        for layout in rule_set.layouts:
            steps = StepContext(self.lookups, zone, is_table=layout.format == "table")
            with located(f"layout {layout.name}"):
                self.layouts[layout.name] = LayoutCompiler(layout, self.plan, steps).compile()
        blocks = [block for layout in rule_set.layouts for block in blocks_within(layout)]
        self.has_bulk_updates = any(block.update_where for block in blocks)
        self._has_actions = any(block.action for block in blocks)
        self.is_stream = bool(rule_set.messages or rule_set.heartbeat_seconds)
        with located("messages"):
            of_messages = message_bundle(bundle)
            self.messages = Mapper(of_messages) if of_messages else None

    def map(
        self,
        data: bytes,
        meta: Meta | None = None,
        trees: Mapping[object, object] | None = None,
        new_collector: Callable[[], Collector] = Collector,
    ) -> Mapped:
        """Never raises for bad input: what cannot be mapped comes back as problems.

        `trees` are readings of the document that the caller has already, by `reading_key`.
        """
        try:
            data = formats.unpack(data)
            for layout, tree in self._readings(data, dict(trees or {})):
                with suppress(InvalidValueError):
                    if mapped := self.map_tree(layout, tree, meta, new_collector()):
                        return mapped
            problem = _no_layout(data)
        except formats.UnreadableDocumentError as error:
            problem = _unreadable(error)
        return Mapped(None, Items(), [problem])

    def map_with_each_layout(self, data: bytes, meta: Meta | None) -> Iterator[Mapped]:
        """Of all that fit. What none of them can read gives nothing."""
        with suppress(formats.UnreadableDocumentError):
            for layout, tree in self._readings(formats.unpack(data), {}):
                with suppress(InvalidValueError):
                    if mapped := self.map_tree(layout, tree, meta):
                        yield mapped

    def map_tree(
        self,
        compiled: CompiledLayout,
        tree: object,
        meta: Meta | None,
        collector: Collector | None = None,
    ) -> Mapped | None:
        """None if the layout does not fit."""
        layout, collector = compiled.layout, collector or Collector()
        # Any line of text, such as an error reply, is a table with no rows.
        if isinstance(tree, formats.Rows) and not tree and compiled.names.isdisjoint(tree.header):
            return None
        try:
            roots = compiled.map(document_node(tree), (dict(meta or {}), None, None), collector)
            collector.check_budget()
        except DocumentRejectedError as refused:
            return Mapped(None, Items(), [refused.problem])
        if roots is None:
            return None
        merge_repeats(roots, collector.problems)
        if self._has_actions:
            mark_images(roots)
        ragged = tree.ragged if isinstance(tree, formats.Rows) else ()
        roots.unidentified += len(ragged)
        collector.problems += [_unreadable(error, layout.name) for error in ragged]
        # A ragged row's key may have shifted too, so it could belong to any record.
        if ragged or is_partial(meta):
            roots = _not_whole(roots)
        return Mapped(layout.name, roots, collector.problems, tree)

    def read(self, compiled: CompiledLayout, data: bytes) -> object:
        """A new tree of an unpacked document, spelled as the layout's rules spell it."""
        layout, names = compiled.layout, compiled.names | self._new_names
        tree = formats.read(data, layout.format, layout.read, names, allow_ragged_rows=True)
        if layout.ignore_case:
            tree = in_rules_spelling(tree, names)
        for rename in self._renames:
            rename.undo(tree)
        return tree

    def _readings(
        self, data: bytes, trees: dict[object, object]
    ) -> Iterator[tuple[CompiledLayout, object]]:
        """The document as each layout of its format reads it. Raises if none of them can."""
        candidates = formats.candidate_formats(data)
        errors: dict[object, formats.UnreadableDocumentError] = {}
        for compiled in self.layouts.values():
            layout, way = compiled.layout, reading_key(compiled)
            as_json = layout.format == "xml" and layout.read.json_too and candidates[0] == "json"
            if (layout.format not in candidates and not as_json) or way in errors:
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


def reading_key(compiled: CompiledLayout) -> object:
    """Equal for the layouts that read a document into the same tree."""
    layout = compiled.layout
    uses_names = layout.format == "table" or layout.ignore_case
    return layout.format, layout.read, layout.ignore_case, uses_names and compiled.names


def is_partial(meta: Meta | None) -> bool:
    """A pull plan could not fetch all items, so those that are absent are not gone."""
    return bool(meta and meta.get("partial"))


def _not_whole(items: Items) -> Items:
    records = [
        replace(record, collections={n: _not_whole(one) for n, one in record.collections.items()})
        for record in items.records
    ]
    return replace(items, records=records, whole=False)


def _unreadable(error: formats.UnreadableDocumentError, layout: str | None = None) -> Problem:
    return Problem("unreadable_document", error.message, error.kind, error.hint, layout=layout)


def _no_layout(data: bytes) -> Problem:
    start = " ".join(data[:600].decode(errors="replace").split())
    return Problem(
        "no_layout",
        f"no layout of the rules fits this document, which starts {shown(start, 300)}",
        hint="it may be the provider's error reply; if it is data in a new shape, add a layout",
    )
