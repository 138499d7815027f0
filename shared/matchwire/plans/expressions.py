"""The rule engine's paths, rules and conditions, over named values instead of one document."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from lxml.etree import _Element as Element

from matchwire.definitions import DefinitionError
from matchwire.rules import tree
from matchwire.rules.compile_paths import PathCompiler, Scope
from matchwire.rules.compile_values import ValueCompiler
from matchwire.rules.containers import implied_container
from matchwire.rules.inputs import paths_used, rules_within, source_paths
from matchwire.rules.model import Layout
from matchwire.rules.paths import CURRENT, DOCUMENT, Path, parse_condition, parse_path, paths_within
from matchwire.rules.problems import DocumentRejectedError, DropRecord, InvalidValueError, shown
from matchwire.rules.rule_model import Rule
from matchwire.rules.source import Source
from matchwire.rules.step_model import Lookup
from matchwire.rules.steps import StepContext
from matchwire.rules.tree import MISSING, Node

Variables = Mapping[str, list[Node]]
_NOTHING: Node = (None, None, None)
_PLAIN_LAYOUT = Layout(name="plan", format="json")


class TaskError(Exception):
    """A task, a request or a response failed. The message is for users, and gives the cause."""


def node(value: object) -> Node:
    return (value, None, None)


class CompiledExpression:
    """Compiled. `$` is `document`, and `@` is `current` or else the document."""

    def __init__(self, text: str, function: Callable[..., Any]) -> None:
        self.text, self._function = text, function

    def __call__(
        self, variables: Variables, document: Node = _NOTHING, current: Node | None = None
    ) -> Any:
        """Raises TaskError. A value that is not there comes as None."""
        try:
            result = self._function(variables, document, current or document)
        except (InvalidValueError, DocumentRejectedError) as refusal:
            raise TaskError(f"{self.text}: {refusal}") from None
        except DropRecord:
            return None
        return None if result is MISSING else result


class ExpressionCompiler:
    """Raises DefinitionError. It notes in `used` the names that its expressions read."""

    def __init__(self, names: Collection[str], *, has_document: bool = True) -> None:
        self.used: set[str] = set()
        self._names, self._has_document = names, has_document

    def with_document(self) -> "ExpressionCompiler":
        inner = ExpressionCompiler(self._names)
        inner.used = self.used
        return inner

    def value(
        self, rule: str | Rule, lookups: Mapping[str, Lookup] | None = None
    ) -> CompiledExpression:
        self._check(rule)
        return self._compile(_text(rule), paths_used(rule), lambda c, s: c.value(rule, s), lookups)

    def nodes(self, rule: str | Rule) -> CompiledExpression:
        self._check(rule)
        return self._compile(_text(rule), paths_used(rule), lambda c, s: c.nodes(rule, s))

    def condition(self, text: str) -> CompiledExpression:
        paths = list(paths_within(parse_condition(text)))
        return self._compile(text, paths, lambda c, scope: c.condition(text, scope))

    def items(self, path: str) -> Callable[..., list[Node]]:
        """A list's items. A list that is not there fails, since it is not an empty one."""
        found, parsed = self.nodes(path), parse_path(path)
        in_json, fans_out = implied_container(parsed, xml=False)
        lists, elements = (
            self._places(in_json),
            self._places(implied_container(parsed, xml=True)[0]),
        )

        def items(variables: Variables, document: Node = _NOTHING) -> list[Node]:
            nodes: list[Node] = found(variables, document)
            if not fans_out and len(nodes) == 1 and isinstance(nodes[0][0], list):
                nodes = tree.items(nodes[0])
            elif not any(each[0] is not None for each in nodes) and not (
                any(isinstance(each[0], list | dict) for each in lists(variables, document))
                or any(type(each[0]) is Element for each in elements(variables, document))
            ):
                raise TaskError(f"{path}: there is no such list")
            return [each for each in nodes if each[0] is not None]

        return items

    def _places(self, path: Path) -> CompiledExpression:
        return self._compile("", [path], lambda compiler, scope: compiler.paths.nodes(path, scope))

    def _check(self, rule: str | Rule) -> None:
        if any(part.numbered for part in rules_within(rule)):
            raise DefinitionError("numbered works only in a rule set")
        for path in () if self._has_document else source_paths(rule):
            if parse_path(path).start in (CURRENT, DOCUMENT):
                known = ", ".join(f"${name}" for name in self._names)
                raise DefinitionError(
                    f"{shown(path)} must start from one of {known}\n"
                    "  hint: a constant is written {value: ...}"
                )

    def _compile(
        self,
        text: str,
        paths: list[Path],
        code: Callable[[ValueCompiler, Scope], str],
        lookups: Mapping[str, Lookup] | None = None,
    ) -> CompiledExpression:
        starts = {path.start for path in paths}
        if DOCUMENT in starts and not self._has_document:
            raise DefinitionError(f"{shown(text)}: start from a name, such as $input, not from $")
        self.used |= starts - {CURRENT, DOCUMENT}
        source = Source()
        # One run mixes JSON, XML and text from a command line, so "1" equals 1 throughout.
        compiler = ValueCompiler(
            PathCompiler(source, xml=True, untyped=True),
            StepContext(lookups or {}, None, is_table=False),
            _PLAIN_LAYOUT,
        )
        names = {name: source.variable("name") for name in self._names}
        with source.block("def evaluate(variables, document, current)"):
            for name in starts & names.keys():
                source.line(f"{names[name]} = variables[{source.constant(name)}]")
            source.line(f"return {code(compiler, Scope('current', names))}")
        return CompiledExpression(text, source.function("evaluate"))


def _text(rule: str | Rule) -> str:
    return next(iter(source_paths(rule)), "a constant")
