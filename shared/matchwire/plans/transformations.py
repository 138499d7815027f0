"""Transformations, for tasks and for sources' answers."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from matchwire import formats
from matchwire.definitions import DefinitionError, advice
from matchwire.engine.documents import preview
from matchwire.feedtypes import built_in_feed_types
from matchwire.packs import pack
from matchwire.plans.expressions import ExpressionCompiler, TaskError, Variables, node
from matchwire.plans.model import Transformation
from matchwire.plans.serialization import as_bytes, as_xml, check_size
from matchwire.plans.xslt import Stylesheet
from matchwire.rules import Bundle, Mapper
from matchwire.rules.source import located
from matchwire.rules.tree import Node, document_node


@dataclass
class TransformationResult:
    value: Any
    problems: list[str] = field(default_factory=list)
    """Records and values that a rule set refused, and that the value therefore lacks."""


class Transformer:
    def __init__(self, written: Transformation, outer: ExpressionCompiler) -> None:
        """Raises DefinitionError."""
        inner = outer.with_document()
        with located("from"):
            self._from = None if written.from_ is None else outer.nodes(written.from_)
        with located("each"):
            self._each = None if written.each is None else inner.items(written.each)
        self._has_fields, self._fields = written.fields is not None, {}
        for name, rule in (written.fields or {}).items():
            with located(f"fields.{name}"):
                self._fields[name] = inner.value(rule, written.lookups)
        with located("xslt"):
            self._stylesheet = None if written.xslt is None else Stylesheet(written.xslt)
        with located("rules" if written.rules else "pack"):
            self._mapper = _mapper(written)

    async def apply(
        self, variables: Variables, originals: Mapping[int, bytes], document: Any = None
    ) -> TransformationResult:
        """Raises TaskError. `originals` has answers' bytes, by their trees' ids, for rule sets."""
        read = node(document)
        if self._from:
            found = self._from(variables, read)
            if len(found) != 1 or found[0][0] is None:
                raise TaskError(
                    f"{self._from.text}: expected one value, found {len(found) or 'none'}"
                )
            read = found[0]
        if self._mapper:
            return await _mapped(self._mapper, originals.get(id(read[0])) or as_bytes(read[0]))
        if self._stylesheet:
            check_size(read[0])
            return TransformationResult(_read(await self._stylesheet.apply(as_xml(read[0]))))
        if self._each:
            items = self._each(variables, read)
            return TransformationResult([self._object(variables, read, item) for item in items])
        return TransformationResult(
            self._object(variables, read, read) if self._has_fields else read[0]
        )

    def _object(self, variables: Variables, document: Node, item: Node) -> dict[str, Any]:
        return {name: rule(variables, document, item) for name, rule in self._fields.items()}


def _mapper(written: Transformation) -> Mapper | None:
    feed_type, built_in = written.feed_type, built_in_feed_types()
    if isinstance(feed_type, str):
        if feed_type not in built_in:
            raise DefinitionError(
                f'"{feed_type}" is not a built-in feed type; {advice(feed_type, built_in)}\n'
                "  hint: write a feed type of your own out under feed_type"
            )
        feed_type = built_in[feed_type]
    if written.pack:
        return Mapper(pack(written.pack, feed_type.name))
    if written.rules:
        provider = written.rules.provider or "rules"
        return Mapper(Bundle(provider=provider, rule_set=written.rules, feed_type=feed_type))
    return None


async def _mapped(mapper: Mapper, data: bytes) -> TransformationResult:
    result = await asyncio.to_thread(preview, mapper, data)
    problems = [problem.describe(mapper.bundle.provider) for problem in result.problems]
    if problems and not result.documents:
        raise TaskError(problems[0])
    return TransformationResult(result.documents, problems)


def _read(output: bytes) -> Any:
    """A stylesheet writes XML, or JSON as text."""
    try:
        kind: formats.Format = "xml" if output.startswith(b"<") else "json"
        return document_node(formats.read(output, kind, formats.ReadOptions(), frozenset()))[0]
    except formats.UnreadableDocumentError as error:
        raise TaskError(f"the stylesheet wrote neither XML nor JSON: {error.message}") from None
