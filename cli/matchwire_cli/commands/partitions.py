"""`matchwire partitions`: more partitions for a feed type."""

from typing import Annotated

import typer

from matchwire_api.common.auth import MATCHWIRE
from matchwire_api.common.context import Context
from matchwire_api.common.editing import editing
from matchwire_api.rules.partitions import add_partitions
from matchwire_cli.connection import find_settings
from matchwire_cli.maintenance import with_servers


def partitions(
    feed_type: str, total: Annotated[int, typer.Argument(help="How many it is to have.")]
) -> None:
    """Add partitions to a feed type's topics. They serve new feeds; no feed moves."""

    async def add(context: Context) -> None:
        async with editing(context, MATCHWIRE) as edit:
            await add_partitions(edit, feed_type, total)

    with_servers(find_settings("kafka", "database_url"), add)
    typer.echo(f"{feed_type} has {total} partitions. New feeds go to the emptiest.")


COMMAND = partitions
