"""A dimension's table: versions, placeholders, and the facts' references to them."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from matchwire import exact_json
from matchwire.feedtypes import FieldType
from matchwire.feedtypes.golden_model import GOLDEN_ID, Dimension
from matchwire.golden.sources import TableRow
from matchwire.postgres.database import Connection, quoted
from matchwire.postgres.table_schema import SQL_TYPES
from matchwire_conciliate import sql
from matchwire_conciliate.managed_table import ManagedTable
from matchwire_conciliate.warehouse.timeline import BEGINNING, DimensionVersion, versions

SQL = sql.named("warehouse")

_PLACEHOLDER = "?"
_MAX_NAME_LENGTH = 300
# Without history, only an entity's latest observations matter.
_LATEST = 50
_OWN_COLUMNS = {
    "valid_from": ("timestamptz", "NOT NULL"),
    "valid_to": ("timestamptz", "CHECK (valid_to > valid_from)"),
    "is_current": ("boolean", "NOT NULL CHECK (is_current = (valid_to IS NULL))"),
    "is_placeholder": ("boolean", "NOT NULL"),
}
_READERS: dict[str, Any] = {
    "date": date.fromisoformat,
    "timestamp": datetime.fromisoformat,
    "decimal": Decimal,
}


class EntityObservation(NamedTuple):
    entity: str
    at: datetime
    attributes: str
    """As JSON; null where the entity ends."""


def name_of(value: object) -> str | None:
    """A field's value as the name of an entity."""
    text = value.strip() if isinstance(value, str) else exact_json.dumps(value).decode().strip('"')
    if len(text.encode()) > _MAX_NAME_LENGTH:
        return f"{text[:60]}~{hashlib.blake2b(text.encode(), digest_size=12).hexdigest()}"
    return None if value is None else text or None


class DimensionTable:
    def __init__(
        self, name: str, declared: Dimension | None = None, types: Mapping[str, FieldType] = {}
    ) -> None:
        """One that no feed type declares yet has only placeholders."""
        self.name, self.declared, self._types = name, declared, types
        self.key = f"{name}_key"
        self.referrers: list[tuple[str, str]] = []
        """Each fact table that points here, with its role."""
        columns = {self.key: "bigint", GOLDEN_ID: "text"}
        columns |= {name: SQL_TYPES[kind] for name, kind in types.items()}
        columns |= {name: kind for name, (kind, _) in _OWN_COLUMNS.items()}
        self.rows = ManagedTable("warehouse", f"dim_{name}", columns, [self.key])
        self._digest = zlib.crc32(repr(declared).encode())
        attributes = declared.attributes if declared else {}
        self._tracked = {name for name, kind in attributes.items() if kind == "history"}

    async def migrate(self, connection: Connection) -> None:
        constraints = {name: more for name, (_, more) in _OWN_COLUMNS.items()}
        if GOLDEN_ID in await self.rows.migrate(connection, constraints | {GOLDEN_ID: "NOT NULL"}):
            index = f"CREATE UNIQUE INDEX ON {self.rows.name}"
            await connection.execute(f"{index} ({GOLDEN_ID}, valid_from)")
            await connection.execute(f"{index} ({GOLDEN_ID}) WHERE is_current")

    async def drop_attributes(self, connection: Connection) -> None:
        """Its placeholders stay, since other feed types' facts may point at them."""
        for name in self._types:
            await connection.execute(f"ALTER TABLE {self.rows.name} DROP IF EXISTS {quoted(name)}")

    async def observe(
        self, connection: Connection, wanted: Mapping[str, set[EntityObservation]]
    ) -> set[int]:
        """Takes all that some golden records say. Returns keys that facts may have left."""
        stored: dict[str, set[EntityObservation]] = defaultdict(set)
        outdated: set[str] = set()
        found = await connection.fetch(SQL["observed"], self.name, list(wanted))
        for golden_id, declaration, *values in found:
            stored[golden_id].add(EntityObservation(*values))
            outdated.update([golden_id] * (declaration != self._digest))
        differing = {
            each: seen | stored[each] if each in outdated else seen ^ stored[each]
            for each, seen in wanted.items()
        }
        changed = [golden_id for golden_id, each in differing.items() if each]
        if not changed:
            return set()
        await connection.execute(SQL["forget"], self.name, changed)
        rows = ((golden_id, *each) for golden_id in changed for each in wanted[golden_id])
        await sql.for_rows(connection, SQL["observe"], rows, self.name, self._digest)
        return await self._rebuild(connection, {o.entity for g in changed for o in differing[g]})

    async def _rebuild(self, connection: Connection, entities: set[str]) -> set[int]:
        seen: dict[str, list[tuple[datetime, TableRow | None]]] = {
            entity: [] for entity in entities
        }
        most = None if self._tracked or (self.declared and self.declared.known_by) else _LATEST
        found = await connection.fetch(SQL["observations"], self.name, list(entities), most)
        for entity, at, text in reversed(found):
            seen[entity].append((at, self._typed(exact_json.loads(text))))
        renamed, holders = await self._update_names(connection, seen)
        placeholders = {_PLACEHOLDER + name for name in renamed}
        stored = _by_entity(await self.rows.read(connection, entities | holders | placeholders))
        # Facts that used a name whose meaning changes must look it up again.
        stale = {row[self.key] for each in holders | placeholders for row in stored[each]}
        claimed = [name for name in renamed if stored[_PLACEHOLDER + name]]
        for name, entity in sorted((await self._entities(connection, claimed)).items()):
            if not stored[entity]:
                stored[entity] = stored[_PLACEHOLDER + name]
        wanted = {entity: versions(each, self._tracked) for entity, each in seen.items()}
        stale |= await self._write(connection, stored, wanted)
        return stale | await self._repoint(connection, stale)

    def _typed(self, attributes: TableRow | None) -> TableRow | None:
        return attributes and {
            name: read(value)
            if value is not None and (read := _READERS.get(self._types[name]))
            else value
            for name, value in attributes.items()
        }

    async def _update_names(
        self, connection: Connection, seen: Mapping[str, list[tuple[datetime, TableRow | None]]]
    ) -> tuple[set[str], set[str]]:
        """Returns the names that change, and the entities that had them."""
        known_by = self.declared.known_by if self.declared else []
        wanted: set[tuple[str, str, bool]] = set()
        for entity, observations in seen.items():
            each = [{name_of((row or {}).get(by)) for by in known_by} for _, row in observations]
            each = each if known_by else [{entity} for _ in observations[:1]]
            wanted |= {(n, entity, n not in each[-1]) for names in each for n in names if n}
        stored = set(map(tuple, await connection.fetch(SQL["names_of"], self.name, list(seen))))
        if not (renamed := {name for name, _, _ in wanted ^ stored}):
            return set(), set()
        holders = {row[1] for row in await connection.fetch(SQL["named"], self.name, list(renamed))}
        await connection.execute(SQL["unname"], self.name, list(seen))
        await sql.for_rows(connection, SQL["name"], wanted, self.name)
        return renamed, holders

    async def _write(
        self,
        connection: Connection,
        stored: Mapping[str, list[TableRow]],
        wanted: Mapping[str, list[DimensionVersion]],
    ) -> set[int]:
        """Returns the keys of the entities whose versions now start at other times."""
        stale: set[int] = set()
        gone, changed = [], []
        for entity, timeline in wanted.items():
            old = {row["valid_from"]: row for row in stored[entity]}
            if old.keys() != {version.valid_from for version in timeline}:
                stale.update(row[self.key] for row in old.values())
            for version in timeline:
                before = old.pop(version.valid_from, {})
                if (row := self._row(entity, version, before.get(self.key))) != before:
                    changed.append(row)
            gone += [(row[self.key],) for row in old.values()]
        await self.rows.delete(connection, gone)
        # One version must close before the next can be current.
        await self._put(connection, [row for row in changed if not row["is_current"]])
        await self._put(connection, [row for row in changed if row["is_current"]])
        return stale

    def _row(
        self,
        entity: str,
        version: DimensionVersion,
        key: int | None,
        *,
        is_placeholder: bool = False,
    ) -> TableRow:
        return {
            self.key: key,
            GOLDEN_ID: entity,
            **{name: version.attributes.get(name) for name in self._types},
            "valid_from": version.valid_from,
            "valid_to": version.valid_to,
            "is_current": version.valid_to is None,
            "is_placeholder": is_placeholder,
        }

    async def _put(self, connection: Connection, rows: list[TableRow]) -> None:
        if new := [row for row in rows if row[self.key] is None]:
            for row, (key,) in zip(
                new, await connection.fetch(SQL["new_keys"], len(new)), strict=True
            ):
                row[self.key] = key
        await self.rows.put(connection, rows)

    async def _entities(self, connection: Connection, names: Collection[str]) -> dict[str, str]:
        """Those that mean just one entity. A present name goes before a former one."""
        holders: dict[str, list[tuple[bool, str]]] = defaultdict(list)
        for name, entity, is_former in await connection.fetch(SQL["named"], self.name, list(names)):
            holders[name].append((is_former, entity))
        return {
            name: min(each)[1]
            for name, each in holders.items()
            if sum(is_former == min(each)[0] for is_former, _ in each) == 1
        }

    async def resolve(self, connection: Connection, names: set[str]) -> dict[str, list[TableRow]]:
        """Each name's versions, oldest first. An unknown name gets a placeholder."""
        if not names:
            return {}
        entities = {name: _PLACEHOLDER + name for name in names} | await self._entities(
            connection, names
        )
        stored = _by_entity(await self.rows.read(connection, set(entities.values())))
        lacking = sorted({entity for entity in entities.values() if not stored[entity]})
        new = [
            self._row(each, DimensionVersion(BEGINNING, {}), None, is_placeholder=True)
            for each in lacking
        ]
        await self._put(connection, new)
        stored |= _by_entity(new)
        return {name: stored[entity] for name, entity in entities.items()}

    async def _repoint(self, connection: Connection, keys: set[int]) -> set[int]:
        """Makes the facts that point at these keys look again. Returns placeholders on the way."""
        met: set[int] = set()
        for fact, role in self.referrers if keys else ():
            key, ref = quoted(f"{role}_key"), quoted(f"{role}_ref")
            used = await connection.fetch(
                f"SELECT DISTINCT {ref} FROM {fact} WHERE {key} = ANY($1)", list(keys)
            )
            resolved = await self.resolve(connection, {name for (name,) in used})
            met.update(rows[0][self.key] for rows in resolved.values() if rows[0]["is_placeholder"])
            spans = (
                (
                    name,
                    row[self.key],
                    row["valid_from"] if place else None,
                    following and following["valid_from"],
                )
                for name, rows in resolved.items()
                for place, (row, following) in enumerate(zip(rows, [*rows[1:], None], strict=True))
            )
            statement = SQL["repoint"].format(fact=fact, key=key, ref=ref)
            await sql.for_rows(connection, statement, spans, list(keys))
        return met

    async def sweep(self, connection: Connection, keys: Iterable[int]) -> None:
        """Deletes those of these rows that are placeholders with no fact left."""
        own = f"own.{quoted(self.key)}"
        statement = f"DELETE FROM {self.rows.name} own WHERE {own} = ANY($1) AND is_placeholder"
        for fact, role in self.referrers:
            statement += (
                f" AND NOT EXISTS (SELECT FROM {fact} WHERE {quoted(role + '_key')} = {own})"
            )
        await sql.for_rows(connection, statement, zip(keys))


def _by_entity(rows: Iterable[TableRow]) -> dict[str, list[TableRow]]:
    found = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["valid_from"]):
        found[row[GOLDEN_ID]].append(row)
    return found
