"""One document against its feed's rolls: what need not be mapped, and who sits afterwards."""

from collections import Counter
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from typing import Any

from matchwire import formats
from matchwire.cdc.clocks import AsOf
from matchwire.cdc.coverage import share_of
from matchwire.cdc.differ import Arrival
from matchwire.cdc.difference import Difference
from matchwire.cdc.drift import is_familiar
from matchwire.cdc.rolls import Piece, Roll, leave_seat, register_of
from matchwire.cdc.splitting import Split, context_of, split
from matchwire.cdc.state import FeedState, Seat, advance, roll_key
from matchwire.rules import Mapper, Meta
from matchwire.rules.mapper import is_partial
from matchwire.rules.records import Key, Mapped, Record, shift, size
from matchwire.rules.tree import address_of

MIN_ROOTS = 4
"""With fewer, a roll saves less than it costs."""


@dataclass(frozen=True)
class LeftOut:
    """The unchanged pieces that were not mapped."""

    keys: Set[Key] = frozenset()
    records: int = 0
    coverage: int | None = 0


@dataclass
class RollCall:
    mapper: Mapper
    data: bytes
    meta: Meta | None
    state: FeedState
    arrival: Arrival
    left_out: LeftOut = field(default_factory=LeftOut)
    _roll: Roll | None = None
    _splits: dict[tuple[str, bool], Split | None] = field(default_factory=dict)
    _seats: dict[Key, Seat | None] = field(default_factory=dict)
    _positions: dict[int, int] = field(default_factory=dict)
    """How many positions each mapped piece takes."""

    def map_changed(self) -> tuple[Mapped, Any] | None:
        """Maps only the pieces that have changed. None if the whole document must be mapped."""
        rolls = [] if is_partial(self.meta) else register_of(self.state).rolls.values()
        for roll in reversed(list(rolls)):
            if not (roll.pieces and self._may_move(roll) and (pieces := self._split(roll))):
                continue
            if roll.made_with is None or roll.made_with[0] is not self.mapper:
                continue
            sample = pieces.contents[1 :: len(pieces.contents) // 16 + 1]
            if any(content in roll.pieces for content in sample):
                return self._map_beside(roll, pieces)
        return None

    def _may_move(self, roll: Roll) -> bool:
        return roll.arrival <= self.arrival.time and roll.version < self.arrival.version

    def _split(self, roll: Roll, tree: Any = None) -> Split | None:
        layout, by_reads = way = roll.layout, roll.is_restless
        if way not in self._splits:
            self._splits[way] = None
            with suppress(formats.UnreadableDocumentError):
                data = formats.unpack(self.data)
                self._splits[way] = split(
                    self.mapper, layout, data, self.meta, tree, by_reads=by_reads
                )
        return self._splits[way]

    def _made_with(self, layout: str, tree: Any) -> tuple[Mapper, str] | None:
        cut = self.mapper.cut(layout)
        return (self.mapper, context_of(cut, tree, self.meta)) if cut else None

    def _map_beside(self, roll: Roll, pieces: Split) -> tuple[Mapped, Any] | None:
        known = list(map(roll.pieces.get, pieces.contents))
        known[0] = None  # A layout's condition may look at it.
        skipped = list(filter(None, known))
        keys = {key for piece in skipped for key in piece.keys}
        wanted = [number for number, piece in enumerate(known) if piece is None]
        if len(keys) < sum([len(piece.keys) for piece in skipped]):
            return None
        if (reading := pieces.map_only(wanted)) is None:
            return None
        mapped, tree = reading
        roots = mapped.roots.records
        if (
            mapped.layout != roll.layout
            or roll.made_with != self._made_with(roll.layout, tree)
            or mapped.roots.merged
            or mapped.roots.unidentified
            or not keys.isdisjoint(root.key for root in roots)
            or not _is_most(len(keys) + len(roots), roll)
            or not is_familiar(self.mapper, mapped, tree, self.state)
        ):
            return None
        self._measure(mapped)
        # A change's version holds its record's position, and must be the same after a crash.
        before = list(accumulate([piece.positions if piece else 0 for piece in known]))
        for number, records in self._by_piece(mapped):
            shift(records, before[number])
        shares = [piece.coverage for piece in skipped]
        coverage = None if None in shares else sum(filter(None, shares))
        self.left_out = LeftOut(keys, sum([piece.records for piece in skipped]), coverage)
        self._roll = roll
        return reading

    def _by_piece(self, mapped: Mapped) -> Iterator[tuple[int, list[Record]]]:
        cut = self.mapper.cut(mapped.layout or "")
        depth = len(cut.names) if cut else 0

        pieces = groupby(mapped.roots.records, lambda root: address_of(root.node)[depth])
        return ((number, list(roots)) for number, roots in pieces)

    def _measure(self, mapped: Mapped) -> None:
        starts = {number: roots[0].position for number, roots in self._by_piece(mapped)}
        ends = [*starts.values(), mapped.positions + 1][1:]
        self._positions = {n: end - starts[n] for n, end in zip(starts, ends, strict=True)}

    def open(self, mapped: Mapped) -> None:
        """Call it before the document is applied, which makes its roots leave their seats."""
        roots, layout = mapped.roots.records, mapped.layout
        if layout is None or (len(roots) < MIN_ROOTS and not self._roll) or is_partial(self.meta):
            return
        self._seats = {root.key: self.state.root(root.key).seat for root in roots}
        if self._roll:
            return
        rolls = register_of(self.state).rolls
        seated = Counter(seat.roll for seat in self._seats.values() if seat)
        own = [rolls[name] for name, _ in seated.most_common(1) if name in rolls]
        for roll in (*own, *rolls.values()):
            fits = not roll.members or _is_most(seated[roll.name], roll)
            if roll.layout == layout and fits:
                self._roll = roll if self._may_move(roll) else None
                return
        self._roll = Roll(layout)

    def close(self, mapped: Mapped, tree: Any, difference: Difference) -> None:
        """Seats the roots that the document has left settled, and moves their roll."""
        if any(problem.cause == "mass_deletion" for problem in difference.problems):
            difference.counts.held += self.left_out.records
            return
        difference.counts.unchanged += self.left_out.records
        if (roll := self._roll) is None or not (difference.settled or self.left_out.keys):
            return
        table, touched, confirmed = self.mapper.root.name, difference.roots, 0
        if len(roll.members) > len(self.left_out.keys):
            for key in roll.members.keys() - self.left_out.keys:
                leave_seat(self.state, table, key, self.state.root(key))
                touched[key] = None
        troubled = {problem.record for problem in difference.problems}
        changed = {change.key[: len(self.mapper.root.key)] for change in difference.changes}
        for record in mapped.roots.records:
            lists = difference.settled.get(record.key)
            if lists is not None and not (troubled and record.label() in troubled):
                seat = self.state.root(record.key).seat = Seat(roll.name, record.updated_at, lists)
                roll.members[record.key] = None
                if seat == self._seats[record.key] and record.key not in changed:
                    touched.pop(record.key, None)  # What is stored of it says the same.
                    confirmed += 1
        self._watch_bytes(roll, tree, confirmed)
        self._remember_pieces(roll, mapped, tree, troubled)
        roll.arrival, roll.version = self.arrival.time, self.arrival.version
        marks = self.state.root(roll_key(roll.name)).group(table, ()).listed
        advance(marks, roll.layout, AsOf(roll.arrival, roll.arrival))
        touched[roll_key(roll.name)] = None
        register_of(self.state).used(roll)

    def _watch_bytes(self, roll: Roll, tree: Any, mapped_in_vain: int) -> None:
        cut = self.mapper.cut(roll.layout)
        if roll.is_restless or not (cut and cut.reads):
            return
        is_futile = mapped_in_vain >= max(MIN_ROOTS, len(roll.members) / 3)
        if is_futile and roll.made_with == self._made_with(roll.layout, tree):
            roll.futile_runs += 1
        else:
            roll.futile_runs = 0
        if roll.is_restless:
            roll.forget_pieces()

    def _remember_pieces(
        self, roll: Roll, mapped: Mapped, tree: Any, troubled: set[str | None]
    ) -> None:
        roll.made_with = self._made_with(roll.layout, tree)
        if not roll.made_with or None in troubled or mapped.roots.merged:
            return
        whole_tree = None if self.left_out.keys else tree
        if mapped.roots.unidentified or not (pieces := self._split(roll, whole_tree)):
            return
        if not self.left_out.keys:
            if not is_familiar(self.mapper, mapped, tree, self.state):
                return
            self._measure(mapped)
        for number, roots in self._by_piece(mapped):
            keys, positions = tuple([root.key for root in roots]), self._positions[number]
            if all(key in roll.members for key in keys):
                content = pieces.contents[number]
                roll.remember(Piece(content, keys, size(roots), positions, share_of(roots)))


def _is_most(present: int, roll: Roll) -> bool:
    """A short list must not take over a long one's roll, and unseat all the rest each time."""
    return 2 * present > len(roll.members)
