"""Dialogs: a question, a form, or something to read."""

from collections.abc import Iterator
from contextlib import contextmanager

from nicegui import ui

from matchwire_api.studio.session import UserError
from matchwire_api.studio.widgets import Action, box, button, call, handler, notice, text


@contextmanager
def dialog(title: str, *, wide: bool = False) -> Iterator[ui.dialog]:
    """Opens with what is made inside, and is deleted once it has closed."""
    with ui.context.client.content:
        window = ui.dialog(value=True).props("transition-duration=0")
    window.props["aria-label"] = title
    window.on("hide", lambda: None if window.is_deleted else window.delete(), [])
    with window, box("dialog stack wide" if wide else "dialog stack"):
        with box("line top"):
            text(title, "grow", "h2")
            button("Close", window.close, icon="close", kind="bare")
        yield window


def actions(window: ui.dialog, label: str, action: Action, *, danger: bool = False) -> ui.element:
    """Ends a form. It closes once `action` is done, or stays open and shows a `UserError`."""
    # A stray click must not drop what was typed. Esc still closes it.
    window.props("no-backdrop-dismiss no-shake")
    reason = notice("", "bad")

    async def submit() -> None:
        if not window.value:
            return
        try:
            await call(action)
        except UserError as error:
            reason.text = str(error)
        else:
            window.submit(True)
            window.close()

    run = handler(submit)
    with box("line end actions"):
        button("Cancel", window.close)
        confirming = button(label, run, kind="danger" if danger else "primary")
    confirming.props("data-autofocus data-submit")
    ui.context.slot.parent.on("keydown.enter", js_handler=_SUBMIT_ON_ENTER)
    return confirming


async def confirm(title: str, explanation: str, label: str, *, danger: bool = False) -> bool:
    with dialog(title) as window:
        text(explanation, "", "p")
        actions(window, label, lambda: None, danger=danger)
    return bool(await window)


_SUBMIT_ON_ENTER = """(event) => {
    if (event.target.matches("input:not([role=combobox])"))
        event.currentTarget.querySelector("[data-submit]").click();
}"""
