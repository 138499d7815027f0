"""The teams, players and competitions that each match or table names."""

from collections.abc import Collection, Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

import orjson

from matchwire.golden.members import provider_of
from matchwire.golden.sources import TableRow, Tree
from matchwire.postgres.database import Connection
from matchwire_conciliate import sql
from matchwire_conciliate.football.features import (
    MAX_NAME_LENGTH,
    SIDES,
    MatchFeatures,
    MatchSide,
    member_of,
    player_of,
    side_of,
)
from matchwire_conciliate.football.names import TeamNames, competition_category

SQL = sql.named("football")

PLAYER_COLUMNS = {
    "match_lineups": ("player",),
    "match_events": ("player", "related_player"),
    "match_player_statistics": ("player",),
}

_NO_DAY = date(1800, 1, 1)


class Appearance(NamedTuple):
    kind: str
    member: str
    day: date
    name: str | None
    within: str | None = None
    detail: str = "null"


class Squads:
    """Resolves the ids in one provider's match to members."""

    def __init__(self, provider: str, features: MatchFeatures, tree: Tree) -> None:
        self._provider, self._features, [row] = provider, features, tree["match"]
        self._places = {
            own: place
            for column in ("name", "id")
            for place, side in enumerate(SIDES)
            if (own := row[f"{side}_team_{column}"])
        }
        self._names = {each["player_id"]: each["player_name"] for each in tree["match_lineups"]}

    def place(self, row: TableRow) -> int | None:
        """0 for a record of the home team, and 1 for one of the away team."""
        return self._places.get(row["team_id"])

    def team(self, row: TableRow, column: str) -> str | None:
        """That of the player in `column`."""
        if (place := self.place(row)) is None:
            return None
        is_opponent = column == "player" and row.get("type") == "own_goal"
        side = (self._features.home, self._features.away)[place ^ is_opponent]
        return side.team if side else None

    def name(self, row: TableRow, column: str) -> str | None:
        name: str | None = row.get(f"{column}_name") or self._names.get(row[f"{column}_id"])
        return name

    def player(self, row: TableRow, column: str) -> str | None:
        team, name = self.team(row, column), self.name(row, column)
        return player_of(self._provider, team, row[f"{column}_id"], name)


def in_match(name: str, features: MatchFeatures, tree: Tree | None) -> set[Appearance]:
    """Odds have no tree."""
    day, competition = features.day or _NO_DAY, features.competition
    found = set(_of_teams(features.sides, day, competition, features.competition_name, not tree))
    if competition:
        found.add(Appearance("competition", competition, day, features.competition_name))
    if not tree:
        return found
    squads, players = Squads(provider_of(name), features, tree), dict[str, Appearance]()
    for table, columns in PLAYER_COLUMNS.items():
        for row, column in ((row, column) for row in tree[table] for column in columns):
            if (player := squads.player(row, column)) and player not in players:
                label, shirt = squads.name(row, column), _json(row.get("jersey_number"))
                label, team = label and label[:MAX_NAME_LENGTH], squads.team(row, column)
                players[player] = Appearance("player", player, day, label, team, shirt)
    return found.union(players.values())


def standing_sides(name: str, tree: Tree, team_names: TeamNames) -> dict[str, MatchSide]:
    """By the provider's team id."""
    context = competition_category(tree["competition"][0]["name"], None, None)
    ids = {
        row["team_id"]: row["team_name"] or row["team_id"] for row in tree["competition_standings"]
    }
    sides = {i: side_of(provider_of(name), i, text, context, team_names) for i, text in ids.items()}
    return {own: side for own, side in sides.items() if side}


def in_standings(name: str, tree: Tree, team_names: TeamNames) -> set[Appearance]:
    [row] = tree["competition"]
    day = date(row["season"], 7, 1) if date.min.year < row["season"] < date.max.year else _NO_DAY
    competition = member_of(provider_of(name), row["competition_id"])
    label, sides = (
        row["name"] and row["name"][:MAX_NAME_LENGTH],
        standing_sides(name, tree, team_names),
    )
    teams = _of_teams(list(sides.values()), day, competition, label, False)
    return {Appearance("competition", competition, day, label), *teams}


def _of_teams(
    sides: list[MatchSide], day: date, competition: str | None, where: str | None, is_odds: bool
) -> Iterator[Appearance]:
    for side in sides:
        met = sorted("".join(other.words) for other in sides[:50] if other is not side)
        detail = [side.words, tuple(side.category), where, met, is_odds]
        yield Appearance("team", side.team, day, side.name, competition, _json(detail))


def _json(value: Any) -> str:
    return orjson.dumps(value).decode()


async def read(connection: Connection, roots: Collection[str]) -> dict[str, set[Appearance]]:
    stored: dict[str, set[Appearance]] = {root: set() for root in roots}
    for root, *values in await connection.fetch(SQL["appearances"], list(roots)):
        stored[root].add(Appearance(*values))
    return stored


async def replace(
    connection: Connection,
    stored: Mapping[str, set[Appearance]],
    wanted: Mapping[str, set[Appearance]],
) -> dict[str, set[Appearance]]:
    """Stores each root's appearances. Returns those that came or went, by root."""
    changed = {root: new ^ stored[root] for root, new in wanted.items() if new != stored[root]}
    await sql.for_rows(connection, SQL["drop_appearances"], zip(changed))
    rows = ((root, *each) for root in changed for each in wanted[root])
    await sql.for_rows(connection, SQL["add_appearances"], rows)
    return changed
