"""Walks a document. JSON, tables and XML all look like the same kind of tree.

A node is (value, its key or position, its parent node), so any value can say where it came from.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, Final, TypeAlias

from lxml.etree import _Element as Element

from matchwire.formats import NIL_ATTRIBUTE
from matchwire.rules.problems import InvalidValueError, printable, shown

Node: TypeAlias = tuple[Any, Any, "Node | None"]
Address = tuple[Any, ...]
"""A place in a document, by the names and positions that lead to it."""


class Absent(Enum):
    MISSING = "the document has nothing there"
    HELD = "the value was refused"

    __hash__ = object.__hash__  # Enum's own is written in Python.


MISSING: Final = Absent.MISSING
HELD: Final = Absent.HELD

is_plain_name = re.compile(r"[^\W\d]\w*").fullmatch
is_xml_name = lru_cache(maxsize=4096)(re.compile(r"[^\W\d][\w.-]*").fullmatch)


class Siblings(list[Element]):
    """The children of an element that share a name: a list even when there is just one."""


def document_node(tree: object) -> Node:
    if isinstance(tree, Element):
        return ({tree.tag: Siblings([tree])}, None, None)
    return (tree, None, None)


def header_nodes(document: Node) -> list[Node]:
    """`$header`: a table's column names, each under itself."""
    return [({name: name for name in document[0].header}, None, None)]


def member(node: Node, name: str) -> Iterable[Node]:
    value = node[0]
    kind = type(value)
    if kind is dict:
        return ((value[name], name, node),) if name in value else ()
    if kind is Siblings:
        return [found for element in items(node) for found in member(element, name)]
    if kind is not Element:
        return ()
    attribute = name.removeprefix("@")
    if not is_xml_name(attribute):
        return ()
    if attribute is name and (elements := Siblings(value.iterchildren(name))):
        return ((elements, name, node),)
    text = value.get(attribute)
    return () if text is None else ((text, name, node),)


def items(node: Node) -> list[Node]:
    """`[*]`: a list's items, an object's members, or an element's attributes and children."""
    value = node[0]
    if isinstance(value, list):
        return [(item, position, node) for position, item in enumerate(value)]
    if type(value) is dict:
        return [(item, name, node) for name, item in value.items()]
    if type(value) is not Element:
        return []
    found: list[Node] = [(text, name, node) for name, text in value.items()]
    groups: dict[str, Node] = {}
    for child in value:
        group = groups.setdefault(str(child.tag), (Siblings(), child.tag, node))
        found.append((child, len(group[0]), group))
        group[0].append(child)
    return found


def members(node: Node) -> list[Node]:
    """`.*`: as `[*]`, but in XML it looks inside the named elements."""
    if type(node[0]) is Siblings:
        return [found for element in items(node) for found in items(element)]
    return items(node)


def at(node: Node, position: int) -> Iterable[Node]:
    value = node[0]
    if isinstance(value, list) and -len(value) <= position < len(value):
        return ((value[position], position % len(value), node),)
    return ()


def sliced(node: Node, bounds: slice) -> list[Node]:
    return items(node)[bounds] if isinstance(node[0], list) and bounds.step != 0 else []


def descendants(node: Node) -> Iterator[Node]:
    if type(node[0]) is not Siblings:
        yield node
    for child in items(node):
        yield from descendants(child)


def parent(node: Node, levels: int = 1) -> Sequence[Node]:
    """`^`: the object or element around a node. Lists on the way do not count."""
    while levels:
        if (above := node[2]) is None:
            return ()
        node = above
        if node[2] is None or not isinstance(node[0], list):
            levels -= 1
    return (node,)


def own_key(node: Node) -> Iterable[Node]:
    """`~`: a member's name, an element's name, or an item's position."""
    key = own_name(node)
    return () if key is MISSING else ((key, None, node),)


def own_name(node: Node) -> Any:
    key = node[0].tag if type(node[0]) is Element else node[1]
    return MISSING if key is None else key


def name_of(nodes: Sequence[Node]) -> Any:
    """`own_name` of what `parent` has found."""
    return own_name(nodes[0]) if nodes else MISSING


def elements(nodes: Iterable[Node]) -> list[Node]:
    """A path that ends on an element's name gives each element of that name."""
    return [one for node in nodes for one in (items(node) if type(node[0]) is Siblings else [node])]


def is_null(value: Any) -> bool:
    return value is None or (type(value) is Element and value.get(NIL_ATTRIBUTE) is not None)


def content(value: Any) -> Any:
    """An element stands for its text."""
    if type(value) is not Element:
        return value
    if value.get(NIL_ATTRIBUTE) is not None:
        return None
    return (value.text or "").strip() or (value if len(value) else None)


def trimmed(value: Any) -> Any:
    return value.strip() if type(value) is str else value


def single(nodes: list[Node]) -> Any:
    """The one value that a path finds. It never picks among several that differ."""
    if not nodes:
        return MISSING
    first = content(nodes[0][0])
    for node in nodes[1:]:
        if (other := content(node[0])) != first or type(other) is not type(first):
            raise InvalidValueError(
                f"expected one value, found {len(nodes)}: {shown(first)}, {shown(other)}",
                "several values",
                "pick one by its position, as in [0], or by a condition, as in [?@.side == 'home']",
            )
    return first


def only(nodes: list[Node]) -> Any:
    return content(nodes[0][0]) if len(nodes) == 1 else MISSING


def value_at(node: Node, names: tuple[str, ...]) -> Any:
    """`single` for a path of plain names, without making nodes where it can be helped."""
    value = node[0]
    for name in names:
        kind = type(value)
        if kind is dict or (kind is Element and not len(value)):
            value = value.get(name, MISSING)
        elif kind is Element:
            children = [*value.iterchildren(name)]
            if len(children) > 1:
                break
            value = children[0] if children else value.get(name, MISSING)
        elif kind is Siblings:
            break
        else:
            return MISSING
    else:
        if (kind := type(value)) is not Siblings:
            return content(value) if kind is Element else value
    return _value_by_nodes([node], names)


def value_under(nodes: Sequence[Node], names: tuple[str, ...]) -> Any:
    """`value_at` from a variable, which mostly holds one node."""
    if len(nodes) == 1:
        return value_at(nodes[0], names)
    return _value_by_nodes(nodes, names) if nodes else MISSING


def _value_by_nodes(nodes: Sequence[Node], names: tuple[str, ...]) -> Any:
    return single(elements(nodes_at(nodes, names)))


def nodes_at(nodes: Sequence[Node], names: tuple[str, ...]) -> Sequence[Node]:
    for name in names:
        nodes = [found for start in nodes for found in member(start, name)]
    return nodes


def name_segment(name: str) -> str:
    if is_plain_name(name):
        return f".{name}"
    return "['" + printable(name.replace("\\", "\\\\").replace("'", "\\'")) + "']"


def address_of(node: Node) -> Address:
    steps = []
    while node[2]:
        steps.append(node[1])
        node = node[2]
    steps.reverse()
    return tuple(steps)


def location(node: Node) -> str:
    """The path that leads to a node."""
    parts = []
    while node[2]:
        if node[1] is not None:
            parts.append(f"[{node[1]}]" if type(node[1]) is int else name_segment(node[1]))
        node = node[2]
    return "$" + "".join(reversed(parts))


def within(item_location: str, path: str) -> str:
    """A rule's path, as seen from the top of the document."""
    if path.startswith("$"):
        return path
    if path.startswith(("@", "[", "^", "~", "..")):
        return item_location + path.removeprefix("@")
    return f"{item_location}.{path}"
