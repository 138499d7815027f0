"""What the rules make of the example, also while they are unfinished."""

from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from matchwire.definitions import DefinitionError, parse
from matchwire.engine.documents import preview
from matchwire.exact_json import JsonObject
from matchwire.feedtypes import FeedType, RecordDefinition, Table
from matchwire.rules import Bundle, Mapper, Problem, RuleSet
from matchwire_api.studio.mapping.view import View
from matchwire_api.studio.records import records_in

R = TypeVar("R", bound=RecordDefinition)


@dataclass(frozen=True)
class PreviewResult:
    documents: list[JsonObject] = field(default_factory=list)
    rows: dict[str, list[JsonObject]] = field(default_factory=dict)
    """By the list's path; the root's is empty."""
    problems: list[Problem] = field(default_factory=list)
    fault: str | None = None
    """Why the rules cannot run."""

    def values(self, path: str) -> list[Any]:
        table, _, name = path.rpartition(".")
        return [row.get(name) for row in self.rows.get(table, ())]


def mapper_of(view: View) -> Mapper:
    """A key or mandatory field that has no rule yet is not asked for. Raises DefinitionError."""
    feed_type = view.root.definition
    assert isinstance(feed_type, FeedType)
    views = [replace(view, layout_name=layout["name"]) for layout in view.layouts]
    keyless = {
        target.path.rpartition(".")[0]
        for one in views
        for target in one.missing()
        if one.is_key(target)
    }
    ruled = {target.path for target in view.paired()} | view.shared.fields.keys()
    lenient = _relaxed(feed_type, view.root, keyless, ruled)
    rule_set = parse(RuleSet, view.rules)
    return Mapper(
        Bundle.model_construct(
            provider="", rule_set=rule_set, global_rules=view.shared, feed_type=lenient
        )
    )


def _relaxed(record: R, table: Table, keyless: set[str], ruled: set[str]) -> R:
    fields = {
        name: own
        if table.field_path(name) in ruled
        else own.model_copy(update={"mandatory": False})
        for name, own in record.fields.items()
    }
    collections = {
        name: _relaxed(inner, table.children[name], keyless, ruled)
        for name, inner in record.collections.items()
    }
    key = [] if ".".join(table.path) in keyless else record.key
    return record.model_copy(update={"key": key, "fields": fields, "collections": collections})


def result_of(view: View, filename: str = "") -> PreviewResult:
    if not view.layouts:
        return PreviewResult()
    try:
        mapper = mapper_of(view)
    except DefinitionError as error:
        return PreviewResult(fault=str(error))
    if not view.source or view.block(()) is None:
        return PreviewResult()
    made = preview(mapper, view.source.sample.data, {"filename": filename})
    rows: dict[str, list[JsonObject]] = {}
    for table, _, row in records_in(view.root, made.documents):
        rows.setdefault(".".join(table.path), []).append(row)
    return PreviewResult(made.documents, rows, made.problems)


def is_changed(
    before: PreviewResult, after: PreviewResult, table: str, number: int, name: str
) -> bool:
    earlier = before.rows.get(table, [])[number : number + 1]
    return bool(after.rows[table][number][name] != (earlier[0].get(name) if earlier else None))
