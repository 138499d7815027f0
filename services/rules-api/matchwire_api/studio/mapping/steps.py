"""Each kind of step: its name in plain words, and what its form asks for.

The kinds come from the rule model. One that has no wording here gets a generic form.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from matchwire.definitions import DefinitionError, load_yaml
from matchwire.rules.step_model import PlainStep, Step
from matchwire_api.studio.mapping.source import as_text
from matchwire_api.studio.mapping.view import EditError

WrittenStep = str | dict[str, Any]

TYPES = {
    "text": "Text",
    "integer": "Whole number",
    "decimal": "Number",
    "boolean": "Yes or no",
    "date": "Date",
    "timestamp": "Date and time",
}
DATE_FORMATS = {
    "%d/%m/%Y": "31/12/2031",
    "%m/%d/%Y": "12/31/2031",
    "%d/%m/%y": "31/12/31",
    "%d.%m.%Y": "31.12.2031",
    "%d-%m-%Y": "31-12-2031",
    "%Y%m%d": "20311231",
    "%d/%m/%Y %H:%M": "31/12/2031 19:45",
    "%m/%d/%Y %H:%M": "12/31/2031 19:45",
    "%d.%m.%Y %H:%M": "31.12.2031 19:45",
    "%d %b %Y": "31 Dec 2031",
}


@dataclass(frozen=True)
class StepKind:
    label: str
    words: str
    """`{}` stands for its setting."""
    initial: Any = None
    """None for a step that has no setting."""
    asks: str = ""
    form: Literal["text", "value", "values", "number", "choice", "yaml", "own"] = "text"
    choices: dict[Any, str] = field(default_factory=dict)


def _choice(label: str, words: str, asks: str, choices: dict[Any, str]) -> StepKind:
    return StepKind(label, words, next(iter(choices)), asks, "choice", choices)


_WORDED = {
    "lookup": StepKind(
        "Translate codes with a lookup", "translated by the lookup {}", "", form="own"
    ),
    "default": StepKind("Use a value when it is empty", "or {} when empty", "", "Value", "value"),
    "null_if": StepKind(
        "Treat some values as empty", "empty if {}", [], "Values, with commas between", "values"
    ),
    "trim": StepKind("Trim spaces", "trimmed"),
    "lower": StepKind("Make small letters", "in small letters"),
    "upper": StepKind("Make capitals", "in capitals"),
    "split": StepKind("Split into parts", "split at {}", "-", "Split at"),
    "take": _choice(
        "Take one part",
        "the {} part",
        "Which",
        {0: "first", 1: "second", 2: "third", 3: "fourth", -1: "last"},
    ),
    "match_minute": StepKind("Take the minute: 90 from 90+4", "as a match minute"),
    "added_minutes": StepKind("Take the added time: 4 from 90+4", "as added time"),
    "seconds": StepKind("Count the seconds: 435 from 7:15", "in seconds"),
    "date": StepKind("Read a date or time", "read as a date", {}, form="own"),
    "epoch": _choice(
        "Read a time counted from 1970",
        "read as {} since 1970",
        "Counted in",
        {unit: unit for unit in ("seconds", "milliseconds", "microseconds", "days")},
    ),
    "date_part": _choice(
        "Take part of a date", "its {}", "Which", {part: part for part in ("year", "month", "day")}
    ),
    "local_date": StepKind(
        "Take the day in a time zone", "its local day", {"zone": "UTC"}, "Zone", "yaml"
    ),
    "decimal_mark": _choice(
        "Read a number", "read like {}", "Written like", {",": "1.234,5", ".": "1,234.5"}
    ),
    "multiply": StepKind("Multiply", "times {}", 100, "By", "number"),
    "round": StepKind("Round", "rounded to {} places", 0, "Decimal places", "number"),
    "odds": _choice(
        "Turn into decimal odds",
        "read as {} odds",
        "From",
        {"fractional": "fractional", "american": "American"},
    ),
    "as": _choice("Convert", "as {}", "To", {kind: name.lower() for kind, name in TYPES.items()}),
    "extract": StepKind(
        "Keep what fits a pattern", "only a part of it", r"\d+", "Regular expression"
    ),
    "replace": StepKind(
        "Replace what fits a pattern", "with a part replaced", {"pattern": ""}, form="own"
    ),
}


def _kind(name: str, setting: FieldInfo | None) -> StepKind:
    words = name.replace("_", " ")
    if setting is None:
        return _WORDED.get(name) or StepKind(words.capitalize(), words)
    types = [each for each in get_args(setting.annotation) if each is not NoneType]
    choices = {v: str(v) for each in types if get_origin(each) is Literal for v in get_args(each)}
    if worded := _WORDED.get(name):
        return replace(worded, choices=choices | worded.choices)
    label, asks = words.capitalize(), setting.description or "Setting"
    if choices:
        return _choice(label, f"{words} {{}}", asks, choices)
    return StepKind(label, f"{words} {{}}", "", asks, "text" if types == [str] else "yaml")


def kinds_of(plain: Iterable[str], model: type[BaseModel]) -> dict[str, StepKind]:
    """The worded kinds first, in their order above."""
    settings = {own.alias or name: own for name, own in model.model_fields.items()}
    names = [*plain, *settings]
    ordered = [*(name for name in _WORDED if name in names), *names]
    return {name: _kind(name, settings.get(name)) for name in ordered}


KINDS = kinds_of(get_args(PlainStep), Step)


def kind_of(step: WrittenStep) -> str:
    return step if isinstance(step, str) else next(iter(step))


def new_step(name: str) -> WrittenStep:
    initial = KINDS[name].initial
    if initial is None:
        return name
    return {name: initial.copy() if isinstance(initial, dict | list) else initial}


def setting_text(name: str, setting: Any) -> str:
    if KINDS[name].form == "yaml" and isinstance(setting, dict | list):
        return json.dumps(setting, ensure_ascii=False)
    return ", ".join(map(as_text, setting)) if isinstance(setting, list) else as_text(setting)


def step_words(step: WrittenStep) -> str:
    name = kind_of(step)
    if isinstance(step, str):
        return KINDS[name].words
    kind, setting = KINDS[name], step[name]
    if kind.form == "choice":
        return kind.words.format(kind.choices.get(setting, setting))
    text = setting_text(name, setting)
    return kind.words.format(text if kind.form == "number" else f"“{text}”")


def typed(text: str) -> Any:
    """A whole number, true or false where that loses nothing; otherwise the text."""
    if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text):
        return int(text)
    return {"true": True, "false": False}.get(text, text)


def setting_from(name: str, text: str) -> Any:
    match KINDS[name].form:
        case "value":
            return typed(text)
        case "values":
            return [typed(part.strip()) for part in text.split(",")]
        case "number" if not re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{1,6})?", text.strip()):
            raise EditError(f"“{KINDS[name].label}” needs a number, such as 2 or 0.5")
        case "number":
            return float(text) if "." in text else int(text)
        case "yaml":
            try:
                return load_yaml(text)
            except DefinitionError as error:
                raise EditError(str(error)) from None
    return text
