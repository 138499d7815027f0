"""XML as plain lxml elements: no namespaces, comments, entities or outside resources."""

import re

from lxml import etree

from matchwire.formats.errors import DocumentTooLarge, UnreadableDocumentError, excerpt
from matchwire.formats.limits import MAX_ATTRIBUTES, MAX_XML_DEPTH, too_deep
from matchwire.formats.text import is_supported_encoding

NIL_ATTRIBUTE = "_xsi_nil"

_XSI_NIL = "{http://www.w3.org/2001/XMLSchema-instance}nil"
_DECLARED_CODE_PAGE = re.compile(
    rb"""\s*<\?xml[^>]{0,80}?encoding\s*=\s*["'](?!(?i:utf))([\w.-]{1,40})"""
)
# Only a DOCTYPE, which comes before the root element, can declare an entity.
_ENTITY_DECLARATION = re.compile(
    rb"""(?:[^<"']++|"[^"]*+"|'[^']*+'|<!--.*?-->|<\?.*?\?>|<!(?!ENTITY|--))*+"""
    rb"""<!ENTITY\s+(?:%\s+)?([^\s>]*)\s*(SYSTEM|PUBLIC)?""",
    re.DOTALL,
)
_HTML_START = re.compile(rb"\s*<(?:!doctype\s+)?html\b", re.IGNORECASE)
_ENTITY_HINT = "entities are never expanded or fetched; write the text itself, or &#233; for é"
_UNDECLARED_ENTITY = ("WAR_UNDECLARED_ENTITY", "ERR_UNDECLARED_ENTITY")

_is_too_deep = etree.XPath(f"boolean({'/*' * (MAX_XML_DEPTH + 1)})")
_has_too_many_attributes = etree.XPath(f"boolean(/descendant::*/@*[{MAX_ATTRIBUTES + 1}])")
# lxml lists attributes in quadratic time, which matters only in a large document.
_ATTRIBUTE_CHECK_MIN_BYTES = 64 * 2**10


def read_xml(text: str) -> etree._Element:
    """The root element. Raises UnreadableDocumentError."""
    data = text.encode()
    _refuse_entities(data)
    root = _parse(data)
    if _is_too_deep(root):
        raise too_deep(MAX_XML_DEPTH)
    if len(data) > _ATTRIBUTE_CHECK_MIN_BYTES and _has_too_many_attributes(root):
        raise DocumentTooLarge(f"an element has more than {MAX_ATTRIBUTES:,} attributes")
    if b"xmlns" in data or b"xml:" in data:
        _strip_namespaces(root)
    return root


def declared_encoding(data: bytes) -> str | None:
    """The supported code page that the XML declaration names, if any."""
    declaration = _DECLARED_CODE_PAGE.match(data)
    name = declaration[1].decode() if declaration else ""
    return name if is_supported_encoding(name) else None


def _refuse_entities(data: bytes) -> None:
    if b"<!ENTITY" in data and (declaration := _ENTITY_DECLARATION.match(data)):
        name = excerpt(declaration[1].decode(errors="replace"))
        what = "external entity" if declaration[2] else "entity"
        line = data.count(b"\n", 0, declaration.end()) + 1
        raise UnreadableDocumentError(
            f"the XML declares the {what} {name} on line {line}, and entities are not allowed",
            _ENTITY_HINT,
            "entities",
        )


def _parse(data: bytes) -> etree._Element:
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        # Lifts libxml2's limit of 10 MB on one text; size and depth have our own limits.
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    content = data.lstrip()
    skipped_lines = data.count(b"\n", 0, len(data) - len(content))
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError:
        root = None
    for fault in parser.error_log:
        # Under an unread DTD an unknown entity is only a warning, though its text is lost.
        if fault.type_name in _UNDECLARED_ENTITY or (
            root is None and fault.level_name != "WARNING"
        ):
            raise _explain(fault, data, skipped_lines)
    if root is None:
        raise UnreadableDocumentError("invalid XML: there is no root element")
    return root


def _explain(fault: etree._LogEntry, data: bytes, skipped_lines: int) -> UnreadableDocumentError:
    if _HTML_START.match(data):
        return UnreadableDocumentError(
            "the document is an HTML page", "it may be the provider's error or login page", "html"
        )
    position = fault.line + skipped_lines, fault.column
    place = f"line {position[0]}, column {position[1]}"
    reason = fault.message.strip().partition("\n")[0][:200]
    if fault.type_name in _UNDECLARED_ENTITY:
        return UnreadableDocumentError(
            f"invalid XML at {place}: {reason}", _ENTITY_HINT, "entities", position
        )
    if reason.startswith("Excessive depth"):
        return too_deep(MAX_XML_DEPTH)
    on_last_line = fault.line + skipped_lines > data.rstrip().count(b"\n")
    if reason.startswith("Premature end") or (on_last_line and not data.rstrip().endswith(b">")):
        return UnreadableDocumentError(
            f"the XML is truncated at {place}: {reason}",
            "the document was cut short on its way; send it again",
            "truncated",
            position,
        )
    return UnreadableDocumentError(f"invalid XML at {place}: {reason}", position=position)


def _strip_namespaces(root: etree._Element) -> None:
    for element in root.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
        for name in element.keys():  # noqa: SIM118 - iterating an element gives its children
            if name.startswith("{"):
                _strip_attribute(element, name)
    etree.cleanup_namespaces(root)


def _strip_attribute(element: etree._Element, name: str) -> None:
    value = element.attrib.pop(name, "")
    if name == _XSI_NIL:
        if value.strip() in ("true", "1"):
            element.set(NIL_ATTRIBUTE, "true")
        return
    local = unused = name.rpartition("}")[2]
    repeat = 1
    # `xsi:type` beside `type` must not overwrite it.
    while unused in element.attrib:
        repeat += 1
        unused = f"{local}_{repeat}"
    element.set(unused, value)
