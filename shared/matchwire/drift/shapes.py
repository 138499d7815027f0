"""The shape of a layout's documents: which members stand where, and of what kind they are."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from lxml.etree import _Element as Element

from matchwire.rules.renames import MemberPath

TEXT, NUMBER, BOOLEAN, OBJECT, LIST = "text", "number", "true or false", "a group", "a list"
# Providers write "nothing" in these ways too, so they say nothing of a member's type.
EMPTY_TEXT, EMPTY_LIST = '""', "[]"

_KINDS = {bool: BOOLEAN, int: NUMBER, Decimal: NUMBER, dict: OBJECT, Element: OBJECT, list: LIST}
_CODES = {TEXT: "t", NUMBER: "n", BOOLEAN: "b", OBJECT: "o", LIST: "l"}
_CODES |= {EMPTY_TEXT: "T", EMPTY_LIST: "L"}
_ALWAYS = "!"
_LOOKS_LIKE_AN_ID = re.compile(r"[0-9]+$|.*[0-9]{4}|[0-9a-fA-F-]{16}").match
_MAX_MEMBERS = 300
_MAX_NAME = 100


@dataclass(slots=True, eq=False)
class Shape:
    kinds: set[str] = field(default_factory=set)
    members: "dict[str, Shape]" = field(default_factory=dict)
    each: "Shape | None" = None
    """A list's items, or the members of an object that is keyed by id."""
    always: bool = False
    """No object that could have had this member has lacked it."""
    holders: set[int] = field(default_factory=set)
    """In one document's shape: which of the objects have this member."""

    @property
    def types(self) -> set[str]:
        return self.kinds - {EMPTY_TEXT, EMPTY_LIST}

    def plain(self) -> list[Any]:
        codes = "".join(sorted(_CODES[kind] for kind in self.kinds)) + _ALWAYS * self.always
        if not self.members and not self.each:
            return [codes]
        members = {name: member.plain() for name, member in self.members.items()}
        return [codes, members, self.each and self.each.plain()]

    def size(self) -> int:
        """Roughly how many bytes it takes when stored."""
        below = sum(_cost(name) + member.size() for name, member in self.members.items())
        return below + (_cost("") + self.each.size() if self.each else 0)


def restored(plain: list[Any]) -> Shape:
    codes, members, each = plain if len(plain) > 1 else [plain[0], {}, None]
    return Shape(
        {kind for kind, code in _CODES.items() if code in codes},
        {name: restored(member) for name, member in members.items()},
        each and restored(each),
        _ALWAYS in codes,
    )


def _cost(name: str) -> int:
    return len(name.encode()) + 16


def _kind(value: Any) -> str:
    kind = _KINDS.get(type(value), TEXT)
    return {TEXT: EMPTY_TEXT, LIST: EMPTY_LIST}.get(kind, kind) if value in ("", []) else kind


@dataclass(frozen=True)
class Survey:
    """Walks a whole document. It tells the names of members from keys that are data."""

    names: Set[str]
    """What the rules mention, which is never data."""
    keyed: Set[int]
    """The ids of the objects whose members the rules take as items."""
    has_ids: bool
    """Only JSON has objects keyed by id; a column may well be called B3650."""

    def shape(self, values: list[Any], known: Shape | None) -> Shape:
        shape = Shape({_kind(value) for value in values if value is not None})
        items = [item for value in values if type(value) is list for item in value]
        found: dict[str, list[Any]] = {}
        holders: dict[str, set[int]] = {}
        objects = [value for value in values if type(value) in (dict, Element)]
        only_keys = bool(known and known.each and known.types == {OBJECT} and not known.members)
        for number, holder in enumerate(objects):
            is_keyed = only_keys or (id(holder) in self.keyed and self.names.isdisjoint(holder))
            for name, value in _members(holder):
                is_member = name in found or name in self.names or (known and name in known.members)
                if not is_member and (is_keyed or len(found) >= _MAX_MEMBERS or self._is_key(name)):
                    items.append(value)
                else:
                    found.setdefault(name, []).append(value)
                    holders.setdefault(name, set()).add(number)
        for name, below in found.items():
            member = shape.members[name] = self.shape(below, known and known.members.get(name))
            member.holders, member.always = holders[name], len(holders[name]) == len(objects)
        if items:
            shape.each = self.shape(items, known and known.each)
        return shape

    def _is_key(self, name: str) -> bool:
        is_odd = len(name) > _MAX_NAME or not name.isprintable()
        return is_odd or (self.has_ids and bool(_LOOKS_LIKE_AN_ID(name)))


def _members(holder: Any) -> Iterator[tuple[str, Any]]:
    yield from holder.items()
    if type(holder) is Element:
        yield from ((str(child.tag), child) for child in holder)


class Learner:
    """Widens a known shape so that it covers a document's, within a budget of bytes."""

    def __init__(self, room: int, unsettled: Set[MemberPath]) -> None:
        self.room = room
        self.unsettled = unsettled
        """Members that wait for a person, and must look as new or as missing next time."""
        self.added: set[MemberPath] = set()

    def learn(self, known: Shape, seen: Shape, path: MemberPath = ()) -> None:
        is_first_object = OBJECT not in known.kinds
        known.kinds |= seen.kinds
        for name, member in known.members.items() if OBJECT in seen.kinds else ():
            if (*path, name) not in self.unsettled:
                member.always &= name in seen.members and seen.members[name].always
        for name, member in seen.members.items():
            if (*path, name) in self.unsettled:
                continue
            if name not in known.members and self._has_room((*path, name)):
                known.members[name] = Shape(always=is_first_object and member.always)
            if name in known.members:
                self.learn(known.members[name], member, (*path, name))
        if seen.each and not known.each and self._has_room((*path, None)):
            known.each = Shape()
        if seen.each and known.each:
            self.learn(known.each, seen.each, (*path, None))

    def _has_room(self, path: MemberPath) -> bool:
        if (cost := _cost(path[-1] or "")) > self.room:
            return False
        self.room -= cost
        self.added.add(path)
        return True
