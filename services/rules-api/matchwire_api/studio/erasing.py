"""The button with which an admin erases a provider, or one of its roots."""

import asyncio
from collections.abc import Sequence

from nicegui import ui

from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, dialog
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import button, field, notice, table, text

_POLL_SECONDS = 0.3


def erase_button(
    session: Session, provider: str, feed_type: str | None = None, key: Sequence[str] = ()
) -> None:
    """With no key, it is for all of the provider. Only an admin gets it."""
    target = {"provider": provider, "feed_type": feed_type, "key": list(key)}
    subject = f"the {feed_type} {' '.join(key)} of {provider}" if key else f"all of {provider}"

    async def ask() -> None:
        async def erase() -> None:
            if typed.value.strip().lower() != provider:
                raise UserError(f"type “{provider}” to confirm")
            erasure = await session.send("POST", "/api/erasures", **target)
            progress.text = "Erasing. It goes on if you leave this page."
            while window.value and not erasure["finished_at"]:
                await asyncio.sleep(_POLL_SECONDS)
                erasure = await session.get(path("api", "erasures", erasure["id"]))
            if window.value:
                ui.navigate.to(path("live", feed_type, provider=provider) if key else "/feeds")

        going = await session.get("/api/erasures/preview", **target)
        with dialog(f"Erase {subject}?") as window:
            text("This cannot be undone. Consumers get a delete for each record.", "", "p")
            table(("What goes", ""), going["summary"])
            typed = field("Provider's name", hint="Type it to confirm").props("autofocus")
            progress = notice("", "accent")
            actions(window, "Erase it", erase, danger=True)

    if session.may("admin"):
        button(f"Erase this {feed_type if key else 'provider'}", ask, icon="delete_forever")
