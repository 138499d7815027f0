"""A made-up match in play, and what notify says of it."""

import json
from datetime import UTC, datetime

from tests.conciliation import caught_up, match
from tests.system import eventually, unique


class LiveMatch:
    """A match that kicks off now, between teams that no other test has."""

    def __init__(self, user):
        self.user, self.home, self.away = user, unique("Home "), unique("Away ")
        self.at = f"{datetime.now(UTC):%Y-%m-%dT%H:%M}"

    def goal(self, id, minute, player=None):
        scorer = {"player_id": player, "player_name": player}
        return {"event_id": id, "type": "goal", "minute": minute, "team_id": self.home, **scorer}

    async def send(self, provider, status="live", events=(), **fields):
        score = {} if status == "scheduled" else {"home_score": len(events), "away_score": 0}
        fields = {"at": self.at, "status": status, "events": events, **score, **fields}
        await self.user.push(provider, [match(self.home, self.away, **fields)])
        await caught_up(self.user)

    async def notifications(self):
        await announced(self.user)
        records = await self.user.records(f"{self.user.prefix}.notifications.match")
        values = (json.loads(record.value) for record in records)
        return [each for each in values if each["data"]["match"]["home_team_name"] == self.home]

    async def golden(self, field):
        query = f"SELECT {field} FROM golden.match WHERE home_team_name = $1 ORDER BY golden_id"
        return [value for (value,) in await self.user.db.fetch(query, self.home)]


async def announced(user):
    async def no_lag():
        return not any(lag["notify"] for lag in (await user.get("/api/status"))["lags"])

    await eventually(no_lag, "notify")
