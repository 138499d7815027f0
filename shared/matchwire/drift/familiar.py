"""Tells quickly that a document has nothing that its layout's known shape lacks."""

import operator
from dataclasses import dataclass, field
from functools import reduce
from typing import Annotated, Any, Literal

import msgspec
from lxml.etree import _Element as Element

from matchwire.cdc.state import RootState
from matchwire.drift.shapes import (
    BOOLEAN,
    EMPTY_LIST,
    EMPTY_TEXT,
    LIST,
    NUMBER,
    OBJECT,
    TEXT,
    Shape,
    restored,
)

_MAX_OUTLINES = 256


@dataclass(slots=True)
class KnownShape:
    shape: Shape = field(default_factory=Shape)
    _type: Any = None
    _outlines: set[int] = field(default_factory=set)

    def covers(self, tree: object) -> bool:
        """False says only that the document must be walked."""
        if type(tree) is Element:
            return _outline(tree) in self._outlines
        try:
            # As a type, the shape is checked by msgspec, in C.
            self._type = self._type or msgspec.defstruct("Tree", [("tree", _as_type(self.shape))])
            msgspec.convert({"tree": tree}, self._type)
        except ValueError:  # Also for a name that msgspec cannot have in a type.
            return False
        return True

    def widened(self) -> None:
        self._type = None

    def remember(self, tree: object) -> None:
        """For a document that was walked and left nothing open."""
        if type(tree) is Element:
            if len(self._outlines) >= _MAX_OUTLINES:
                self._outlines.clear()
            self._outlines.add(_outline(tree))


class KnownShapes(dict[str, KnownShape]):
    """By layout, made from the plain data in the feed's state when first needed."""

    size = 0


def known_shape(feed: RootState, layout: str) -> KnownShape:
    known = feed.transient(KnownShapes)
    if layout not in known:
        known[layout] = KnownShape(restored(feed.shapes.get(layout, [""])))
    return known[layout]


def _outline(root: Element) -> int:
    """The same for documents whose elements have the same attributes and children."""
    parts: set[tuple[object, ...]] = {(one.tag, *one.keys()) for one in root.iter()}
    parts |= {(one.tag, None, *{child.tag for child in one}) for one in root.iter() if len(one)}
    return hash(frozenset(parts))


def _as_type(shape: Shape) -> Any:
    kinds = shape.kinds
    options: list[Any] = [type(None)]
    if BOOLEAN in kinds:
        options.append(bool)
    if NUMBER in kinds:
        options += [int, float]
    if kinds & {TEXT, EMPTY_TEXT}:
        options.append(str if TEXT in kinds else Literal[""])
    each = _as_type(shape.each) if shape.each else None
    if kinds & {LIST, EMPTY_LIST}:
        options.append(list[each] if each else Annotated[list[Any], msgspec.Meta(max_length=0)])  # type: ignore[valid-type]
    if OBJECT in kinds:
        options.append(dict[str, each] if each and not shape.members else _as_struct(shape))  # type: ignore[valid-type]
    return reduce(operator.or_, options)


def _as_struct(shape: Shape) -> type:
    # The document's names are only ever data: the fields are numbered.
    names = {f"member_{number}": name for number, name in enumerate(shape.members)}
    fields: list[Any] = [
        (numbered, _as_type(member)) if member.always else (numbered, _as_type(member), None)
        for numbered, member in zip(names, shape.members.values(), strict=True)
    ]
    return msgspec.defstruct(
        "Known", fields, rename=names, kw_only=True, forbid_unknown_fields=True, gc=False
    )
