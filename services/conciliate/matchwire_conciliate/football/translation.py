"""Puts a provider's records in golden terms: golden ids, and the golden match's home side."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal

from matchwire.golden.members import provider_of
from matchwire.golden.sources import Row, Tree
from matchwire_conciliate.football import evidence
from matchwire_conciliate.football.appearances import PLAYER_COLUMNS, Squads
from matchwire_conciliate.football.linking import Linking
from matchwire_conciliate.football.sightings import SIDES, Sighting, sighted
from matchwire_conciliate.identity.grouping import Member
from matchwire_conciliate.identity.registry import Registry
from matchwire_conciliate.merging import CHANGED, Part

_OPPOSITE = {"home": "away", "away": "home"}


class NotLinkedYet(Exception):
    """The root has changed since it was linked, so it is in the backlog again."""


class Ids:
    """The golden ids of some members of one kind."""

    def __init__(self, members: Mapping[str, Member]) -> None:
        self._members = members

    @classmethod
    async def of(cls, registry: Registry, names: Iterable[str | None]) -> "Ids":
        return cls(await registry.get({name for name in names if name}))

    def __getitem__(self, name: str | None) -> str | None:
        if name and name not in self._members:
            raise NotLinkedYet
        return self._members[name].golden_id if name else None


async def swapped_members(linking: Linking, names: Iterable[str], ranking: Part) -> set[str]:
    """Those whose home team is the away team of their match's first provider."""
    groups: dict[str | None, dict[str, Sighting]] = defaultdict(dict)
    members = await linking.matches.with_relatives(names)
    for name in sorted(
        members, key=lambda n: (members[n].voice != provider_of(n), ranking.rank(n))
    ):
        groups[members[name].golden_id][name] = sighted(members[name])
    shared = [each for each in groups.values() if len(each) > 1]
    teams = {side.team for each in shared for seen in each.values() for side in seen.sides}
    kin = {name: team.kin for name, team in (await linking.teams.get(teams)).items()}
    return {
        name
        for each in shared
        for name, seen in each.items()
        if evidence.is_swapped(seen, next(iter(each.values())), kin)
    }


def turned(row: Row) -> Row:
    """A match's or odds' root with home and away exchanged."""
    result = dict(row)
    for home in (name for name in row if name.startswith("home_")):
        if (away := home.replace("home", "away", 1)) in row:
            result[home], result[away] = row[away], row[home]
    if isinstance(row.get("winner"), str):
        result["winner"] = _OPPOSITE.get(row["winner"], row["winner"])
    return result | ({CHANGED: turned(row[CHANGED])} if CHANGED in row else {})


def turned_prices(prices: list[Row]) -> list[Row]:
    """Leaves out the markets whose outcomes or lines name the sides in a way that is not known."""
    kept = []
    for price in prices:
        market, line, outcome = price["market"], price["line"], price["outcome"]
        if market == "handicap" and re.fullmatch(r"[-+]?\d{1,6}(\.\d{1,6})?", line):
            line = format(0 - Decimal(line), "f")
        elif market not in ("1x2", "totals", "btts"):
            continue
        kept.append(price | {"line": line, "outcome": _OPPOSITE.get(outcome, outcome)})
    return kept


def match_root(golden_id: str, row: Row, seen: Sighting, teams: Ids, competitions: Ids) -> Row:
    row = row | {"match_id": golden_id, "competition_id": competitions[seen.competition]}
    for prefix, side in zip(SIDES, (seen.home, seen.away), strict=True):
        row[f"{prefix}_team_id"] = teams[side.team if side else None]
        if not side:
            row[f"{prefix}_team_name"] = None
    return row


def players_in(squads: Squads, tree: Tree) -> Iterable[str | None]:
    for table, columns in PLAYER_COLUMNS.items():
        yield from (squads.player(row, column) for row in tree[table] for column in columns)


def match_items(
    name: str, tree: Tree, squads: Squads, sides: list[str | None], players: Ids
) -> Tree:
    """`sides` has the golden ids of the provider's home and away teams."""

    def translated(table: str, row: Row) -> Row:
        ids = {f"{c}_id": players[squads.player(row, c)] for c in PLAYER_COLUMNS.get(table, ())}
        ids["team_id"] = None if (place := squads.place(row)) is None else sides[place]
        # An id that belongs to nothing known is kept, under its provider's name.
        return row | {n: v or (row[n] and f"{provider_of(name)}/{row[n]}") for n, v in ids.items()}

    tables = (*PLAYER_COLUMNS, "match_statistics")
    return tree | {table: [translated(table, row) for row in tree[table]] for table in tables}
