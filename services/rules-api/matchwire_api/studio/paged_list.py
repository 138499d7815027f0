"""The first items of one of the API's lists, and a button that loads more."""

from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire_api.studio.session import Session
from matchwire_api.studio.widgets import button

_MAX_LIMIT = 1000


class PagedList:
    def __init__(self, session: Session, size: int, cursor: str = "before") -> None:
        """`cursor` is the parameter that takes a page's `next`."""
        self._session, self._size, self._cursor = session, size, cursor
        self._wanted = size
        self._button: ui.element | None = None
        self.has_more = False
        self.total: int | None = None
        """Where the API states it."""

    def reset(self) -> None:
        self._wanted = self._size

    async def load(self, url: str, /, **query: Any) -> list[JsonObject]:
        """As many items as the user has asked for so far, read afresh."""
        items: list[JsonObject] = []
        following = None
        while not items or (following is not None and len(items) < self._wanted):
            limit = min(self._wanted - len(items), _MAX_LIMIT)
            page = await self._session.get(url, **query, limit=limit, **{self._cursor: following})
            items, following = items + page["items"], page["next"]
            if not page["items"]:
                break
        self.has_more, self.total = following is not None, page.get("total")
        if self._button and not self._button.is_deleted:
            self._button.set_visibility(self.has_more)
        return items

    def more_button(self, refresh: Callable[[], Awaitable[Any]], label: str = "Show more") -> None:
        """Visible while the list goes on. `refresh` must call `load`."""

        async def show_more() -> None:
            self._wanted *= 2
            await refresh()

        self._button = button(label, show_more, icon="expand_more", kind="quiet")
        self._button.set_visibility(self.has_more)
