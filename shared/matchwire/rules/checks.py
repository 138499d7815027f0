"""Checks on a standard record, as it would stand once a document is applied."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC
from typing import Any

from matchwire.definitions import DefinitionError
from matchwire.feedtypes import Table
from matchwire.rules.casts import exact, field_cast, to_text
from matchwire.rules.compile_paths import compile_record_condition
from matchwire.rules.model import Check
from matchwire.rules.paths import parse_condition, paths_within
from matchwire.rules.patterns import compile_pattern
from matchwire.rules.plan import Plan, unknown
from matchwire.rules.problems import InvalidValueError, shown
from matchwire.rules.source import located

RowView = Mapping[str, Any]

# A change record holds a row twice, escaped, and must fit in one Kafka message.
MAX_RECORD_TEXT = 1_000_000


@dataclass(frozen=True)
class Failure:
    field: str
    kind: str
    reason: str
    holds_record: bool
    """Otherwise only this field stays as it was."""
    value: str | None = None


class _CompiledCheck:
    def __init__(self, check: Check, table: Table, name: str) -> None:
        self.check, self.name = check, name
        definition = table.definition.fields[name]
        if {check.min, check.max} != {None} and definition.type not in ("integer", "decimal"):
            raise DefinitionError(
                f"min and max are for numbers, and this field is {definition.type}"
            )
        self.essential = definition.mandatory or name in table.key
        self.applies = record_condition(check.when, table)
        self.must = record_condition(check.must, table)
        self.pattern = None if check.pattern is None else compile_pattern(check.pattern)

    def value_failure(self, row: RowView) -> Failure | None:
        check, value = self.check, row[self.name]
        if value is None:
            return None
        if check.min is not None and value < exact(check.min):
            wanted = f"at least {check.min}"
        elif check.max is not None and value > exact(check.max):
            wanted = f"at most {check.max}"
        elif self.pattern and not self.pattern.fullmatch(to_text(value)):
            wanted = f"text that matches {shown(check.pattern)}"
        else:
            return None
        if not self.applies(row):
            return None
        reason = f"{check.message or 'expected ' + wanted}, got {shown(value)}"
        return Failure(self.name, wanted, reason, self.essential, to_text(value))

    def record_failure(self, row: RowView) -> Failure | None:
        check = self.check
        if check.required and row[self.name] in (None, "") and self.applies(row):
            return Failure(self.name, "required", check.message or "it must have a value", True)
        if check.must is not None and self.applies(row) and not self.must(row):
            reason = check.message or f"the record does not meet {shown(check.must)}"
            return Failure(self.name, check.must, reason, True)
        return None


def record_condition(
    text: str | None, table: Table, records: tuple[str, ...] = ()
) -> Callable[[RowView], bool]:
    """A condition on one record or, given `records`, on several under these names."""
    if text is None:
        return lambda _: True
    for path in paths_within(parse_condition(text)):
        names = path.names() or ()
        if records and (len(names) != 2 or names[0] not in records):
            raise DefinitionError(f"write each field as $.{records[0]}.name or $.{records[1]}.name")
        for name in names[bool(records) :]:
            if name not in table.columns:
                raise unknown("field", name, list(table.columns))
    holds = compile_record_condition(text)

    def holds_for(row: RowView) -> bool:
        try:
            return holds(row)
        except InvalidValueError:
            return False

    return holds_for


def mandatory_checks(table: Table) -> Iterator[Check]:
    for name, definition in table.definition.fields.items():
        if definition.mandatory:
            when = None if definition.unless is None else f"!({definition.unless})"
            message = "this mandatory field has no value"
            yield Check(field=table.field_path(name), required=True, when=when, message=message)


class Checks:
    def __init__(self, plan: Plan) -> None:
        bundle = plan.bundle
        self._by_table: dict[Table, list[_CompiledCheck]] = {t: [] for t in plan.root.walk()}
        self._corrections = bundle.rule_set.corrections
        mandatory = [check for table in plan.root.walk() for check in mandatory_checks(table)]
        for check in (*mandatory, *bundle.global_rules.checks, *bundle.rule_set.checks):
            with located(f"check of {check.field}"):
                table, name = plan.field(check.field)
                if check.field not in plan.switched_off:
                    self._by_table[table].append(_CompiledCheck(check, table, name))

    def apply(self, table: Table, row: dict[str, Any], before: RowView | None) -> list[Failure]:
        """Puts a value that fails back to what it was, or to its correction, in `row`."""
        failures = []
        checks = self._by_table[table]
        for check in checks:
            if (failure := check.value_failure(row)) and not self._correct(table, row, failure):
                failures.append(failure)
                if not failure.holds_record:
                    row[failure.field] = before.get(failure.field) if before else None
        failures += [failure for check in checks if (failure := check.record_failure(row))]
        if sum(len(value) for value in row.values() if type(value) is str) > MAX_RECORD_TEXT:
            longest = max(row, key=lambda name: len(str(row[name])))
            reason = f"a record can hold at most {MAX_RECORD_TEXT:,} characters of text"
            failures.append(Failure(longest, "too large", reason, True))
        return failures

    def value_failure(self, table: Table, name: str, value: object) -> Failure | None:
        """What a value fails whatever else its record holds."""
        checks = (c for c in self._by_table[table] if c.name == name and c.check.when is None)
        return next(filter(None, (check.value_failure({name: value}) for check in checks)), None)

    def _correct(self, table: Table, row: dict[str, Any], failure: Failure) -> bool:
        corrections = self._corrections.get(table.field_path(failure.field), {})
        if failure.value not in corrections or failure.field in table.key:
            return False
        cast = field_cast(table.definition.fields[failure.field], UTC, is_key=False)
        row[failure.field] = cast(exact(corrections[failure.value]))
        return True
