"""Writes a run's values, which mix JSON values and XML elements, as JSON or as XML."""

import json
import re
from copy import deepcopy
from datetime import date
from decimal import Decimal
from typing import Any

import orjson
from lxml import etree
from lxml.etree import _Element as Element

from matchwire.plans.expressions import TaskError
from matchwire.rules.casts import to_text
from matchwire.rules.patterns import is_text
from matchwire.rules.tree import Siblings, content, is_null

_MAX_BYTES = 64 * 2**20
_BYTES_OF_A_VALUE = 32
NIL = "{http://www.w3.org/2001/XMLSchema-instance}nil"
_is_element_name = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*").fullmatch
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def root_element(value: object) -> Element | None:
    """The element, if the value is one or is a whole XML document."""
    if type(value) is dict and len(value) == 1:
        (only,) = value.values()
        value = only[0] if type(only) is Siblings and only[0].getparent() is None else None
    return value if type(value) is Element else None


def check_size(value: object) -> None:
    """Raises TaskError past the limit. Tasks share values, so a small run can be huge as text."""
    pending, size = [value], 0
    while pending:
        part = pending.pop()
        size += _BYTES_OF_A_VALUE + (len(part) if isinstance(part, str) else 0)
        if size > _MAX_BYTES:
            raise TaskError(f"written out, it would be larger than {_MAX_BYTES // 2**20} MiB")
        if type(part) is Element:
            size += len(etree.tostring(part))
        elif isinstance(part, dict | list):
            pending.extend(part.values() if isinstance(part, dict) else part)


def as_bytes(value: object) -> bytes:
    """In the format that it came in. Raises TaskError."""
    check_size(value)
    return as_json(value) if root_element(value) is None else as_xml(value)


def as_json(value: object) -> bytes:
    return orjson.dumps(_plain(value))


def as_xml(value: object, root: str = "document") -> bytes:
    element = root_element(value)
    if element is None:
        element = _filled(etree.Element(root), value)
    return etree.tostring(element, encoding="utf-8", xml_declaration=True, with_tail=False)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {_xml_text(n) if not is_text(n) else str(n): _plain(v) for n, v in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, str):
        return str(value) if is_text(value) else orjson.Fragment(json.dumps(value))
    if type(value) in (int, Decimal):
        return orjson.Fragment(str(value))
    if type(value) is Element:
        return _plain_element(value)
    return to_text(value) if isinstance(value, date) else value


def _plain_element(element: Element) -> Any:
    """Children come in lists, also one alone, so that the shape does not depend on their number."""
    if is_null(element) or not (len(element) or element.attrib):
        return content(element)
    plain: dict[str, Any] = {f"@{name}": text for name, text in element.items()}
    if text := (element.text or "").strip():
        plain["#text"] = text
    for child in element:
        plain.setdefault(str(child.tag), []).append(_plain_element(child))
    return plain


def _filled(element: Element, value: Any) -> Element:
    inner = root_element(value)
    if inner is not None:
        element.append(copy := deepcopy(inner))
        copy.tail = None
    elif isinstance(value, dict):
        for name, member in value.items():
            if _is_element_name(name):
                _filled(etree.SubElement(element, name), member)
            else:
                _filled(etree.SubElement(element, "member", name=_xml_text(name)), member)
    elif isinstance(value, list):
        for item in value:
            _filled(etree.SubElement(element, "item"), item)
    elif value is None:
        element.set(NIL, "true")
    else:
        element.text = to_text(value) if isinstance(value, bool | date) else _xml_text(str(value))
    return element


def _xml_text(text: str) -> str:
    return _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], text)
