"""The plans, sources and run requests that rules-api sends to ingest."""

from typing import Any, Literal

from pydantic import BaseModel

from matchwire.plans.history import Calibrations


class PlanVersion(BaseModel):
    version: int
    text: str
    edition: int
    """Rises when the plan is changed or switched, which starts a run."""


class PlanCatalog(BaseModel):
    """All that scheduled runs need. It holds only what is switched on."""

    revision: int = 0
    """That of the feed catalog."""
    plans: dict[str, PlanVersion] = {}
    sources: dict[str, str] = {}
    calibrations: dict[str, Calibrations] = {}
    """By operation."""


class OnDemandRun(BaseModel):
    """A run on demand. It cannot bring sources along: ingest takes those from its catalog."""

    text: str
    input: dict[str, Any]
    format: Literal["json", "xml"]
    timeline: bool
    revision: int
    calibrations: dict[str, Calibrations] = {}
