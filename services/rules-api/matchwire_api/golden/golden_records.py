"""Golden records as people see them: each with its providers, side by side. Merge and split."""

from typing import Any

from asyncpg import Record
from pydantic import BaseModel

from matchwire.feedtypes import FeedType, Table, root_table
from matchwire.golden import rulings
from matchwire.golden.matches import has_matches
from matchwire.golden.members import ENTITIES, entity_of, feed_type_of, kind_of
from matchwire.golden.sources import TableRow, read_trees
from matchwire.postgres import database
from matchwire.postgres.database import Connection, Pool, queries, quoted
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.context import Context
from matchwire_api.common.errors import Conflict, Invalid, NotFound
from matchwire_api.common.paging import Page, Window

SQL = queries(__package__, "golden_records.sql")

# None stands for the roots. Odds and standings have the ids of matches and competitions.
_ENTITIES_OF: dict[str | None, tuple[str | None, ...]] = {
    "two_sided": (None, "player", "team", "competition"),
    "field": (None, "player", "competition"),
    "odds": (),
    "standings": (),
    None: (None,),
}


class ProviderId(BaseModel):
    provider: str
    provider_id: str

    @property
    def member(self) -> str:
        return f"{self.provider.lower()}/{self.provider_id}"


class GoldenMember(ProviderId):
    name: str | None
    has_only_odds: bool = False
    """It is linked to a match by its odds, and delivers nothing else of it."""


class GoldenEntity(BaseModel):
    kind: str
    golden_id: str
    """The survivor's, if the id asked for has been retired."""
    members: list[GoldenMember]


class GoldenField(BaseModel):
    name: str
    value: Any
    provider: str | None
    """Whose value has won."""
    values: list[Any]
    """Each member's, as its provider has it."""


class GoldenCollection(BaseModel):
    name: str
    count: int
    counts: list[int]
    """Each member's."""


class GoldenRecord(GoldenEntity):
    fields: list[GoldenField] = []
    """Empty for a team, player or competition, and until the record has been composed."""
    collections: list[GoldenCollection] = []
    is_match: bool = False
    swapped_members: list[int] = []
    """The positions of the members whose home side is the golden match's away side."""


async def kinds(db: Connection | Pool) -> list[str]:
    found = []
    for name, role in await db.fetch(SQL["conciliated"]):
        found += [kind_of(name, entity) for entity in _ENTITIES_OF[role]]
    return found


async def _check_kind(db: Connection | Pool, kind: str) -> None:
    if kind not in (known := await kinds(db)):
        raise NotFound(f'there are no golden records of the kind "{kind}"; try {", ".join(known)}')


async def listed(
    db: Connection | Pool, kind: str, window: Window, search: str
) -> Page[GoldenEntity]:
    await _check_kind(db, kind)
    rows = await db.fetch(SQL["entities"], kind, search.strip(), window.before, window.rows)
    return window.page(rows, lambda **row: GoldenEntity(kind=kind, **row), key="seniority")


async def entity(db: Connection | Pool, kind: str, golden_id: str) -> GoldenEntity:
    """`team`, `player` and `competition` find those of any sport."""
    await _check_kind(db, kind)
    own = await db.fetchval(SQL["kind_of"], golden_id)
    if kind in ENTITIES and own and entity_of(own) == kind:
        kind = own
    if not (rows := await db.fetch(SQL["members"], kind, golden_id)):
        raise NotFound(f'there is no golden {kind} "{golden_id}"')
    members = [GoldenMember(**row) for row in rows]
    return GoldenEntity(kind=kind, golden_id=rows[0]["golden_id"], members=members)


async def side_by_side(context: Context, kind: str, golden_id: str) -> GoldenRecord:
    async with database.read_snapshot(context.pool) as connection:
        record = GoldenRecord(**dict(await entity(connection, kind, golden_id)))
        if not entity_of(kind):
            for _, definition in await connection.fetch(SQL["laid_out"], feed_type_of(kind)):
                await _add_values(
                    connection, record, root_table(FeedType.model_validate(definition))
                )
    return record


async def _add_values(connection: Connection, record: GoldenRecord, root: Table) -> None:
    def query(what: str, table: Table) -> str:
        return f"SELECT {what} FROM golden.{quoted(table.name)} WHERE golden_id = $1"

    columns = ", ".join(map(quoted, (*root.columns, "_sources")))
    if not (golden := await connection.fetchrow(query(columns, root), record.golden_id)):
        return
    found = await read_trees(connection, root, [each.member for each in record.members])
    trees = [found.get(each.member, {}) for each in record.members]
    for member, tree in zip(record.members, trees, strict=True):
        member.has_only_odds = not tree
    for name in root.columns:
        values = [tree[root.name][0][name] if tree else None for tree in trees]
        winner = golden["_sources"].get(name)
        record.fields.append(
            GoldenField(name=name, value=golden[name], provider=winner, values=values)
        )
    record.is_match = has_matches(root)
    if root.roles and root.roles.record == "two_sided":
        record.swapped_members = [
            number
            for number, (member, tree) in enumerate(zip(record.members, trees, strict=True))
            if tree
            and await _is_swapped(connection, root, member.provider, tree[root.name][0], golden)
        ]
    for table in list(root.walk())[1:]:
        count = await connection.fetchval(query("count(*)", table), record.golden_id)
        counts = [len(tree.get(table.name, ())) for tree in trees]
        record.collections.append(
            GoldenCollection(name=".".join(table.path), count=count, counts=counts)
        )


async def _is_swapped(
    connection: Connection, root: Table, provider: str, own: TableRow, golden: Record
) -> bool:
    home = own["home_team_id"], own["home_team_name"]
    teams = await connection.fetchval(
        SQL["golden_teams"], provider, *home, kind_of(root.name, "team")
    )
    return golden["away_team_id"] in teams and golden["home_team_id"] not in teams


async def merge(
    context: Context, caller: Caller, kind: str, survivor_id: str, other_id: str
) -> GoldenEntity:
    async with database.transaction(context.pool) as connection:
        await rulings.lock(connection)
        staying, joining = [
            await entity(connection, kind, each) for each in (survivor_id, other_id)
        ]
        kind, survivor, other = staying.kind, staying.golden_id, joining.golden_id
        if joining.kind != kind:
            raise Conflict(f"{survivor} and {other} are of different sports")
        if survivor == other:
            raise Conflict(f"these are one {kind} already, with the id {survivor}")
        await rulings.merge(connection, kind, survivor, other)
        await audit.record(connection, caller, "merge", f"{kind} {survivor}", f"with {other}")
        return await entity(connection, kind, survivor)


async def split(
    context: Context, caller: Caller, kind: str, golden_id: str, leaving: list[ProviderId]
) -> GoldenEntity:
    async with database.transaction(context.pool) as connection:
        await rulings.lock(connection)
        whole = await entity(connection, kind, golden_id)
        kind = whole.kind
        present, names = {m.member for m in whole.members}, {each.member for each in leaving}
        if strangers := names - present:
            listed = ", ".join(sorted(present))
            raise Invalid(f"the {kind} {whole.golden_id} has no {min(strangers)}; it has {listed}")
        if names == present:
            raise Invalid("at least one provider's record must stay")
        new_id = await rulings.split(connection, kind, whole.golden_id, sorted(names))
        detail = f"{', '.join(sorted(names))} to {new_id}"
        await audit.record(connection, caller, "split", f"{kind} {whole.golden_id}", detail)
        return await entity(connection, kind, new_id)
