"""The event stream of a feed type's change records: its filters, and where it starts."""

import re
from typing import Annotated, Any

import orjson
from aiokafka import ConsumerRecord
from pydantic import BaseModel, ConfigDict, Field

from matchwire.definitions import advice, pattern
from matchwire.feedtypes import Table
from matchwire.golden.matches import golden_roots, has_matches, is_two_sided
from matchwire.golden.position import current_position
from matchwire.kafka import clients
from matchwire.messages.change_records import VERSION_HEADER
from matchwire.postgres.database import Pool, quoted
from matchwire_api.common.context import Context
from matchwire_api.common.errors import Conflict, Invalid
from matchwire_api.data.event_stream import TopicSubscription
from matchwire_api.rules import feed_types, on_demand

_POSITION = pattern(r"^[0-9]{19}$", "expected the `position` of a read, with all of its 19 digits")
_SURVIVORS = "SELECT golden_id, survivor FROM matchwire.retired_id WHERE golden_id = ANY($1)"

_TEAMS = ", home_team_id, away_team_id"

_Texts = Annotated[list[str], Field(default_factory=list, max_length=200)]


class ChangeStreamQuery(BaseModel):
    """All filters must hold. One that is given several times means any of its values."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    table: _Texts
    provider: str | None = None
    golden: bool | None = None
    """The conciliated data. `position`, `match`, `team` and `competition` imply it."""
    from_start: bool = False
    """All that the topic holds first."""
    position: str | None = Field(None, pattern=_POSITION)
    """Start just after the read that gave this position."""
    match: _Texts
    """A golden id."""
    team: _Texts
    """A golden id, home or away."""
    competition: _Texts
    """A golden id."""

    @property
    def picks_matches(self) -> bool:
        return bool(self.match or self.team or self.competition)


async def subscription(
    context: Context, feed_type: str, query: ChangeStreamQuery, last_event_id: str | None
) -> TopicSubscription:
    """Raises NotFound, Invalid, or Conflict for a position that lies in the future."""
    await on_demand.start(context, feed_type)
    root = (await feed_types.get(context.pool, feed_type)).root()
    position = query.position
    if last_event_id and re.fullmatch(_POSITION, last_event_id):
        position, last_event_id = last_event_id, None
    is_golden = bool(query.golden or position or query.picks_matches)
    _check(query, root, is_golden=is_golden)
    if position and int(position) > await current_position(context.pool):
        raise Conflict("this position lies beyond the golden data; read again for a new one")
    return TopicSubscription(
        topic=(context.topics.golden if is_golden else context.topics.normalized)(root.name),
        name=f"{'golden' if is_golden else 'normalized'}.{root.name}",
        event="change",
        select=_ChangeFilter(context.pool, query).select,
        last_event_id=last_event_id,
        position=int(position or 0),
        from_start=query.from_start,
    )


def _check(query: ChangeStreamQuery, root: Table, *, is_golden: bool) -> None:
    tables = [table.name for table in root.walk()]
    for name in (name for name in query.table if name not in tables):
        raise Invalid(f'{root.name} has no table "{name}"; {advice(name, tables)}')
    if is_golden and (query.golden is False or query.provider not in (None, "golden")):
        raise Invalid(
            "golden, position, match, team and competition follow the golden data, "
            "so they do not go with provider or golden=false"
        )
    if query.position and query.from_start:
        raise Invalid("give either position or from_start")
    if query.picks_matches and not (
        has_matches(root) or (root.roles and root.roles.record == "odds")
    ):
        raise Invalid(f"{root.name} has no matches to pick by match, team or competition")


class _ChangeFilter:
    def __init__(self, pool: Pool, query: ChangeStreamQuery) -> None:
        self._pool, self._query = pool, query

    async def select(self, transactions: list[list[ConsumerRecord]]) -> list[ConsumerRecord]:
        transactions = [each for each in transactions if _is_change(each[0])]
        if transactions and self._query.picks_matches:
            transactions = await self._of_wanted_matches(transactions)
        return [record for each in transactions for record in each if self._has_wanted_key(record)]

    def _has_wanted_key(self, record: ConsumerRecord) -> bool:
        key, query = orjson.loads(record.key), self._query
        is_own = query.provider is None or query.provider.lower() == key["provider"]
        return is_own and (not query.table or key["table"] in query.table)

    async def _of_wanted_matches(
        self, transactions: list[list[ConsumerRecord]]
    ) -> list[list[ConsumerRecord]]:
        """A match fits by its stored row, or by a root row in the transaction, as when it goes."""
        query = self._query
        # Looked up for each batch, so that the stream follows a merge that happens meanwhile.
        given = [*query.match, *query.team, *query.competition]
        survivors = dict(await self._pool.fetch(_SURVIVORS, given))
        matches, teams, competitions = (
            {*ids, *(survivors.get(each, each) for each in ids)}
            for ids in (query.match, query.team, query.competition)
        )

        def fits(row: dict[str, Any]) -> bool:
            sides = row.get("home_team_id"), row.get("away_team_id")
            return (
                (not matches or row["golden_id"] in matches)
                and (not teams or not teams.isdisjoint(sides))
                and (not competitions or row.get("competition_id") in competitions)
            )

        rows = [_rows_in(each) for each in transactions]
        ids = list({own[0]["golden_id"] for own in rows})
        stored = await self._stored_matches(ids) if teams or competitions else []
        fitting = {row["golden_id"] for row in stored if fits(row)}
        return [
            transaction
            for transaction, own in zip(transactions, rows, strict=True)
            if own[0]["golden_id"] in fitting or any(map(fits, own))
        ]

    async def _stored_matches(self, golden_ids: list[str]) -> list[dict[str, Any]]:
        return [
            dict(row)
            for root in filter(has_matches, (await golden_roots(self._pool)).values())
            for row in await self._pool.fetch(
                f"""SELECT golden_id, competition_id{_TEAMS if is_two_sided(root) else ""}
                FROM golden.{quoted(root.name)} WHERE golden_id = ANY($1)""",
                golden_ids,
            )
        ]


def _is_change(record: ConsumerRecord) -> bool:
    return bool(record.value and clients.header(record, VERSION_HEADER))


def _rows_in(transaction: list[ConsumerRecord]) -> list[dict[str, Any]]:
    values = [orjson.loads(record.value) for record in transaction]
    return [row for value in values for row in (value["before"], value["after"]) if row]
