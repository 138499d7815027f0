"""Adds the studio to the API's application."""

import logging
import pkgutil
from importlib import import_module

from fastapi import FastAPI, Response
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from nicegui import app, run, ui

from matchwire_api.studio import frame, login, pages
from matchwire_api.studio.addresses import BASE
from matchwire_api.studio.login_middleware import LoginMiddleware
from matchwire_api.studio.session import UserError


def mount_studio(api: FastAPI) -> None:
    """Once in a process. Under a path of its own, it leaves the API's 404 and 405 as they are."""
    for module in pkgutil.iter_modules(pages.__path__):
        import_module(f"{pages.__name__}.{module.name}")
    frame.add_page_for_unknown_addresses()
    app.include_router(login.router)
    app.mount("/static", StaticFiles(directory=frame.STATIC))
    app.state = api.state
    logging.getLogger("nicegui").addFilter(_is_not_user_error)
    # Its process pool is of no use here, and would leave a helper process and semaphores behind.
    run.setup = lambda: None
    # Quasar's own bar for uploads has no name that a screen reader could say.
    app.config.quasar_config["loadingBar"]["skipHijack"] = True
    ui.run_with(
        api,
        mount_path=BASE,
        title="Matchwire",
        favicon=(frame.STATIC / "logo.svg").read_text(),
        language="en-US",
        dark=None,
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=30,
        show_welcome_message=False,
    )
    app.add_middleware(LoginMiddleware, api=api)

    @app.get("/")
    async def first_page() -> Response:
        return RedirectResponse(f"{BASE}/live", 303)

    @api.get("/", include_in_schema=False)
    async def studio() -> Response:
        return RedirectResponse(f"{BASE}/", 303)


def _is_not_user_error(record: logging.LogRecord) -> bool:
    """The user has been told, and nothing is broken."""
    return not isinstance(record.msg, UserError)
