"""The changes to a document that trials make."""

from decimal import Decimal
from typing import Any

from lxml.etree import SubElement
from lxml.etree import _Element as Element

from matchwire.drift.shapes import BOOLEAN, LIST, NUMBER, OBJECT, TEXT, Shape
from matchwire.drift.trials import Edit
from matchwire.rules.casts import plain_number
from matchwire.rules.renames import Place, has_member, objects_at
from matchwire.rules.tree import is_xml_name

_STAND_IN = "\ue000"


def removing(place: Place) -> Edit:
    def edit(tree: object) -> None:
        name = str(place[-1])
        for holder in objects_at(tree, place[:-1]):
            if type(holder) is dict:
                holder.pop(name, None)
            elif is_xml_name(name):
                holder.attrib.pop(name, None)
                holder[:] = [child for child in holder if child.tag != name]

    return edit


def filling(place: Place, shape: Shape, *, overwrite: bool = False) -> Edit:
    """Puts a made-up value of this shape there. Whatever reads it will come out differently."""

    def edit(tree: object) -> None:
        name = str(place[-1])
        for holder in objects_at(tree, place[:-1]):
            if type(holder) is dict and (overwrite or name not in holder):
                holder[name] = _stand_in(shape)
            elif type(holder) is Element and not has_member(holder, name):
                _fill_element(holder, name, shape)

    return edit


def _stand_in(shape: Shape) -> Any:
    if OBJECT in shape.kinds:
        keyed = {_STAND_IN: _stand_in(shape.each)} if shape.each else {}
        return keyed | {name: _stand_in(member) for name, member in shape.members.items()}
    return [_stand_in(shape.each or Shape())] if LIST in shape.kinds else _STAND_IN


def _fill_element(holder: Element, name: str, shape: Shape) -> None:
    if is_xml_name(name) and OBJECT not in shape.kinds:
        holder.set(name, _STAND_IN)
    elif is_xml_name(name):
        element = SubElement(holder, name)
        element.text = _STAND_IN
        for inner, member in shape.members.items():
            _fill_element(element, inner, member)


def retyping(place: Place, types: set[str]) -> Edit:
    """Gives single values their old type back, where that loses nothing: "14" becomes 14."""

    def edit(tree: object) -> None:
        for holder in objects_at(tree, place[:-1]):
            if place[-1] in holder:
                holder[place[-1]] = _retyped(holder[place[-1]], types)

    return edit


def _retyped(value: Any, types: set[str]) -> Any:
    if type(value) not in (str, bool, int, Decimal):
        return value
    text = str(value).lower() if type(value) is bool else str(value)
    if BOOLEAN in types and text in ("true", "false", "1", "0"):
        return text in ("true", "1")
    if NUMBER in types and (number := plain_number(text)) is not None and str(number) == text:
        return number
    return text if TEXT in types else value
