"""Overrides: all the corrections that people have made, and that still hold."""

from matchwire_api.studio.frame import page
from matchwire_api.studio.override_list import draw_overrides
from matchwire_api.studio.session import Session
from matchwire_api.studio.widgets import card, heading


@page("/overrides", "Overrides", icon="edit_note", order=45)
async def overrides(session: Session) -> None:
    with heading("Overrides", "Corrections to golden matches. Each lapses once providers agree."):
        pass
    with card():
        await draw_overrides(session)
