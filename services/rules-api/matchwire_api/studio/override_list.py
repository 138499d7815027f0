"""The active overrides, each with its undo."""

from collections.abc import Awaitable, Callable
from functools import partial

from matchwire.exact_json import JsonObject
from matchwire.golden.members import kind_of
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import confirm
from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.mapping.wording import value_words
from matchwire_api.studio.match_tables import label, summary_of
from matchwire_api.studio.paged_list import PagedList
from matchwire_api.studio.session import Session
from matchwire_api.studio.widgets import auto_refresh, box, button, format_time, link, text, toast

_PAGE_SIZE = 50


async def draw_overrides(
    session: Session, match_id: str | None = None
) -> Callable[[], Awaitable[None]]:
    """Of one match, or of all. They stay current; the returned function refreshes them at once."""

    async def undo(override: JsonObject) -> None:
        effect = f"{_describe(override)}. The providers' data returns."
        if await confirm("Undo this override?", effect, "Undo it", danger=True):
            await session.send("DELETE", path("api", "overrides", override["id"]))
            toast("Undone. The match follows in a moment.")
            await refresh()

    def draw(found: list[JsonObject]) -> None:
        if not found:
            text("None is active." + " A match's page makes them." * (not match_id), "muted", "p")
        for override in found:
            with box("line top entry-card"):
                with box("grow"):
                    if not match_id:
                        link(override["match_name"] or override["match_id"], _page_of(override))
                    text(_describe(override), "strong", "p")
                    made = f"{override['created_by']}, {format_time(override['created_at'])}"
                    text(f"{override['reason']} ({made})", "muted small", "p")
                if session.may("editor"):
                    button("Undo", partial(undo, override), icon="undo", kind="small")
        pages.more_button(lambda: refresh())

    pages = PagedList(session, _PAGE_SIZE)
    refresh = await auto_refresh(partial(pages.load, "/api/overrides", match_id=match_id), draw)
    return refresh


def _page_of(override: JsonObject) -> str:
    if override["is_of_a_sport"]:
        return path("matches", override["match_id"])
    return path("golden", kind_of(override["feed_type"]), override["match_id"])


def _describe(override: JsonObject) -> str:
    place = INSIDE.join(map(label, override["field"].split(".")))
    if override["action"] == "add":
        added = {name: value for name, value in override["value"].items() if name != "team_id"}
        return f"{place}: added {summary_of(added, {})}"
    if override["action"] == "hide":
        return f"{place}: one is hidden"
    was = override["replaced_value"]
    return f"{place} is {value_words(override['value'])}" + (
        "" if was is None else f", not {value_words(was)}"
    )
