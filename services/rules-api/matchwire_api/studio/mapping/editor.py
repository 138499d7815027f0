"""One user's editing state for a feed: the rules, the example, their preview, undo and redo."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from matchwire import formats
from matchwire.definitions import DefinitionError, parse
from matchwire.feedtypes import FeedType, root_table
from matchwire.rules import GlobalRules, RuleSet
from matchwire.suggest import CannotSuggest, Evidence, suggest_list
from matchwire.suggest.samples import ParsedSample, read_sample
from matchwire_api.studio.mapping import edits
from matchwire_api.studio.mapping.pairing import lists_above
from matchwire_api.studio.mapping.previewing import PreviewResult, mapper_of, result_of
from matchwire_api.studio.mapping.source import SourceTree
from matchwire_api.studio.mapping.suggestions import PendingSuggestion, SuggestionSet, pending
from matchwire_api.studio.mapping.view import EditError, Pointer, RuleData, View

_MAX_UNDO = 100


@dataclass(frozen=True)
class Example:
    name: str
    content: bytes


@dataclass(frozen=True)
class PreparedEdit:
    """Made ready by `prepare`, `undoing` or `redoing`; nothing has changed until `commit`."""

    label: str
    view: View
    result: PreviewResult
    past: list[tuple[str, RuleData]]
    future: list[tuple[str, RuleData]]


def normalised(rules: RuleData) -> RuleData:
    if not rules.get("layouts"):
        return {name: part for name, part in rules.items() if name != "layouts"}
    return parse(RuleSet, rules).as_written()


class RuleEditor:
    """Methods that read or map the example are CPU-bound: call them in a thread."""

    def __init__(self, feed_type: FeedType, shared: GlobalRules, rules: RuleData) -> None:
        self.feed_type = feed_type
        rules = normalised(rules)
        first = rules["layouts"][0]["name"] if rules.get("layouts") else "main"
        self.view = View(rules, first, root_table(feed_type), None, shared)
        self.example: Example | None = None
        self.result = self.before = PreviewResult()
        self.suggestions: list[SuggestionSet] = []
        self.ignored: set[str] = set()
        self.past: list[tuple[str, RuleData]] = []
        self.future: list[tuple[str, RuleData]] = []

    def open(self, example: Example) -> None:
        """Goes to the layout that fits the example, or else to a new one."""
        view, sample = replace(self.view, source=None), None
        name = edits.free_name("main", [layout["name"] for layout in view.layouts])
        try:
            mapper = mapper_of(view) if view.layouts else None
        except DefinitionError:
            mapper, name = None, view.layout_name
        if mapper:
            mapped = mapper.map(example.content, {"filename": example.name})
            if mapped.layout:
                layout, name = mapper.layouts[mapped.layout].layout, mapped.layout
                sample = ParsedSample(example.content, layout.format, {}, mapped.tree)
        try:
            source = SourceTree(sample or read_sample(example.content))
        except formats.UnreadableDocumentError as error:
            advice = f" ({error.hint})" if error.hint else ""
            raise EditError(f"“{example.name}” cannot be read: {error.message}{advice}") from None
        if not source.root.children:
            raise EditError(f"“{example.name}” has no fields; take a document with data in it")
        self._show(replace(view, layout_name=name, source=source), example)

    def go_to(self, layout_name: str) -> None:
        """A layout's rules, with no example."""
        self._show(replace(self.view, layout_name=layout_name, source=None), None)

    def _show(self, view: View, example: Example | None) -> None:
        self.result = self.before = result_of(view, example.name if example else "")
        self.view, self.example, self.suggestions = view, example, []

    def pending(self) -> list[PendingSuggestion]:
        return pending(self.view, self.suggestions, self.ignored)

    def suggest_within(self, pointer: Pointer) -> None:
        """For a list that a person has paired, which the first suggestions may not have seen."""
        view = self.view.copy()
        if not (view.source and (paths := lists_above(view, pointer))):
            return
        with suppress(CannotSuggest, DefinitionError):
            found = suggest_list(
                [view.source.sample.data],
                self.feed_type,
                ".".join(name for name, _ in pointer),
                paths[-1],
                paths[:-1],
                Evidence(previous=parse(RuleSet, view.rules)),
            )
            if pointer:
                (view.block(pointer[:-1]) or {})["collections"][pointer[-1][0]] = [found.block]
            else:
                edits.put_block(view, (), found.block)
            view.rules["lookups"] = view.rules.get("lookups", {}) | found.lookups
            explanations = [asdict(rule) for rule in found.rules]
            self.suggestions.append(SuggestionSet.of(view, view.rules, explanations))

    def preview_rules(self, rules: RuleData) -> tuple[View, PreviewResult]:
        """Raises EditError for rules that cannot run, unless today's cannot either."""
        try:
            view = replace(self.view, rules=normalised(rules))
        except DefinitionError as error:
            raise EditError(str(error)) from None
        result = result_of(view, self.example.name if self.example else "")
        if result.fault and not self.result.fault:
            raise EditError(f"the rules could not run like that: {result.fault}")
        return view, result

    def prepare(self, label: str, rules: RuleData) -> PreparedEdit:
        past = [*self.past, (label, self.view.rules)][-_MAX_UNDO:]
        return PreparedEdit(label, *self.preview_rules(rules), past, [])

    def undoing(self) -> PreparedEdit:
        if not self.past:
            raise EditError("there is nothing to undo")
        label, rules = self.past[-1]
        future = [*self.future, (label, self.view.rules)]
        return PreparedEdit(f"Undone: {label}", *self._restored(rules), self.past[:-1], future)

    def redoing(self) -> PreparedEdit:
        if not self.future:
            raise EditError("there is nothing to redo")
        label, rules = self.future[-1]
        past = [*self.past, (label, self.view.rules)]
        return PreparedEdit(label, *self._restored(rules), past, self.future[:-1])

    def adopting(self, rules: RuleData) -> PreparedEdit:
        """Someone else's rules. Undoing would now undo their work too, so it starts afresh."""
        return PreparedEdit("", *self._restored(normalised(rules)), [], [])

    def _restored(self, rules: RuleData) -> tuple[View, PreviewResult]:
        view = replace(self.view, rules=rules)
        return view, result_of(view, self.example.name if self.example else "")

    def commit(self, change: PreparedEdit) -> None:
        self.before, self.result, self.view = self.result, change.result, change.view
        self.past, self.future = change.past, change.future
