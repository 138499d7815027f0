"""A substitute comes from the bench."""

from collections.abc import Iterable
from typing import Any

from matchwire.cdc.state import Row
from matchwire.feedtypes.guard_model import SubstitutionList
from matchwire.guards.update import RootUpdate
from matchwire.rules.records import Record

_TeamPlayer = tuple[Any, Any]


def check_substitutions(update: RootUpdate, declared: SubstitutionList) -> None:
    """Swaps the players where the line-up shows them reversed, and holds a starter who comes on."""
    items = update.record.collections.get(declared.collection)
    if items is None:
        return
    if items.whole:
        update.checked.append("substitutions")
    substitutions = update.items_of_type(declared.collection, declared.type, declared.types)
    if not substitutions:
        return
    starts, team, on = _starts(update, declared), declared.team, declared.player_on[0]
    coming_on = {(item.values.get(team), item.values.get(on)) for item in substitutions}
    if len(coming_on) == len(substitutions) and not any(map(starts.get, coming_on)):
        return
    pitch = _Pitch(declared, starts)
    if not items.whole:
        listed = {item.key for item in substitutions}
        for key, row in update.stored_items(declared.collection).items():
            if key not in listed and row.get(declared.type) in declared.types:
                pitch.substitute(row)
    swapped: dict[Record, Row] = {}
    held = []
    for item in sorted(substitutions, key=lambda item: _time_of(item.values, declared)):
        if pitch.is_reversed(item.values):
            swapped[item] = _swapped(item.values, declared)
            pitch.substitute(item.values | swapped[item])
        elif pitch.brings_on_starter(item.values):
            held.append(item)
        else:
            pitch.substitute(item.values)
    if swapped:
        update.amend_items(declared.collection, swapped)
    if held and not update.are_stored(declared.collection, held):
        reason = "the player who comes on is a starter who has not gone off"
        if update.report("substitutions", held[0], on, reason, "the substitution is left out"):
            update.hold_items(declared.collection, held)


class _Pitch:
    """Who is playing, as substitutions follow each other."""

    def __init__(self, declared: SubstitutionList, starts: dict[_TeamPlayer, bool]) -> None:
        self._declared, self._starts = declared, starts
        self._playing = {player for player, is_starter in starts.items() if is_starter}
        self._unused = starts.keys() - self._playing

    def is_reversed(self, row: Row) -> bool:
        on, off = self._players(row)
        return on in self._playing and off in self._unused

    def brings_on_starter(self, row: Row) -> bool:
        on, _ = self._players(row)
        return on in self._playing and self._starts.get(on, False)

    def substitute(self, row: Row) -> None:
        on, off = self._players(row)
        self._playing.discard(off)
        if on in self._starts:
            self._playing.add(on)
            self._unused.discard(on)

    def _players(self, row: Row) -> tuple[_TeamPlayer, _TeamPlayer]:
        declared = self._declared
        team = row.get(declared.team)
        return (team, row.get(declared.player_on[0])), (team, row.get(declared.player_off[0]))


def _swapped(row: Row, declared: SubstitutionList) -> Row:
    on, off = declared.player_on, declared.player_off
    return dict(zip(on + off, map(row.get, off + on), strict=True))


def _starts(update: RootUpdate, declared: SubstitutionList) -> dict[_TeamPlayer, bool]:
    """Whether each team's player starts, by the document's line-up or else the stored one."""
    lineup = declared.lineup
    rows: Iterable[Row]
    if (items := update.record.collections.get(lineup.collection)) and items.records:
        rows = [item.values for item in items.records]
    else:
        rows = update.stored_items(lineup.collection).values()
    team, player, is_starter = lineup.team, lineup.player, lineup.is_starter
    return {
        (row.get(team), row[player]): row[is_starter]
        for row in rows
        if row.get(player) is not None and row.get(is_starter) is not None
    }


def _time_of(row: Row, declared: SubstitutionList) -> list[Any]:
    return [row.get(name) or 0 for name in declared.order_by]
