"""The two kinds of patch. Each changes the document that it is given."""

from collections.abc import Mapping, Sequence
from typing import Any

import jsonpatch
import jsonpointer

from matchwire import exact_json
from matchwire.formats import MAX_DOCUMENT_BYTES


class PatchDoesNotFitError(Exception):
    pass


def with_json_patch(document: Any, operations: Any) -> Any:
    """RFC 6902. Raises PatchDoesNotFitError."""
    if not isinstance(operations, list):
        raise PatchDoesNotFitError("it is no list of operations")
    copied = 0
    for number, operation in enumerate(exact_json.loads(exact_json.dumps(operations)), 1):
        try:
            if operation["op"] == "copy":  # A few copies of the whole would fill any memory.
                source = jsonpointer.resolve_pointer(document, operation["from"])
                copied += len(exact_json.dumps(source))
            if copied > MAX_DOCUMENT_BYTES:
                raise PatchDoesNotFitError("it copies more than a document can hold")
            document = jsonpatch.apply_patch(document, [operation], in_place=True)
        except (
            jsonpatch.JsonPatchException,
            jsonpointer.JsonPointerException,
            LookupError,
            TypeError,
            AttributeError,
        ):
            shown = exact_json.dumps(operation).decode()[:200]
            raise PatchDoesNotFitError(f"operation {number} fails: {shown}") from None
    return document


def merged(kept: Any, delta: Any, list_keys: Mapping[str, Sequence[int | str]]) -> Any:
    """The delta's members replace the kept ones, but the items of these lists merge by key."""
    if not (isinstance(kept, dict) and isinstance(delta, dict)):
        return delta
    for name, value in delta.items():
        if name in list_keys and isinstance(value, list) and isinstance(kept.get(name), list):
            by_key = {_key_of(item, list_keys[name]): item for item in kept[name]}
            for item in value:
                key = _key_of(item, list_keys[name])
                by_key[key] = merged(by_key.get(key), item, list_keys)
            value = list(by_key.values())
        kept[name] = value
    return kept


def _key_of(item: Any, parts: Sequence[int | str]) -> tuple[Any, ...]:
    """A part that is missing counts as 0, since providers leave out a default."""
    members = dict(enumerate(item)) if isinstance(item, list) else item
    found = (members.get(part) if isinstance(members, dict) else members for part in parts)
    return tuple(repr(value) if isinstance(value, dict | list) else value or 0 for value in found)
