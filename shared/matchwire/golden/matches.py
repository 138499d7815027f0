"""Which golden tables hold matches, and the indexes by which they are queried."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import lru_cache

from matchwire.feedtypes import FeedType, FieldDefinition, Table, root_table
from matchwire.feedtypes.role_model import RecordRole
from matchwire.golden.members import kind_of
from matchwire.postgres.database import Connection, Pool, quoted

_MATCH_FIELDS = {
    "competition_id": "text",
    "season": "integer",
    "kickoff_date": "date",
    "kickoff_time": "timestamp",
    "status": "text",
    "home_team_id": "text",
    "away_team_id": "text",
}

IS_STALE = "is_stale"
"""A column of golden matches that their feed type does not have."""

NO_KICKOFF = "timestamptz '9999-01-01Z'"
# Noon in UTC lies on the same day in nearly every time zone.
KICKOFF = f"coalesce(kickoff_time, (kickoff_date + time '12:00') AT TIME ZONE 'UTC', {NO_KICKOFF})"
BY_ID = 'golden_id COLLATE "C"'
"""Matches are listed by KICKOFF and then by this, which sorts as Python does."""

_INDEXED = (
    "",
    "home_team_id",
    "away_team_id",
    "competition_id",
    "competition_id, season",
    "status",
)


def is_two_sided(root: Table) -> bool:
    types = {name: field.type for name, field in root.columns.items()}
    return _MATCH_FIELDS.items() <= types.items()


def has_matches(root: Table) -> bool:
    """Races and tournaments count too."""
    return is_two_sided(root) or bool(root.roles and root.roles.is_sport)


def with_role(roots: Mapping[str, Table], role: RecordRole) -> Table | None:
    return next((root for root in roots.values() if root.roles and root.roles.record == role), None)


def entity_kinds(roots: Iterable[Table], entity: str) -> list[str]:
    """Those of these sports' teams, players or competitions."""
    return [kind_of(root.name, entity) for root in roots if root.roles and root.roles.is_sport]


async def create_indexes(connection: Connection, root: Table) -> None:
    """Adds those that are missing. Each gives one filter's matches in the order of kick-off."""
    for leading in _INDEXED if has_matches(root) else ():
        if leading.endswith("team_id") and leading not in root.columns:
            continue
        columns = ", ".join(filter(None, (leading, f"({KICKOFF})", BY_ID)))
        digest = hashlib.sha256(f"{root.name} {columns}".encode()).hexdigest()[:8]
        name, table = quoted(f"{root.name[:40]}_kickoff_{digest}"), quoted(root.name)
        await connection.execute(f"CREATE INDEX IF NOT EXISTS {name} ON golden.{table} ({columns})")


async def golden_roots(db: Connection | Pool) -> dict[str, Table]:
    """The root table of each feed type whose golden tables exist, with the columns they have."""
    rows = await db.fetch(
        """SELECT feed_type, definition::text, EXISTS (
            SELECT FROM pg_attribute
            WHERE attrelid = to_regclass('golden.' || quote_ident(feed_type)) AND attname = $1)
        FROM matchwire.golden_layout WHERE definition IS NOT NULL ORDER BY feed_type""",
        IS_STALE,
    )
    return {name: _root(definition, can_be_stale) for name, definition, can_be_stale in rows}


@lru_cache(maxsize=256)
def _root(definition: str, can_be_stale: bool) -> Table:
    root = root_table(FeedType.model_validate_json(definition))
    if can_be_stale:
        root.columns.setdefault(IS_STALE, FieldDefinition(type="boolean"))
    return root
