"""`matchwire rebuild-tables`: rebuild the `feed` tables from the change log."""

from typing import Annotated

import typer

from matchwire_api.common.context import Context
from matchwire_api.rules import feed_types
from matchwire_cli.connection import find_settings
from matchwire_cli.failure import fail
from matchwire_cli.maintenance import with_servers
from matchwire_sink.rebuild import IncompleteLogError, rebuild


def rebuild_tables(
    feed_type: Annotated[str | None, typer.Option(help="All of them, unless one is named.")] = None,
) -> None:
    """Rebuild the feed tables from the change log. History is kept, and services can run."""

    async def rebuild_all(context: Context) -> None:
        pool = context.pool
        kinds = (
            [await feed_types.get(pool, feed_type)] if feed_type else await feed_types.listed(pool)
        )
        for name in (kind.name for kind in kinds if kind.partitions):
            topic = context.topics.normalized(name)
            for table, rows in (await rebuild(pool, context.reader, topic, name)).items():
                typer.echo(f"feed.{table}: {rows:,} rows")

    try:
        with_servers(find_settings("kafka", "database_url"), rebuild_all)
    except IncompleteLogError as error:
        fail(
            f"{error}, so this feed type's tables stay as they are\n"
            "  hint: restore damaged tables from a backup of PostgreSQL"
        )


COMMAND = rebuild_tables
