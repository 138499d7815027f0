"""`matchwire run`: one service."""

from importlib import import_module
from typing import Annotated

import typer

from matchwire.service.logs import set_up_logs
from matchwire.service.settings import MissingSettingError
from matchwire_cli.connection import settings_from
from matchwire_cli.failure import fail

_PACKAGES = {
    "ingest": "matchwire_ingest",
    "transform": "matchwire_transform",
    "sink": "matchwire_sink",
    "conciliate": "matchwire_conciliate",
    "notify": "matchwire_notify",
    "rules-api": "matchwire_api",
}


def run(service: Annotated[str, typer.Argument(help=f"One of {', '.join(_PACKAGES)}.")]) -> None:
    """Run one service, with its settings from the environment."""
    if service not in _PACKAGES:
        fail(f'there is no service "{service}"; there is {", ".join(_PACKAGES)}')
    settings = settings_from({})
    set_up_logs(service, settings.log_level)
    try:
        settings.need("kafka")
        import_module(f"{_PACKAGES[service]}.main").main(settings)
    except MissingSettingError as error:
        fail(f"{error}, and {service} needs it")


COMMAND = run
