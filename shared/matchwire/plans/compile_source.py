"""Compiles a source: the requests that its offers make, and how their responses are checked."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from matchwire import formats
from matchwire.definitions import DefinitionError, load_yaml, parse
from matchwire.plans import request_templates
from matchwire.plans.expressions import (
    CompiledExpression,
    ExpressionCompiler,
    TaskError,
    Variables,
    node,
)
from matchwire.plans.paging import Pager
from matchwire.plans.serialization import as_json, check_size
from matchwire.plans.source_model import HttpSource, Offer
from matchwire.plans.transformations import Transformer
from matchwire.rules.casts import to_decimal, to_text
from matchwire.rules.problems import InvalidValueError, shown
from matchwire.rules.source import located
from matchwire.rules.tree import document_node

_RESPONSE_VARIABLES = ("input", "status", "headers")


@dataclass(frozen=True)
class SourceRequest:
    """Without its key."""

    url: str
    headers: Mapping[str, str]
    body: bytes | None


class CompiledSource:
    def __init__(self, source: HttpSource) -> None:
        """Raises DefinitionError."""
        self.written, self.name = source, source.name
        self.provider = source.provider or source.name
        compiler = ExpressionCompiler(_RESPONSE_VARIABLES)
        with located("checks"):
            self.checks = [compiler.condition(check) for check in source.checks]
        with located("refusals"):
            self._refusals = [(compiler.condition(r.when), r.message) for r in source.refusals]
        with located("pauses"):
            self._pauses = [
                (compiler.condition(p.when), compiler.value(p.seconds) if p.seconds else None, p)
                for p in source.pauses
            ]
        self.offers = {}
        for operation, offer in source.offers.items():
            with located(f"offer {operation}"):
                self.offers[operation] = CompiledOffer(self, operation, offer)

    def raise_refusal(self, variables: Variables, tree: Any, body: bytes) -> None:
        for applies, message in self._refusals:
            if applies(variables, node(tree)):
                raise TaskError(f"{message}. It answered: {body_excerpt(body)}")

    def pause(self, variables: Variables, tree: Any) -> float:
        """For how many seconds this response asks for no further requests."""
        longest = 0.0
        for applies, stated, pause in self._pauses:
            seconds = 0.0
            with suppress(TaskError, InvalidValueError):
                if applies(variables, node(tree)):
                    seconds = pause.for_
                    if stated:
                        seconds = float(to_decimal(stated(variables, node(tree))))
            longest = max(longest, seconds)
        return longest


class CompiledOffer:
    def __init__(self, source: CompiledSource, operation: str, offer: Offer) -> None:
        self.source, self.operation, self.written = source, operation, offer
        always = set(request_templates.inputs_in([offer.path, offer.body]))
        in_query = set(request_templates.inputs_in(offer.query))
        for name in set(offer.optional) - (in_query - always):
            raise DefinitionError(f'optional: "{name}" must stand in the query, and only there')
        self._needs = sorted((always | in_query) - set(offer.optional))
        headers = source.written.headers | offer.headers
        self._headers = {name: to_text(value) for name, value in headers.items()}
        compiler = ExpressionCompiler(_RESPONSE_VARIABLES)
        with located("when"):
            of_input = ExpressionCompiler(["input"], has_document=False)
            self._when = None if offer.when is None else of_input.condition(offer.when)
        with located("checks"):
            self.checks = [compiler.condition(check) for check in offer.checks]
        with located("confidence"):
            self._confidence = compiler.value(offer.confidence) if offer.confidence else None
        with located("paging"):
            self.pager = offer.paging and Pager(offer.paging, compiler, offer.format)
        with located("answer"):
            self.transformer = offer.answer and Transformer(offer.answer, compiler)

    def request(self, given: Mapping[str, Any]) -> SourceRequest:
        """Raises TaskError if the source cannot take this input."""
        if lacking := [name for name in self._needs if name not in given]:
            raise TaskError(f"it needs the input {', '.join(lacking)}")
        if self._when and not self._when({"input": [node(given)]}):
            raise TaskError(f"it takes only input where {self._when.text}")
        offer = self.written
        base = self.source.written.url + request_templates.filled_path(offer.path, given)
        url = request_templates.address(base, request_templates.filled_query(offer.query, given))
        if offer.body is None:
            return SourceRequest(url, self._headers, None)
        headers = {"Content-Type": "application/json"} | self._headers
        check_size(body := request_templates.filled_body(offer.body, given))
        return SourceRequest(url, headers, as_json(body))

    def read(self, body: bytes) -> Any:
        """The response's tree. Raises TaskError if it is not in the offer's format."""
        try:
            tree = formats.read(body, self.written.format, self.written.read, frozenset())
        except formats.UnreadableDocumentError as error:
            raise TaskError(f"its answer cannot be read: {error.message}") from None
        return document_node(tree)[0]

    def confidence(self, variables: Variables, tree: Any) -> Decimal | None:
        """None if the response states none. Raises TaskError if it is not a number."""
        stated = self._confidence(variables, node(tree)) if self._confidence else None
        try:
            return None if stated is None else to_decimal(stated)
        except InvalidValueError as refusal:
            raise TaskError(f"its confidence: {refusal.reason}") from None


def check(
    conditions: list[CompiledExpression], variables: Variables, tree: Any, body: bytes
) -> None:
    """Raises TaskError for the first condition that the response does not meet."""
    for condition in conditions:
        if not condition(variables, node(tree)):
            raise TaskError(f"its answer fails the check {condition.text}: {body_excerpt(body)}")


def body_excerpt(body: bytes) -> str:
    return shown(" ".join(body[:2000].decode(errors="replace").split()), 300)


def read_source(text: bytes | str) -> CompiledSource:
    return CompiledSource(parse(HttpSource, load_yaml(text)))
