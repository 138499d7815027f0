"""Logs, as one JSON object a line."""

import logging
import threading
from datetime import UTC, datetime

import orjson

_STANDARD = frozenset(logging.makeLogRecord({}).__dict__) | {"message", "color_message"}
_PASSING = (
    "GroupCoordinatorNotAvailableError",
    "not found in cluster metadata",
    "Marking the coordinator dead",
)
_REPEAT_SECONDS = 10
_said_at: dict[tuple[str, int], float] = {}


class _JsonLines(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname,
            "service": self._service,
            "logger": record.name,
            "message": record.getMessage().encode(errors="backslashreplace").decode(),
            **{name: value for name, value in record.__dict__.items() if name not in _STANDARD},
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return orjson.dumps(entry, str, orjson.OPT_UTC_Z | orjson.OPT_NON_STR_KEYS).decode()


def _is_news(record: logging.LogRecord) -> bool:
    """aiokafka reports as errors, many times a second, what every first start goes through."""
    if record.name.startswith("aiokafka"):
        if any(text in record.getMessage() for text in _PASSING):
            return False
        # While a broker is away, every client says so ten times a second.
        line = record.name, record.lineno
        if is_due := record.created > _said_at.get(line, 0) + _REPEAT_SECONDS:
            _said_at[line] = record.created
        return is_due
    # Faust's classes log each step of their lives under the module that extends them.
    return record.levelno > logging.INFO or not record.name.endswith(".faust_app")


def set_up_logs(service: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines(service))
    if level != "DEBUG":
        handler.addFilter(_is_news)
    logging.basicConfig(
        level=level if level == "DEBUG" else "WARNING", handlers=[handler], force=True
    )
    logging.captureWarnings(True)
    threading.excepthook = lambda failure: logging.error(
        "a thread has failed", exc_info=failure.exc_value
    )
    for package in ("matchwire", "matchwire_api", f"matchwire_{service}"):
        logging.getLogger(package).setLevel(level)
