"""What a rule is made from, by the marks in its model: a new source or step needs no edit here."""

from collections.abc import Iterable, Iterator

from matchwire.definitions import Definition
from matchwire.rules.paths import Expression, Path, parse_condition, parse_path, paths_within
from matchwire.rules.rule_model import Rule, long_form
from matchwire.rules.step_model import Holds


def settings_of(part: Definition) -> Iterator[tuple[str, Holds, str | Rule]]:
    """The paths, conditions and rules in a rule and its steps, each with its setting's name."""
    for name, field in type(part).model_fields.items():
        if name not in part.model_fields_set or (value := getattr(part, name)) is None:
            continue
        holds = next((mark for mark in field.metadata if isinstance(mark, Holds)), None)
        for one in value if isinstance(value, list) else [value]:
            if holds:
                yield name, holds, one
            elif isinstance(one, Definition):
                yield from settings_of(one)


def parsed(holds: Holds, text: str) -> Expression:
    return parse_condition(text) if holds is Holds.CONDITION else parse_path(text)


def rules_within(written: str | Rule) -> Iterator[Rule]:
    yield (rule := long_form(written))
    for _, holds, part in settings_of(rule):
        if holds is Holds.RULES:
            yield from rules_within(part)


def source_paths(written: str | Rule) -> list[str]:
    """The paths that a rule takes its value from, as written; not those that it only sorts by."""
    rule, found = long_form(written), []
    for name, holds, part in settings_of(rule):
        if name == rule.source:
            found += source_paths(part) if holds is Holds.RULES else [str(part)]
    return list(dict.fromkeys(found))


def paths_used(written: str | Rule) -> list[Path]:
    """Every path in a rule, its conditions and its steps."""
    return [
        path
        for rule in rules_within(written)
        for _, holds, text in settings_of(rule)
        if holds is not Holds.RULES
        for path in paths_within(parsed(holds, str(text)))
    ]


def fields_used(written: str | Rule, record: str) -> set[str]:
    """The fields that a rule reads through `$record` or `$parent`."""
    paths = (path for path in paths_used(written) if path.start == record)
    return {name for path in paths for name in (path.names() or ())[:1]}


def lets_needed(lets: dict[str, str | Rule], uses: Iterable[str | Rule]) -> dict[str, str | Rule]:
    """The `let`s that these rules read, directly or not, in their order."""
    wanted, needed = {path.start for rule in uses for path in paths_used(rule)}, set()
    for name, rule in reversed(lets.items()):
        if name in wanted:
            needed.add(name)
            wanted |= {path.start for path in paths_used(rule)}
    return {name: rule for name, rule in lets.items() if name in needed}
