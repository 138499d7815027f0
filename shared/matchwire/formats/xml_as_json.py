"""Some XML feeds are also served as JSON, where a lone child is no list. This undoes that."""

import re
from typing import Any

from lxml import etree

from matchwire.formats.errors import UnreadableDocumentError
from matchwire.formats.limits import MAX_ATTRIBUTES

_is_name = re.compile(r"[^\W\d][\w.-]*").fullmatch
_TEXT = ("#text", "@value", "#cdata-section")


def as_elements(tree: object) -> etree._Element:
    """The document's one element; a JSON value that has none, or several, comes in `<json>`."""
    top = etree.Element("json")
    try:
        _fill(top, tree)
    except ValueError as error:
        raise UnreadableDocumentError(
            f"the JSON cannot stand for XML: {error}", kind="xml"
        ) from None
    if len(top) != 1 or len(top.attrib):
        return top
    top.remove(root := top[0])
    return root


def _fill(element: etree._Element, value: Any) -> None:
    if not isinstance(value, dict):
        element.text = _text(value)
        return
    for name, member in value.items():
        if name in _TEXT:
            element.text = _text(member)
        elif name == "@attributes":
            _fill(element, member)
        elif not _is_name(name := name.removeprefix("@")):
            continue  # Such as "?xml".
        elif isinstance(member, list | dict | None):
            for item in member if isinstance(member, list) else [member]:
                _fill(etree.SubElement(element, name), item)
        elif len(element.attrib) < MAX_ATTRIBUTES:
            element.set(name, _text(member) or "")
        else:
            raise ValueError(f"an object has more than {MAX_ATTRIBUTES:,} single values")


def _text(value: Any) -> str | None:
    if isinstance(value, list | dict):
        raise ValueError("a list or an object stands where XML can have only text")
    return None if value is None else str(value).lower() if type(value) is bool else str(value)
