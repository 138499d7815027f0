"""Lists are paged by key, so that a late page costs no more than the first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from asyncpg import Record
from fastapi import Depends, Query
from pydantic import BaseModel

T = TypeVar("T")

MAX_ID = 2**63 - 1


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: int | None
    """Pass it as `before` for the next page. Null on the last."""


@dataclass(frozen=True)
class Window:
    """Newest first. A query takes `before` and `rows`."""

    limit: int = 100
    before: int = MAX_ID

    @property
    def rows(self) -> int:
        """One more than the page, which tells whether another follows."""
        return self.limit + 1

    def page(self, rows: Sequence[Record], item: Callable[..., T], key: str = "id") -> Page[T]:
        """`item` gets each row's columns by name."""
        shown = rows[: self.limit]
        following = shown[-1][key] if len(rows) > self.limit else None
        return Page(items=[item(**row) for row in shown], next=following)


async def _window(
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    before: Annotated[int | None, Query(ge=0, le=MAX_ID, description="A page's `next`")] = None,
) -> Window:
    return Window(limit, MAX_ID if before is None else before)


Paged = Annotated[Window, Depends(_window)]
