"""The `feed` and `history` tables of a feed type."""

from matchwire.feedtypes import FieldType, Table
from matchwire.postgres.database import Connection, quoted

SQL_TYPES: dict[FieldType, str] = {
    "text": "text",
    "integer": "bigint",
    "decimal": "numeric",
    "boolean": "boolean",
    "date": "date",
    "timestamp": "timestamptz",
}
_COLUMNS_OF = "SELECT array_agg(attname::text) FROM pg_attribute WHERE attrelid = to_regclass($1)"
# Field names start with a letter, so these can never meet one.
_HISTORY_COLUMNS = """
    valid_from timestamptz NOT NULL, valid_to timestamptz CHECK (valid_to > valid_from),
    _version text COLLATE "C" NOT NULL, _closed_by_version text COLLATE "C",
    _document_id text NOT NULL, _rules_version integer NOT NULL, _rule text, _path text"""


async def migrate_tables(connection: Connection, root: Table) -> None:
    """Adds the tables and columns that are missing. It drops and changes nothing."""
    for table in root.walk():
        name, key = quoted(table.name), ", ".join(map(quoted, ("provider", *table.key)))
        columns = {n: f"{quoted(n)} {SQL_TYPES[field.type]}" for n, field in table.columns.items()}
        # In the order in which the sink locks them.
        for schema, more in (
            ("history", f"{_HISTORY_COLUMNS}, PRIMARY KEY ({key}, valid_from)"),
            ("feed", f'_version text COLLATE "C" NOT NULL, PRIMARY KEY ({key})'),
        ):
            present = await connection.fetchval(
                _COLUMNS_OF,
                f"{schema}.{name}",
            )
            if present is None:
                listed = ", ".join(("provider text", *columns.values(), more))
                await connection.execute(f"CREATE TABLE {schema}.{name} ({listed})")
            elif added := [
                f"ADD {sql}" for column, sql in columns.items() if column not in present
            ]:
                await connection.execute(f"ALTER TABLE {schema}.{name} {', '.join(added)}")


async def drop_tables(connection: Connection, root: Table) -> None:
    """Only for a feed type that has never had published rules, and so has no rows."""
    for table in root.walk():
        name = quoted(table.name)
        await connection.execute(f"DROP TABLE feed.{name}, history.{name}")
