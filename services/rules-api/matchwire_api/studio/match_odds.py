"""A match's prices, one market at a time: a table with the best marked, and their movement."""

from typing import Any

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire_api.studio.addresses import path
from matchwire_api.studio.charts import PriceChart
from matchwire_api.studio.displays import Cell, Grid
from matchwire_api.studio.match_tables import label
from matchwire_api.studio.session import Session
from matchwire_api.studio.widgets import box, card, choice, shown, text

_NAMES = {"1x2": "Winner", "btts": "Both teams to score"}


class MatchOdds:
    def __init__(self, session: Session, match_id: str) -> None:
        self._session, self._address = session, path("api", "matches", match_id, "odds")
        self._markets: dict[str, JsonObject] = {}
        with card() as self._area:
            with box("line wrap"):
                text("Odds", "grow", "h2")
                self._market: ui.select = choice("Market", [], on_change=self._show)
                self._market.classes("filter")
            self._grid = Grid("Odds", []).classes("scroll")
            self._chart = PriceChart("The movement of each outcome's prices")
        self._area.visible = False

    async def refresh(self) -> None:
        markets = (await self._session.get(self._address))["markets"]
        self._markets = {_title(market): market for market in markets}
        self._area.visible = bool(markets)
        if self._market.options != [*self._markets]:
            kept = self._market.value if self._market.value in self._markets else None
            self._market.set_options(
                [*self._markets], value=kept or next(iter(self._markets), None)
            )
        self._show()

    def _show(self) -> None:
        if not (market := self._markets.get(self._market.value)):
            return
        outcomes = {label(one["outcome"]): one["prices"] for one in market["outcomes"]}
        cells = {
            (price["bookmaker"], outcome): _cell(price)
            for outcome, prices in outcomes.items()
            for price in prices
        }
        bookmakers = sorted({bookmaker for bookmaker, _ in cells})
        self._grid.props["header"] = ["Bookmaker", *outcomes]
        self._grid.show([one, *(cells.get((one, name)) for name in outcomes)] for one in bookmakers)
        self._chart.show({name: best_over_time(prices) for name, prices in outcomes.items()})


def _title(market: JsonObject) -> str:
    name = _NAMES.get(market["market"]) or label(market["market"])
    return " ".join(filter(None, (name, market["line"], market["phase"])))


def _cell(price: JsonObject) -> Cell:
    odds = shown(price["price"])
    if result := price.get("result"):
        return Cell(f"{odds} {result.replace('_', ' ')}".strip())
    if price["is_suspended"] or price["is_stale"]:
        return Cell(f"{odds} {'stale' if price['is_stale'] else 'suspended'}".strip(), tone="bad")
    return Cell(f"{odds} best", tone="good") if price["is_best"] else Cell(odds)


def best_over_time(prices: list[JsonObject]) -> list[list[Any]]:
    """Times, each with the best open price from then on."""
    moves = [(move, price["bookmaker"]) for price in prices for move in price["movement"]]
    current, points = {}, {}
    for move, bookmaker in sorted(moves, key=lambda each: each[0]["at"]):
        current[bookmaker] = move["price"]
        points[move["at"]] = max(map(float, filter(None, current.values())), default=None)
    return [[at, best] for at, best in points.items()]
