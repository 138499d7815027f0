"""What rules-api tells ingest about plans."""

from typing import Any, Literal

from pydantic import BaseModel

from matchwire.plans.history import Lessons


class PlanVersion(BaseModel):
    version: int
    text: str
    edition: int
    """Rises when the plan is changed or switched, which starts a run."""


class Book(BaseModel):
    """All that scheduled runs need. It holds only what is switched on."""

    revision: int = 0
    """The catalog's."""
    plans: dict[str, PlanVersion] = {}
    sources: dict[str, str] = {}
    lessons: dict[str, Lessons] = {}
    """By operation."""


class Demand(BaseModel):
    """A run on demand. It cannot bring sources along: ingest takes those from its book."""

    text: str
    input: dict[str, Any]
    format: Literal["json", "xml"]
    timeline: bool
    revision: int
    lessons: dict[str, Lessons] = {}
