"""Calibrates each source's values and coefficients from its past estimates and their outcomes."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Annotated

from pydantic import BaseModel, StringConstraints

from matchwire import formats
from matchwire.definitions import Definition, DefinitionError, Name, ProviderName, parse
from matchwire.plans.model import Amount
from matchwire.rules.source import located

MAX_CASES = 1000
"""Of a source's attribute, the newest that count. Older ones are forgotten."""


class Observation(Definition):
    operation: Name
    source: ProviderName
    case: Annotated[str, StringConstraints(min_length=1, max_length=200)]
    """The trip or match that was asked about. Sources are compared on the same cases."""
    attribute: Name
    estimate: Amount
    actual: Amount | None = None


class Calibration(BaseModel):
    estimate: float | None = None
    """The mean for one call."""
    estimates: int = 0
    is_shared: bool = False
    """Whether that mean is over the cases that every source estimated."""
    coefficient: float = 1
    outcomes: int = 0


Calibrations = dict[str, dict[str, Calibration]]
"""Of one operation, by source and attribute."""


def learn(history: Iterable[Observation]) -> dict[str, Calibrations]:
    """By operation. The history comes oldest first, and a case stated again is corrected."""
    seen: dict[tuple[str, str], dict[str, dict[str, Observation]]] = defaultdict(dict)
    for one in history:
        seen[one.operation, one.attribute].setdefault(one.source, {})[one.case] = one
    calibrations: dict[str, Calibrations] = defaultdict(dict)
    for (operation, attribute), sources in seen.items():
        # On its own cases alone, a source that got only the short trips would look cheap.
        shared = set.intersection(*map(set, sources.values()))
        for source, cases in sources.items():
            calibrations[operation].setdefault(source, {})[attribute] = _calibration(cases, shared)
    return dict(calibrations)


def _calibration(cases: dict[str, Observation], shared: set[str]) -> Calibration:
    compared = [one for case, one in cases.items() if case in shared or not shared][-MAX_CASES:]
    settled = [one for one in cases.values() if one.actual is not None][-MAX_CASES:]
    estimated = sum(one.estimate for one in settled)
    is_known = estimated > 1e-9
    return Calibration(
        estimate=fmean(one.estimate for one in compared),
        estimates=len(compared),
        is_shared=bool(shared),
        coefficient=sum(one.actual or 0 for one in settled) / estimated if is_known else 1,
        outcomes=len(settled) if is_known else 0,
    )


def read_history(data: bytes) -> list[Observation]:
    """From a CSV file or a workbook whose columns are an observation's fields."""
    names = frozenset(Observation.model_fields)
    try:
        rows = formats.read(formats.unpack(data), "table", formats.ReadOptions(), names)
    except formats.UnreadableDocumentError as error:
        raise DefinitionError(error.message) from None
    assert isinstance(rows, formats.Rows)
    history = []
    for number, row in enumerate(rows, 1):
        cells = {name: _cell(name, text) for name in names if (text := row.get(name)) is not None}
        with located(f"row {number}"):
            history.append(parse(Observation, cells))
    return history


def _cell(name: str, text: str) -> str:
    if name in ("estimate", "actual") and isinstance(text, formats.NumberText):
        return f"unclear: {text}" if text.number is None else str(text.number)
    return str(text)
