"""The response to a run on demand: its document, its status and its problems."""

from typing import Any, Literal

import msgspec
from lxml import etree
from lxml.etree import _Element as Element

from matchwire.plans.serialization import NIL, as_json, as_xml, root_element
from matchwire.plans.timeline import Timeline

ResultFormat = Literal["json", "xml"]


class _Parts(msgspec.Struct):
    document: msgspec.Raw
    timeline: msgspec.Raw


def write_result(
    document: Any, timeline: Timeline, format: ResultFormat, *, with_steps: bool
) -> bytes:
    record = timeline.model_dump(mode="json")
    result = {"status": timeline.status, "document": document, "problems": record["problems"]}
    if root_element(document) is not None and format == "xml":
        result["is_xml"] = True
    if with_steps:
        result["timeline"] = record
    return as_xml(result, "run") if format == "xml" else as_json(result)


def read_result(result: bytes, format: ResultFormat) -> tuple[bytes, Timeline]:
    """The document alone, and the timeline, of a result that was written with its steps."""
    if format == "json":
        parts = msgspec.json.decode(result, type=_Parts)
        return bytes(parts.document), Timeline.model_validate_json(bytes(parts.timeline))
    run = etree.XML(result, etree.XMLParser(resolve_entities=False, huge_tree=True))
    members = {member.tag: member for member in run}
    document = members["document"][0] if "is_xml" in members else members["document"]
    return as_xml(document), Timeline.model_validate(_record(members["timeline"]))


def _record(element: Element) -> Any:
    if element.tag in ("problems", "steps"):
        return [_record(item) for item in element]
    if len(element):
        return {member.tag: _record(member) for member in element}
    return None if element.get(NIL) else element.text or ""
