"""One watermark for all the roots that a list confirms again and again.

A root that a document leaves settled takes a seat on that list's roll. While it sits there, its
watermarks are at least the roll's, so confirming a thousand roots moves one watermark, and a root
whose piece of the document is unchanged need not even be loaded. Whatever touches a root first
makes it leave its seat, which writes the roll's watermark into its own.

Who sits on a roll is known only in memory. Once that is lost, the roll never moves again.
"""

import secrets
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from matchwire.cdc.clocks import AsOf
from matchwire.cdc.state import FEED, FeedState, RootState, advance, roll_key
from matchwire.rules.records import Key

if TYPE_CHECKING:
    from matchwire.rules import Mapper

MAX_BYTES = 2**26
"""What a feed's rolls may take of memory. The ones that were used longest ago go first."""
_BYTES_A_SEAT, _BYTES_A_KEY = 500, 200
_RESTLESS_AFTER = 2


class Piece(NamedTuple):
    """What a piece of a document gave."""

    content: bytes
    keys: tuple[Key, ...]
    records: int
    positions: int
    coverage: int | None


@dataclass(eq=False)
class Roll:
    layout: str
    name: str = field(default_factory=lambda: secrets.token_hex(8))
    arrival: int = 0
    version: str = ""
    members: dict[Key, Piece | None] = field(default_factory=dict)
    pieces: dict[bytes, Piece] = field(default_factory=dict)
    content_bytes: int = 0
    made_with: "tuple[Mapper, str] | None" = None
    """The rules and the context under which its pieces hold."""
    futile_runs: int = 0
    """How many documents in a row had many pieces with new bytes and the same records."""

    @property
    def is_restless(self) -> bool:
        """From then on, its pieces are compared by what the rules read of them."""
        return self.futile_runs >= _RESTLESS_AFTER

    def remember(self, piece: Piece) -> None:
        self.pieces[piece.content] = piece
        self.members.update(dict.fromkeys(piece.keys, piece))
        self.content_bytes += len(piece.content)

    def forget(self, key: Key) -> None:
        if (piece := self.members.pop(key, None)) and self.pieces.pop(piece.content, None):
            self.content_bytes -= len(piece.content)

    def forget_pieces(self) -> None:
        self.members, self.pieces, self.content_bytes = dict.fromkeys(self.members), {}, 0


@dataclass
class Register:
    """A feed's rolls, the one that was used last at the end."""

    rolls: dict[str, Roll] = field(default_factory=dict)
    existing: dict[Key, None] | None = None
    """At least the roots that exist now, once a complete set has asked for them."""
    identities: dict[str, dict[int, Key]] = field(default_factory=dict)
    """For each layout, which root a document is likely about, by a hash of its key's sources."""

    @property
    def size(self) -> int:
        """In bytes."""
        keys = len(self.existing or ()) + sum(map(len, self.identities.values()))
        return self._size_of_rolls + _BYTES_A_KEY * keys

    @property
    def _size_of_rolls(self) -> int:
        rolls = self.rolls.values()
        return sum(roll.content_bytes + _BYTES_A_SEAT * len(roll.members) for roll in rolls)

    def used(self, roll: Roll) -> None:
        self.rolls.pop(roll.name, None)
        self.rolls[roll.name] = roll
        while len(self.rolls) > 1 and (self._size_of_rolls > MAX_BYTES or len(self.rolls) > 1000):
            del self.rolls[next(iter(self.rolls))]
        if self._size_of_rolls > MAX_BYTES:
            roll.forget_pieces()


def register_of(state: FeedState) -> Register:
    feed = state.root(FEED)
    if feed.register is None:
        feed.register = Register()
    return feed.register


def leave_seat(state: FeedState, table: str, key: Key, root: RootState) -> None:
    """The caller must count the root as touched, so that it is stored before its roll moves.

    The root may be about to change, so its last snapshot is forgotten too.
    """
    root.snapshot = None
    if (seat := root.seat) is None:
        return
    root.seat = None
    if roll := register_of(state).rolls.get(seat.roll):
        roll.forget(key)
    for layout, (_, arrival) in state.root(roll_key(seat.roll)).group(table, ()).listed.items():
        as_of = AsOf(arrival if seat.stated is None else seat.stated, arrival)
        advance(root.group(table, ()).marks.setdefault(key, {}), layout, as_of)
        for collection in seat.lists:
            advance(root.group(*collection).listed, layout, as_of)
