"""Feeds: how each one is doing."""

from matchwire_api.studio.frame import page
from matchwire_api.studio.session import Session
from matchwire_api.studio.widgets import card, heading, table


@page("/", "Feeds", icon="account_tree", order=30)
async def feeds(session: Session) -> None:
    with heading("Feeds", "Each provider's documents of one feed type."):
        pass
    found = await session.get("/api/feeds")
    with card():
        rows = [(feed["provider"], feed["feed_type"], feed["version"]) for feed in found]
        table(("Provider", "Feed type", "Version"), rows)
