"""A golden match's prices by market, with the best of each outcome and their movement."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter
from typing import Any

from matchwire import exact_json
from matchwire.exact_json import JsonObject
from matchwire.golden.matches import with_role
from matchwire.postgres.database import queries, quoted
from matchwire.rules.casts import plain_number
from matchwire_api.data.stored import moment_of
from matchwire_api.query import matches
from matchwire_api.query.snapshot import GoldenSnapshot

SQL = queries(__package__, "odds.sql")

MAX_MOVES = 5000
_MARKET = itemgetter("market", "line", "phase")
_PRICE = itemgetter("bookmaker", "market", "line", "phase", "outcome")
_MARKETS = ("1x2", "handicap", "totals", "btts")
_OUTCOMES = ("home", "draw", "away", "over", "under", "yes", "no")


async def of_match(snapshot: GoldenSnapshot, match_id: str) -> JsonObject:
    """Raises NotFound."""
    match = await matches.get(snapshot, match_id, None)
    prices = (match["odds"] or {}).get("prices", [])
    if prices and (root := with_role(snapshot.roots, "odds")):
        fetch, table = snapshot.connection.fetch, root.children["prices"].name
        query = SQL["stale_prices"].format(table=quoted(table))
        stale = set(map(_PRICE, await fetch(query, match["match_id"], root.name)))
        changes = await fetch(SQL["changes"], match["match_id"], root.name, table, MAX_MOVES)
        moves = _movement(prices, changes)
        for price in prices:
            is_open = price["price"] is not None and not price["is_suspended"]
            price["is_stale"] = is_open and price["phase"] == "" and _PRICE(price) in stale
            price["movement"] = moves[_PRICE(price)][::-1]
    markets = [
        {"market": market, "line": line, "phase": phase, "outcomes": _outcomes(list(own))}
        for (market, line, phase), own in groupby(sorted(prices, key=_order), _MARKET)
    ]
    return {"match_id": match["match_id"], "markets": markets, "position": match["position"]}


def _movement(prices: list[JsonObject], changes: list[Any]) -> dict[Any, list[JsonObject]]:
    """The latest first. Each change holds the row that it replaced."""
    rows: dict[Any, JsonObject | None] = {_PRICE(price): price for price in prices}
    moves = defaultdict(list)
    for version, key, before in changes:
        if after := rows.get(own := _PRICE(key["key"])):
            offered = None if after["is_suspended"] else after["price"]
            moves[own].append({"at": moment_of(version), "price": offered})
        rows[own] = exact_json.loads(before)
    return moves


def _order(price: JsonObject) -> tuple[Any, ...]:
    def rank(known: tuple[str, ...], name: str) -> tuple[int, str]:
        return known.index(name) if name in known else len(known), name

    line = price["line"]
    number = plain_number(line) or 0
    return (
        *(rank(_MARKETS, price["market"]), number, line, price["phase"]),
        *(rank(_OUTCOMES, price["outcome"]), price["bookmaker"]),
    )


def _outcomes(prices: list[JsonObject]) -> list[JsonObject]:
    outcomes = []
    for outcome, grouped in groupby(prices, itemgetter("outcome")):
        own = list(grouped)
        offered = [
            one for one in own if one["price"] and not (one["is_suspended"] or one["is_stale"])
        ]
        best = max((one["price"] for one in offered), default=None)
        listed = [
            {name: one[name] for name in one if name not in ("market", "line", "phase", "outcome")}
            | {"is_best": one in offered and one["price"] == best}
            for one in own
        ]
        outcomes.append({"outcome": outcome, "prices": listed})
    return outcomes
