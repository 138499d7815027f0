"""Match providers, ranked against each other."""

import re
from typing import Any

from nicegui import ui

from matchwire.plans.ranking import RankedSource
from matchwire_api.studio.dialogs import actions, confirm, dialog
from matchwire_api.studio.frame import page
from matchwire_api.studio.plan_views import draw_ranking
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import (
    button,
    card,
    counted,
    empty,
    field,
    heading,
    shown,
    text,
    toast,
)

_URL = "/api/provider-ranking"
_COSTS = {
    "errors": "Cost of a match with a wrong score",
    "delay": "Cost of each second that goals come late",
    "gaps": "Cost of a missing result",
}


@page("/plans/ranking/providers", "Ranking of providers")
async def ranking(session: Session) -> None:
    found = await session.get(_URL)

    async def adopt() -> None:
        order = f"Golden matches are made again, trusting {', then '.join(found['priority'])}."
        if await confirm("Use this ranking as the priority?", order, "Use it"):
            await session.send("POST", f"{_URL}/adopt", priority=found["priority"])
            toast("The ranking is now the priority for matches.")

    about = "What a match costs from each provider, measured against the other providers."
    with heading("Ranking of providers", about):
        if session.may("editor") and found["providers"]:
            button("Costs and prices", lambda: _edit(session, found))
            button("Use as priority", adopt, kind="primary")
    with card():
        if found["providers"]:
            text(
                f"From {counted(found['matches'], 'finished match', 'finished matches')}.", "muted"
            )
            draw_ranking(
                [RankedSource.model_validate(each) for each in found["providers"]], "Provider"
            )
            for caveat in found["caveats"]:
                text(caveat, "muted small")
        else:
            empty("leaderboard", "Nothing to rank yet", "It takes finished golden matches.")


def _amount(entry: ui.input) -> str:
    if not re.fullmatch(r"([0-9]*\.?[0-9]+)?", typed := (entry.value or "").strip()):
        raise UserError(f"{entry.label}: write “{typed}” as a number with a point, such as 0.50")
    return typed


def _edit(session: Session, found: dict[str, Any]) -> None:
    valuation = found["valuation"]

    async def save() -> None:
        unit_costs = valuation["unit_costs"] | {name: _amount(each) for name, each in costs.items()}
        stated = valuation["prices"] | {name: _amount(each) for name, each in prices.items()}
        kept = {name: price for name, price in stated.items() if price not in ("", None)}
        await session.send("PUT", f"{_URL}/valuation", unit_costs=unit_costs, prices=kept)
        ui.navigate.reload()

    with dialog("Costs and prices") as window:
        costs = {n: field(label, shown(valuation["unit_costs"][n])) for n, label in _COSTS.items()}
        prices = {
            name: field(f"Price of a match from {name}", shown(valuation["prices"].get(name)))
            for name in found["priority"]
        }
        actions(window, "Save", save)
