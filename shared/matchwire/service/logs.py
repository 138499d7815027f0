"""Logs, as one JSON object a line."""

import logging
import threading
from datetime import UTC, datetime

from pythonjsonlogger.core import RESERVED_ATTRS
from pythonjsonlogger.json import JsonFormatter

_STARTUP_NOISE = (
    "GroupCoordinatorNotAvailableError",
    "not found in cluster metadata",
    "Marking the coordinator dead",
)
_REPEAT_SECONDS = 10
_logged_at: dict[tuple[str, int], float] = {}


class _UtcJsonFormatter(JsonFormatter):
    def formatTime(self, record: logging.LogRecord, datefmt: str | None = None) -> str:
        return datetime.fromtimestamp(record.created, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """aiokafka reports as errors, many times a second, what every first start goes through."""
    if record.name.startswith("aiokafka"):
        if any(text in record.getMessage() for text in _STARTUP_NOISE):
            return False
        # While a broker is unavailable, every client says so ten times a second.
        line = record.name, record.lineno
        if is_due := record.created > _logged_at.get(line, 0) + _REPEAT_SECONDS:
            _logged_at[line] = record.created
        return is_due
    # Faust's classes log each step of their lives under the module that extends them.
    return record.levelno > logging.INFO or not record.name.endswith(".faust_app")


def set_up_logs(service: str, level: str) -> None:
    handler = logging.StreamHandler()
    names = {"asctime": "time", "levelname": "level", "name": "logger"}
    handler.setFormatter(
        _UtcJsonFormatter(
            [*names, "message"],
            rename_fields=names | {"exc_info": "exception"},
            static_fields={"service": service},
            reserved_attrs=[*RESERVED_ATTRS, "color_message"],
        )
    )
    if level != "DEBUG":
        handler.addFilter(_is_worth_logging)
    logging.basicConfig(
        level=level if level == "DEBUG" else "WARNING", handlers=[handler], force=True
    )
    logging.captureWarnings(True)
    threading.excepthook = lambda failure: logging.error(
        "a thread has failed", exc_info=failure.exc_value
    )
    for package in ("matchwire", "matchwire_api", f"matchwire_{service}"):
        logging.getLogger(package).setLevel(level)
