"""Keeps what cannot be right from being stored: a step between mapping and the differ."""

from matchwire.guards.document import Guarded, apply_guards

__all__ = ["Guarded", "apply_guards"]
