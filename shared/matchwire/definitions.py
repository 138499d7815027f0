"""Reading and writing what users define in YAML or JSON: rule sets, lookups and feed types."""

import hashlib
import json
import re
from collections.abc import Hashable, Iterable, Mapping
from decimal import Decimal, DecimalException
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar

import orjson
import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    StringConstraints,
    ValidationError,
)

MAX_DEFINITION_BYTES = 4 * 2**20
_MAX_NODES = 200_000
_MAX_DEPTH = 48

_PATTERNS_IN_WORDS: dict[str, str] = {}


def pattern(expression: str, in_words: str) -> str:
    """Returns the expression. A text that does not match it is refused with these words."""
    _PATTERNS_IN_WORDS[expression] = in_words
    return expression


_NAME = pattern(
    r"^[a-z][a-z0-9_]*$", "a name has only small letters, digits and _, and starts with a letter"
)
_PROVIDER_NAME = pattern(
    r"^[A-Za-z0-9][A-Za-z0-9_-]*$",
    "this name has only letters a to z, digits, _ and -, and starts with a letter or digit",
)
Name = Annotated[str, StringConstraints(pattern=_NAME, max_length=50)]
ProviderName = Annotated[
    str, StringConstraints(pattern=_PROVIDER_NAME, max_length=64, to_lower=True)
]

# Tags of short and long forms, which error locations leave out.
SHORT, LONG = "<short>", "<long>"
ShortOrLong = Discriminator(lambda value: SHORT if isinstance(value, str) else LONG)


class DefinitionError(Exception):
    """A definition that cannot be used. The message says where and why."""


class Definition(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    def as_written(self) -> dict[str, Any]:
        """The definition as plain data, with only what its author stated."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)

    def digest(self) -> str:
        return hashlib.sha256(orjson.dumps(self.as_written())).hexdigest()


def one_or_many(item: Any) -> BeforeValidator:
    """Lets a list of one be written without its brackets."""
    return BeforeValidator(
        lambda value: value if isinstance(value, list) else [value],
        json_schema_input_type=item | list[item],
    )


def _exact_float(text: str) -> float:
    try:
        if Decimal(repr(number := float(text))) == Decimal(text):
            return number
    except DecimalException:
        pass
    raise DefinitionError(f"the number {text[:60]} would lose digits; put it in quotes")


def _distinct_members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = {}
    for name, value in pairs:
        if name in members:
            raise DefinitionError(f"{json.dumps(name)} stands twice")
        members[name] = value
    return members


class _YamlLoader(yaml.composer.Composer, yaml.CSafeLoader):
    """YAML without its guesses: NO stays Norway, 007 keeps its zeros, 20:30 is no number.

    Python composes what libyaml parses, since libyaml's own composer has no limit on depth.
    """

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def __init__(self, source: bytes | str) -> None:
        yaml.CSafeLoader.__init__(self, source)
        yaml.composer.Composer.__init__(self)

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        event: Any = self.peek_event()
        if getattr(event, "tag", None) is not None:
            line = event.start_mark.line + 1
            raise DefinitionError(f"line {line}: put text that starts with ! in quotes")
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        merged: dict[Hashable, Any] = {}
        own: dict[Hashable, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise DefinitionError(f"line {key.start_mark.line + 1}: a name must be plain text")
            if key.value == "<<" and not key.style:
                for base in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(base, yaml.MappingNode):
                        raise DefinitionError(f"line {key.start_mark.line + 1}: << needs a mapping")
                    merged = self.construct_object(base, deep=True) | merged
            elif key.value in own:
                raise DefinitionError(f'line {key.start_mark.line + 1}: "{key.value}" stands twice')
            else:
                own[key.value] = self.construct_object(value, deep=True)
        return merged | own


for _tag, _pattern in {
    "null": r"(null|)$",
    "bool": r"(true|false)$",
    "int": r"(0|-?[1-9][0-9]*)$",
    "float": r"-?(0|[1-9][0-9]*)\.[0-9]+(e[-+][0-9]+)?$",
}.items():
    _YamlLoader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(_pattern), None)
_YamlLoader.add_constructor("tag:yaml.org,2002:float", lambda _, node: _exact_float(node.value))


def _check_plain(data: object) -> None:
    """Refuses what aliases blow up, and text that PostgreSQL could not store."""
    pending = [(data, 0)]
    for _ in range(_MAX_NODES):
        if not pending:
            return
        value, depth = pending.pop()
        if depth > _MAX_DEPTH:
            raise DefinitionError(f"the definition is nested more than {_MAX_DEPTH} levels deep")
        if isinstance(value, dict):
            pending.extend((part, depth + 1) for pair in value.items() for part in pair)
        elif isinstance(value, list):
            pending.extend((part, depth + 1) for part in value)
        elif isinstance(value, str) and re.search("[\ud800-\udfff]", value):
            raise DefinitionError(f"{value!a} holds half of a surrogate pair, which is not text")
    raise DefinitionError(f"the definition has more than {_MAX_NODES:,} parts")


def load_yaml(source: bytes | str) -> Any:
    if len(source) > MAX_DEFINITION_BYTES:
        raise DefinitionError(f"the definition is larger than {MAX_DEFINITION_BYTES // 2**20} MiB")
    try:
        # JSON is nearly YAML, but YAML refuses its tabs and misreads its surrogate pairs.
        return json.loads(source, parse_float=_exact_float, object_pairs_hook=_distinct_members)
    except (ValueError, RecursionError):
        pass
    try:
        return yaml.load(source, _YamlLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        raise DefinitionError(
            f"not valid YAML: {error}\n  hint: put a path in quotes if it starts with @, [ or *,"
            " or holds [ ] inside { }"
        ) from None


def dump_yaml(data: object) -> str:
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, default_flow_style=None)


D = TypeVar("D", bound=BaseModel)


def parse(kind: type[D], data: object) -> D:
    _check_plain(data)
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        lines = dict.fromkeys(_explained(kind, fault) for fault in error.errors())
        raise DefinitionError("\n".join(list(lines)[:10])) from None


def advice(name: str, known: Iterable[str]) -> str:
    """What to tell someone who wrote a name that is not among the known ones."""
    names = list(known)
    close = get_close_matches(name[:100], names, 1)
    return f'did you mean "{close[0]}"?' if close else f"there is {', '.join(names) or 'none'}"


@cache
def _settings(kind: type[BaseModel]) -> list[str]:
    schema = kind.model_json_schema()
    parts = (schema, *schema.get("$defs", {}).values())
    return sorted({name for part in parts for name in part.get("properties", ())})


def plain_reason(fault: Mapping[str, Any]) -> str:
    """Why pydantic has refused a value, for a person. It quotes no text that could be a secret."""
    limits, given = fault.get("ctx", {}), str(fault.get("input"))[:40]
    match fault["type"]:
        case "string_pattern_mismatch":
            return _PATTERNS_IN_WORDS.get(limits["pattern"], "this is not of the allowed form")
        case "float_parsing" | "decimal_parsing":
            return f'expected a number such as 0.5, with a point and no unit, got "{given}"'
        case "int_parsing" | "int_from_float":
            return f'expected a whole number, got "{given}"'
        case "string_too_short" if limits["min_length"] == 1:
            return "it cannot be empty"
        case "string_too_short":
            return f"it needs at least {limits['min_length']} characters"
        case "string_too_long":
            return f"it can have at most {limits['max_length']:,} characters"
        case "missing":
            return "it is required"
        case "extra_forbidden":
            return "there is no such member; check its spelling"
    reason: str = fault["msg"].removeprefix("Value error, ")
    return reason.replace("Input should be", "expected")


def _explained(kind: type[BaseModel], fault: Mapping[str, Any]) -> str:
    steps = [str(part) for part in fault["loc"]]
    reason = plain_reason(fault)
    if fault["type"] == "extra_forbidden":
        close = get_close_matches(steps[-1][:100], _settings(kind), 1, cutoff=0.7)
        if close and close != steps[-1:]:
            reason = f'no such setting; did you mean "{close[0]}"?'
        else:
            reason = "no such setting here; check its spelling and indentation"
    elif fault["type"] == "missing":
        reason = "this setting is required"
    elif fault["type"] == "model_type" and steps[-1:] == [LONG]:
        reason = "expected text or settings; a constant is written {value: ...}"
    elif fault["type"] in ("model_type", "dict_type"):
        reason = "expected settings, each written as name: value"
    elif fault["type"] == "literal_error" and steps[-1:] == [SHORT]:
        reason += ", or a step with its setting, such as lookup: status"
    elif fault["type"] == "string_type" and not isinstance(fault["input"], dict | None):
        reason = "expected text; put it in quotes"
    place = ".".join(step for step in steps if step not in (SHORT, LONG, "[key]"))
    return f"{place}: {reason}" if place else reason
