"""JSON Schemas of a feed type's documents and change records.

They are draft 7, which AsyncAPI and schema registries take. They allow further members and ask
for keys alone, since a feed type can gain fields while older records are still on the topics.
"""

from typing import Any, Literal

from matchwire.feedtypes import FieldDefinition, FieldType, Table
from matchwire.feedtypes.golden_model import GOLDEN_ID

Schema = dict[str, Any]
SchemaSubject = Literal["document", "change", "key"]

_TYPES: dict[FieldType, Schema] = {
    "text": {"type": "string"},
    "integer": {"type": "integer", "format": "int64"},
    "decimal": {"type": "number"},
    "boolean": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
    "timestamp": {"type": "string", "format": "date-time"},
}


def schema_of(root: Table, subject: SchemaSubject) -> Schema:
    if subject == "document":
        schema = _placed(_object({}), root.definition.output or [], _document(root))
    else:
        of_table = change_value if subject == "change" else change_key
        schema = {"oneOf": [of_table(table) for table in root.walk()]}
    draft = "http://json-schema.org/draft-07/schema#"
    return {"$schema": draft, "title": f"{root.name} {subject}", **schema}


def change_key(table: Table) -> Schema:
    return _key(table, {}, table.key)


def golden_key(root: Table, table: Table) -> Schema:
    return _key(table, {GOLDEN_ID: {"type": "string"}}, table.key[len(root.key) :])


def _key(table: Table, first: dict[str, Schema], names: tuple[str, ...]) -> Schema:
    fields = first | {name: _field(table.columns[name], is_key=True) for name in names}
    return _object(
        {"provider": {"type": "string"}, "table": {"const": table.name}, "key": _object(fields)}
    )


def change_value(table: Table) -> Schema:
    fields = {n: _field(field, is_key=n in table.key) for n, field in table.columns.items()}
    record = _object(fields, required=list(table.key)) | {"type": ["object", "null"]}
    source = {
        "provider": {"type": "string"},
        "feed_type": {"type": "string"},
        "table": {"const": table.name},
        "document_id": _about("string", "The document that made the change"),
        "rules_version": _about("integer", "The rules that mapped it"),
        "version": _about("string", "It rises, as text, with each change of this record"),
        "previous_version": _about(["string", "null"], "That of the record's change before"),
        "schema_version": _about("integer", "The feed type's version"),
        "rule": _about(["string", "null"], "The layout and list that made the record"),
        "path": _about(["string", "null"], "Where the record stood in the document"),
        "is_rerun": _about("boolean", "Present if a re-run or an Accept made the change"),
    }
    value = {
        "op": {"enum": ["c", "u", "d"], "description": "Created, updated or deleted"},
        "before": record,
        "after": record,
        "changed": {"type": "array", "items": {"type": "string"}},
        "ts_ms": _about("integer", "When the document was taken in, in milliseconds since 1970"),
        "source": _object(source, required=list(source)[:6]),
    }
    transaction = {
        "id": _about("string", "The same for all that one document changed in one root"),
        "total_order": _about("integer", "This record's place in the transaction, from 1"),
        "last": _about("boolean", "Whether it ends the transaction"),
    }
    members = value | {"transaction": _object(transaction)}
    return {"title": table.name, **_object(members, required=list(value))}


def _document(table: Table) -> Schema:
    definition, schema = table.definition, _object({})
    for name, field in definition.fields.items():
        is_key = name in definition.key
        _placed(schema, field.output or [name], _field(field, is_key=is_key), required=is_key)
    for name, child in table.children.items():
        items = {"type": "array", "items": _document(child)}
        _placed(schema, child.definition.output or [name], items, required=False)
    return schema | _described(definition.description)


def _placed(outer: Schema, path: list[str], inner: Schema, *, required: bool = True) -> Schema:
    """Puts `inner` into `outer`, within an object for each name but the last."""
    if not path:
        return inner
    name, members = path[0], outer["properties"]
    members[name] = _placed(members.get(name, _object({})), path[1:], inner, required=required)
    if required and name not in outer["required"]:
        outer["required"].append(name)
    return outer


def _field(field: FieldDefinition, *, is_key: bool) -> Schema:
    schema = _TYPES[field.type] | _described(field.description)
    if not is_key:
        schema["type"] = [schema["type"], "null"]
    if field.values:
        absent = [None] if not is_key else [] if field.default is None else [field.default]
        schema["enum"] = list(dict.fromkeys([*field.values, *absent]))
    return schema


def _object(members: dict[str, Schema], required: list[str] | None = None) -> Schema:
    listed = list(members) if required is None else required
    return {"type": "object", "properties": members, "required": listed}


def _about(kind: str | list[str], description: str) -> Schema:
    return {"type": kind, "description": description}


def _described(description: str) -> Schema:
    return {"description": description} if description else {}
