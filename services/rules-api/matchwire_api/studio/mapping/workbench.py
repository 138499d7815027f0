"""One person's work on one feed: the rules, the example, what they give, and the way back."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from matchwire import formats
from matchwire.definitions import DefinitionError, parse
from matchwire.feedtypes import FeedType, root_table
from matchwire.rules import GlobalRules, RuleSet
from matchwire.suggest import CannotSuggest, Evidence, suggest_list
from matchwire.suggest.samples import ParsedSample, read_sample
from matchwire_api.studio.mapping import edits
from matchwire_api.studio.mapping.offers import Offer, Suggested, offers
from matchwire_api.studio.mapping.pairing import lists_above
from matchwire_api.studio.mapping.previewing import Result, mapper_of, result_of
from matchwire_api.studio.mapping.source import SourceTree
from matchwire_api.studio.mapping.view import CannotEdit, Pointer, View, Written

_MAX_UNDO = 100


@dataclass(frozen=True)
class Example:
    name: str
    content: bytes


@dataclass(frozen=True)
class Change:
    """Made ready by `prepare`, `undoing` or `redoing`; nothing has changed until `commit`."""

    label: str
    view: View
    result: Result
    past: list[tuple[str, Written]]
    future: list[tuple[str, Written]]


def normalised(rules: Written) -> Written:
    if not rules.get("layouts"):
        return {name: part for name, part in rules.items() if name != "layouts"}
    return parse(RuleSet, rules).as_written()


class Workbench:
    """What reads or maps the example takes time: call it in a thread."""

    def __init__(self, feed_type: FeedType, shared: GlobalRules, rules: Written) -> None:
        self.feed_type = feed_type
        rules = normalised(rules)
        first = rules["layouts"][0]["name"] if rules.get("layouts") else "main"
        self.view = View(rules, first, root_table(feed_type), None, shared)
        self.example: Example | None = None
        self.result = self.before = Result()
        self.suggestions: list[Suggested] = []
        self.ignored: set[str] = set()
        self.past: list[tuple[str, Written]] = []
        self.future: list[tuple[str, Written]] = []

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
            tree = mapped.tree
            if mapped.layout:
                layout, name = mapper.layouts[mapped.layout].layout, mapped.layout
                sample = ParsedSample(example.content, layout.format, {}, tree)
        try:
            source = SourceTree(sample or read_sample(example.content))
        except formats.UnreadableDocumentError as error:
            advice = f" ({error.hint})" if error.hint else ""
            raise CannotEdit(f"“{example.name}” cannot be read: {error.message}{advice}") from None
        if not source.root.children:
            raise CannotEdit(f"“{example.name}” has no fields; take a document with data in it")
        self._show(replace(view, layout_name=name, source=source), example)

    def go_to(self, layout_name: str) -> None:
        """A layout's rules, with no example."""
        self._show(replace(self.view, layout_name=layout_name, source=None), None)

    def _show(self, view: View, example: Example | None) -> None:
        self.result = self.before = result_of(view, example.name if example else "")
        self.view, self.example, self.suggestions = view, example, []

    def offers(self) -> list[Offer]:
        return offers(self.view, self.suggestions, self.ignored)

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
            remarks = [asdict(rule) for rule in found.rules]
            self.suggestions.append(Suggested.of(view, view.rules, remarks))

    def try_out(self, rules: Written) -> tuple[View, Result]:
        """Raises CannotEdit for rules that cannot run, unless today's cannot either."""
        try:
            view = replace(self.view, rules=normalised(rules))
        except DefinitionError as error:
            raise CannotEdit(str(error)) from None
        result = result_of(view, self.example.name if self.example else "")
        if result.fault and not self.result.fault:
            raise CannotEdit(f"the rules could not run like that: {result.fault}")
        return view, result

    def prepare(self, label: str, rules: Written) -> Change:
        past = [*self.past, (label, self.view.rules)][-_MAX_UNDO:]
        return Change(label, *self.try_out(rules), past, [])

    def undoing(self) -> Change:
        if not self.past:
            raise CannotEdit("there is nothing to undo")
        label, rules = self.past[-1]
        future = [*self.future, (label, self.view.rules)]
        return Change(f"Undone: {label}", *self._as_it_was(rules), self.past[:-1], future)

    def redoing(self) -> Change:
        if not self.future:
            raise CannotEdit("there is nothing to redo")
        label, rules = self.future[-1]
        past = [*self.past, (label, self.view.rules)]
        return Change(label, *self._as_it_was(rules), past, self.future[:-1])

    def adopting(self, rules: Written) -> Change:
        """Someone else's rules. Undoing would now undo their work too, so it starts afresh."""
        return Change("", *self._as_it_was(normalised(rules)), [], [])

    def _as_it_was(self, rules: Written) -> tuple[View, Result]:
        view = replace(self.view, rules=rules)
        return view, result_of(view, self.example.name if self.example else "")

    def commit(self, change: Change) -> None:
        self.before, self.result, self.view = self.result, change.result, change.view
        self.past, self.future = change.past, change.future
