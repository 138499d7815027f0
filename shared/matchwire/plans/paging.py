"""Joins an answer's pages into one document, since a page alone would look like the whole list."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urljoin

from matchwire.definitions import DefinitionError
from matchwire.plans.expressions import ExpressionCompiler, TaskError, Variables, node
from matchwire.plans.request_templates import address
from matchwire.plans.source_model import Paging
from matchwire.rules.casts import to_integer, to_text
from matchwire.rules.paths import parse_path
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.tree import Node


@dataclass
class Pages:
    """The pages fetched so far."""

    first_url: str
    count: int = 0
    size: int = 0
    tree: Any = None
    """The first page, with the items of the others added."""
    items: list[Node] = field(default_factory=list)
    last_body: bytes = b""
    urls: set[str] = field(default_factory=set)


class Pager:
    def __init__(self, paging: Paging, compiler: ExpressionCompiler, format: str) -> None:
        self._paging, self._is_xml = paging, format == "xml"
        if parse_path(paging.items).names() is None:
            raise DefinitionError("items must name a list by plain names, as in $.data.matches")
        self._items = compiler.items(paging.items)
        self._list = compiler.nodes(paging.items)
        marker = paging.pages or paging.cursor or paging.link
        self._marker = compiler.value(marker) if marker else None

    def add(
        self, pages: Pages, url: str, variables: Variables, tree: Any, body: bytes
    ) -> str | None:
        """Adds a page, and returns the next one's URL, or None after the last. Raises TaskError."""
        if self._paging.size and body == pages.last_body:
            raise TaskError(f"it ignores the parameter {self._paging.parameter}")
        items = self._items(variables, node(tree))
        try:
            next_url = self._next_url(pages, url, variables, tree, len(items))
        except (InvalidValueError, ValueError) as error:
            raise TaskError(f"its next page is unclear: {error}") from None
        if next_url in pages.urls | {url}:
            raise TaskError("its next page is one that was already fetched")
        if next_url and pages.count + 1 >= self._paging.max_pages:
            raise TaskError(f"it has more than {self._paging.max_pages} pages; raise max_pages")
        if not pages.items:
            pages.tree = tree
        elif self._is_xml:
            pages.items[0][0].getparent().extend(item[0] for item in items)
        else:
            self._list(variables, node(pages.tree))[0][0].extend(item[0] for item in items)
        pages.items += items
        pages.count, pages.last_body = pages.count + 1, body
        pages.urls.add(url)
        return next_url

    def _next_url(
        self, pages: Pages, url: str, variables: Variables, tree: Any, found: int
    ) -> str | None:
        paging = self._paging
        if not self._is_xml and not isinstance(self._list(variables, node(tree))[0][0], list):
            raise TaskError(f"{paging.items} is not a list")
        marker = self._marker(variables, node(tree)) if self._marker else None
        position: Any
        if paging.pages:
            position = pages.count + 2 if pages.count + 1 < to_integer(marker) else None
        elif paging.size:
            # More than a full page is the whole list, from a source that pages only some lists.
            position = len(pages.items) + found if found == paging.size else None
        else:
            position = marker
        if position in (None, ""):
            return None
        if not paging.parameter:
            return urljoin(url, to_text(position))
        base, _, query = pages.first_url.partition("?")
        stated = dict(parse_qsl(query, keep_blank_values=True))
        return address(base, stated | {paging.parameter: to_text(position)})
