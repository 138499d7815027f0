"""Puts a provider's records in golden terms: golden ids, and the golden match's home side."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import product

from matchwire.feedtypes import Table
from matchwire.golden.members import provider_of
from matchwire.golden.sources import TableRow, Tree
from matchwire_conciliate.resolution.clustering import Member
from matchwire_conciliate.resolution.member_store import MemberStore
from matchwire_conciliate.sports import evidence, golden_names
from matchwire_conciliate.sports.appearances import Squads, mentions, who_of
from matchwire_conciliate.sports.features import SIDES, MatchFeatures, stored_features
from matchwire_conciliate.sports.resolver import Resolver
from matchwire_conciliate.sports.sport import Sport
from matchwire_conciliate.survivorship import CHANGED, FieldGroup

_OPPOSITE = {"home": "away", "away": "home"}


class NotResolvedError(Exception):
    """The root has changed since it was resolved, so it is in the backlog again."""


class GoldenIds:
    """The golden ids and names of some members of one kind."""

    def __init__(self, members: Mapping[str, Member], names: Mapping[str, str]) -> None:
        self._members, self._names = members, names

    @classmethod
    async def of(
        cls,
        sport: Sport,
        store: MemberStore,
        names: Iterable[str | None],
        ranking: FieldGroup | None = None,
    ) -> "GoldenIds":
        """Also brings their golden names up to date."""
        members = await store.get({name for name in names if name})
        ids = (member.golden_id for member in members.values())
        position = (ranking or sport.ranking).position
        chosen = await golden_names.update(store.connection, sport, store.kind, ids, position)
        return cls(members, chosen)

    def __getitem__(self, name: str | None) -> str | None:
        """Raises NotResolvedError for a member that is not stored."""
        if name and name not in self._members:
            raise NotResolvedError
        return self._members[name].golden_id if name else None

    def name(self, golden_id: str | None) -> str | None:
        return self._names.get(golden_id or "")


async def swapped_members(resolver: Resolver, names: Iterable[str]) -> set[str]:
    """Those whose home team is the away team of their match's first provider."""
    groups: dict[str | None, dict[str, MatchFeatures]] = defaultdict(dict)
    members, ranking = await resolver.matches.with_cluster_members(names), resolver.sport.ranking
    for name in sorted(
        members, key=lambda n: (members[n].source != provider_of(n), ranking.rank(n))
    ):
        groups[members[name].golden_id][name] = stored_features(members[name])
    shared = [each for each in groups.values() if len(each) > 1]
    teams = {side.team for each in shared for seen in each.values() for side in seen.sides}
    alias_group = {
        name: team.alias_group for name, team in (await resolver.teams.get(teams)).items()
    }
    return {
        name
        for each in shared
        for name, seen in each.items()
        if evidence.is_swapped(seen, next(iter(each.values())), alias_group)
    }


def swap_sides(row: TableRow) -> TableRow:
    """A record with home and away exchanged."""
    result = dict(row)
    for home in (name for name in row if name.startswith("home_")):
        if (away := home.replace("home", "away", 1)) in row:
            result[home], result[away] = row[away], row[home]
    if isinstance(row.get("winner"), str):
        result["winner"] = _OPPOSITE.get(row["winner"], row["winner"])
    return result | ({CHANGED: swap_sides(row[CHANGED])} if CHANGED in row else {})


def swap_price_sides(prices: list[TableRow]) -> list[TableRow]:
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


def match_root(
    golden_id: str, row: TableRow, seen: MatchFeatures, teams: GoldenIds, competitions: GoldenIds
) -> TableRow:
    row = row | {"match_id": golden_id, "competition_id": competitions[seen.competition]}
    row["competition_name"] = competitions.name(row["competition_id"]) or row["competition_name"]
    for prefix, side in zip(SIDES, (seen.home, seen.away), strict=True):
        row[f"{prefix}_team_id"] = teams[side.team if side else None]
        row[f"{prefix}_team_name"] = teams.name(row[f"{prefix}_team_id"])
    return row


def players_in(sport: Sport, squads: Squads, tree: Tree) -> Iterable[str | None]:
    return (squads.player(row, column) for row, column in mentions(sport, tree))


def match_items(
    sport: Sport, name: str, tree: Tree, squads: Squads, sides: list[str | None], players: GoldenIds
) -> Tree:
    """`sides` has the golden ids of the provider's home and away teams."""

    def golden_ids(table: str, row: TableRow) -> TableRow:
        ids = {f"{c}_id": players[squads.player(row, c)] for c in sport.people.get(table, ())}
        ids["team_id"] = None if (place := squads.place(row)) is None else sides[place]
        # An id that belongs to nothing known is kept, under its provider's name.
        return {n: v or (row[n] and f"{provider_of(name)}/{row[n]}") for n, v in ids.items()}

    def translated(table: str) -> list[TableRow]:
        who = who_of(rows := tree[table], sport.people.get(table, ()))
        ids = {key: golden_ids(table, row) for key, row in {who(r): r for r in rows}.items()}
        return [row | ids[who(row)] for row in rows]

    assert sport.root
    tables = (t.name for t in sport.root.children.values() if "team_id" in t.definition.fields)
    return tree | {table: translated(table) for table in tables}


def swap_item_sides(root: Table, tree: Tree) -> Tree:
    """For collections that have a field for each side, as periods have."""
    sided = (
        t.name for t in root.walk() if t.path and any(n.startswith("home_") for n in t.columns)
    )
    return tree | {table: [swap_sides(row) for row in tree[table]] for table in sided}


def name_players(sport: Sport, tree: Tree, players: GoldenIds) -> None:
    """Gives a golden match's players their golden names."""
    for table, columns in sport.people.items():
        named = [c for c in columns if tree[table] and f"{c}_name" in tree[table][0]]
        for row, column in product(tree[table], named):
            if name := players.name(row[f"{column}_id"]):
                row[f"{column}_name"] = name
