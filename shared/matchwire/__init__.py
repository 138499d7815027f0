"""The library that every Matchwire service uses. docs/python.md describes what it exports."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matchwire.offline import Replay, ReplayStep, replay, transform
    from matchwire.recordings import RecordedDocument, read_recording

__all__ = ["RecordedDocument", "Replay", "ReplayStep", "read_recording", "replay", "transform"]


def __getattr__(name: str) -> Any:
    """Imports an export on first use, since every service and command imports this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    is_for_recordings = name in ("RecordedDocument", "read_recording")
    return getattr(
        import_module(".recordings" if is_for_recordings else ".offline", __name__), name
    )


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
