"""Which of a sport's fields go together, so that a correction leaves no contradiction."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from matchwire.golden.matches import IS_STALE
from matchwire.golden.overrides import Override
from matchwire.golden.sources import TableRow, Tree
from matchwire.postgres.database import Connection
from matchwire_conciliate.overrides.batch import SQL
from matchwire_conciliate.overrides.correction import OverridePolicy
from matchwire_conciliate.sports.names import Similarity, person_similarity, words_of
from matchwire_conciliate.sports.report_log import IN_PLAY
from matchwire_conciliate.sports.sport import Sport

_ENTITY_IDS = ("team_id", "player_id", "competitor_id", "competition_id")


class SportOverridePolicy(OverridePolicy):
    def __init__(self, sport: Sport, entities: Iterable[tuple[str, str, str | None]]) -> None:
        """Each is a golden id that an override has, that id today, and its name."""
        self._sport, self._ids, self._names = sport, {}, {}
        for stored_id, current_id, name in entities:
            self._ids[stored_id], self._names[current_id] = current_id, name

    @classmethod
    async def of(
        cls, connection: Connection, sport: Sport, overrides: list[Override]
    ) -> OverridePolicy:
        texts = {
            value
            for each in overrides
            for value in (*each.item, *each.field_values.values(), *(each.provided or {}).values())
            if isinstance(value, str) and value.isdecimal()
        }
        rows = await connection.fetch(SQL["entities"], list(texts))
        return cls(sport, ((a, b, c) for a, b, c in rows))

    def current(self, field: str, value: Any) -> Any:
        return self._ids.get(value, value) if field.endswith(_ENTITY_IDS) else value

    def is_same(self, field: str, one: Any, other: Any) -> bool:
        return one == other or (field.endswith("player_name") and _is_one_player(one, other))

    def dependent_values(self, tree: Tree, row: TableRow, field: str, value: Any) -> TableRow:
        if field == "status" and value not in IN_PLAY:
            return {IS_STALE: False}
        if field == "kickoff_time" and value:
            return {"kickoff_date": value.date()}
        if field == "kickoff_date" and (time := row["kickoff_time"]):
            return {"kickoff_time": value and datetime.combine(value, time.timetz())}
        if field.endswith(_ENTITY_IDS) and (name := field.removesuffix("id") + "name") in row:
            return {name: self._names.get(value)}
        if field.endswith("player_name") and "event_id" in row:
            return {field.removesuffix("name") + "id": _player_id(self._sport, tree, value)}
        return {}


def _is_one_player(one: str | None, other: str | None) -> bool:
    return person_similarity(words_of(one or ""), words_of(other or "")) >= Similarity.ALIKE


def _player_id(sport: Sport, tree: Tree, name: str | None) -> str | None:
    """That of the match's one player with this name."""
    ids = {
        row[f"{column}_id"]
        for table, columns in sport.people.items()
        for row in tree[table]
        for column in columns
        if row[f"{column}_id"] and _is_one_player(row.get(f"{column}_name"), name)
    }
    return ids.pop() if len(ids) == 1 else None
