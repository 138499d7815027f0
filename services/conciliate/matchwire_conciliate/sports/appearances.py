"""The teams, players and competitions that each match or table names."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

import orjson

from matchwire.golden.members import provider_of
from matchwire.golden.sources import TableRow, Tree, values_of
from matchwire.postgres.database import Connection
from matchwire_conciliate import sql
from matchwire_conciliate.sports.features import (
    MAX_NAME_LENGTH,
    SIDES,
    MatchFeatures,
    MatchSide,
    member_of,
    player_of,
    side_of,
)
from matchwire_conciliate.sports.sport import Sport

SQL = sql.named("sports")

NO_DAY = date(1800, 1, 1)


class Appearance(NamedTuple):
    entity: str
    member: str
    day: date
    name: str | None
    within: str | None = None
    detail: str = "null"


class Squads:
    """Resolves the ids in one provider's match to members."""

    def __init__(self, sport: Sport, provider: str, features: MatchFeatures, tree: Tree) -> None:
        self._provider, self._features, [row] = provider, features, tree[sport.name]
        self._opponents = sport.roles.opponents
        self._places = {
            own: place
            for column in ("name", "id")
            for place, side in enumerate(SIDES)
            if (own := row[f"{side}_team_{column}"])
        }
        lineups = tree.get(sport.table("lineups"), ())
        self._names = {each.get("player_id"): each.get("player_name") for each in lineups}

    def place(self, row: TableRow) -> int | None:
        """0 for a record of the home team, and 1 for one of the away team."""
        return self._places.get(row["team_id"])

    def team(self, row: TableRow, column: str) -> str | None:
        """That of the player in `column`."""
        if (place := self.place(row)) is None:
            return None
        is_own_goal = column == "player" and row.get("type") == "own_goal"
        is_opponent = is_own_goal or column in self._opponents
        side = (self._features.home, self._features.away)[place ^ is_opponent]
        return side.team if side else None

    def name(self, row: TableRow, column: str) -> str | None:
        name: str | None = row.get(f"{column}_name") or self._names.get(row[f"{column}_id"])
        return name

    def player(self, row: TableRow, column: str) -> str | None:
        team, name = self.team(row, column), self.name(row, column)
        return player_of(self._provider, team, row[f"{column}_id"], name)


def who_of(rows: list[TableRow], people: Iterable[str]) -> Callable[[TableRow], object]:
    """Equal for the rows that `Squads` resolves alike, such as all of one player's figures."""
    names = ["team_id", "type", *(f"{c}_{part}" for c in people for part in ("id", "name"))]
    return values_of([name for name in names if rows and name in rows[0]])


def mentions(sport: Sport, tree: Tree) -> Iterator[tuple[TableRow, str]]:
    """Each row and column that names a person, without repeats within a table."""
    for table, columns in sport.people.items():
        who, first = who_of(tree[table], columns), dict[object, TableRow]()
        for row in tree[table]:
            first.setdefault(who(row), row)
        yield from ((row, column) for row in first.values() for column in columns)


def in_match(
    sport: Sport, name: str, features: MatchFeatures, tree: Tree | None
) -> set[Appearance]:
    """Odds have no tree."""
    day, competition = features.day or NO_DAY, features.competition
    found = set(_of_teams(features.sides, day, competition, features.competition_name, not tree))
    if competition:
        found.add(Appearance("competition", competition, day, features.competition_name))
    if not tree:
        return found
    squads, players = Squads(sport, provider_of(name), features, tree), dict[str, Appearance]()
    for row, column in mentions(sport, tree):
        if (player := squads.player(row, column)) and player not in players:
            label, shirt = squads.name(row, column), _json(row.get("jersey_number"))
            label, team = label and label[:MAX_NAME_LENGTH], squads.team(row, column)
            players[player] = Appearance("player", player, day, label, team, shirt)
    return found.union(players.values())


def standing_sides(
    sport: Sport, name: str, root: TableRow, standings: list[TableRow]
) -> dict[str, MatchSide]:
    """By the provider's team id."""
    names = sport.team_names
    context = names.competition_category(root["name"], None, None)
    ids = {row["team_id"]: row["team_name"] or row["team_id"] for row in standings}
    sides = {i: side_of(provider_of(name), i, text, context, names) for i, text in ids.items()}
    return {own: side for own, side in sides.items() if side}


def in_standings(
    sport: Sport, name: str, root: TableRow, standings: list[TableRow]
) -> set[Appearance]:
    day = date(root["season"], 7, 1) if date.min.year < root["season"] < date.max.year else NO_DAY
    competition = member_of(provider_of(name), root["competition_id"])
    label = root["name"] and root["name"][:MAX_NAME_LENGTH]
    sides = list(standing_sides(sport, name, root, standings).values())
    teams = _of_teams(sides, day, competition, label, False)
    return {Appearance("competition", competition, day, label), *teams}


def squads_in(appearances: Iterable[Appearance]) -> set[tuple[str, int]]:
    """The teams and years of the players among them."""
    return {(a.within, a.day.year) for a in appearances if a.entity == "player" and a.within}


def _of_teams(
    sides: list[MatchSide], day: date, competition: str | None, where: str | None, is_odds: bool
) -> Iterator[Appearance]:
    for side in sides:
        met = sorted("".join(other.words) for other in sides[:50] if other is not side)
        detail = [side.words, tuple(side.category), where, met, is_odds]
        yield Appearance("team", side.team, day, side.name, competition, _json(detail))


def _json(value: Any) -> str:
    return orjson.dumps(value).decode()


async def read(
    connection: Connection, sport: Sport, roots: Collection[str]
) -> dict[str, set[Appearance]]:
    stored: dict[str, set[Appearance]] = {root: set() for root in roots}
    entities = sport.entities_by_kind
    for root, kind, *rest in await connection.fetch(
        SQL["appearances"], list(entities), list(roots)
    ):
        stored[root].add(Appearance(entities[kind], *rest))
    return stored


async def replace(
    connection: Connection,
    sport: Sport,
    stored: Mapping[str, set[Appearance]],
    wanted: Mapping[str, set[Appearance]],
) -> dict[str, set[Appearance]]:
    """Stores each root's appearances. Returns those that came or went, by root."""
    changed = {root: new ^ stored[root] for root, new in wanted.items() if new != stored[root]}
    await sql.for_rows(
        connection, SQL["drop_appearances"], zip(changed), list(sport.entities_by_kind)
    )
    rows = ((root, sport.kind(a.entity), *a[1:]) for root in changed for a in wanted[root])
    await sql.for_rows(connection, SQL["add_appearances"], rows)
    return changed
