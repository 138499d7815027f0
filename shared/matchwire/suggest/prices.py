"""Odds: a list with one price in each item, or one column for each outcome."""

import re
from functools import reduce
from itertools import takewhile
from typing import Any

from matchwire.feedtypes import Table
from matchwire.suggest.columns import OUTER, Column
from matchwire.suggest.drafts import SURE, Draft, EvaluatedRule, ScoredRule, long_rule
from matchwire.suggest.readings import number, read_price
from matchwire.suggest.scoring import choose_fields
from matchwire.suggest.trees import below, child_path, literal

_TRIPLES = (
    ("home", "draw", "away"),
    ("h", "d", "a"),
    ("1", "x", "2"),
    ("local", "empate", "visitante"),
)
_PAIRS = (("over", "under"), (">", "<"))
_LINE = re.compile(r"[0-9]+[._][0-9]+$|(?<=[a-z_])[0-9]5$")


def complete_price(draft: Draft) -> None:
    rows = len(draft.nodes)
    if "bookmaker" not in draft.choices:
        doubt = "put the bookmaker's name in"
        draft.derive(
            "bookmaker", {"value": "unknown"}, ["unknown"] * rows, "none is named", doubt=doubt
        )
    if "market" not in draft.choices and set(draft.values("outcome")) <= {"home", "draw", "away"}:
        draft.derive(
            "market",
            {"value": "1x2"},
            ["1x2"] * rows,
            "its outcomes are home, draw and away",
            "outcome",
        )
    if "is_suspended" not in draft.choices:
        draft.derive(
            "is_suspended", {"value": False}, [False] * rows, "nothing marks a price as stopped"
        )
    if (line := draft.choices.get("line")) and _away_line_is_mirrored(draft):
        own = long_rule(line.reading.rule)
        mirrored = own | {"steps": [*own.get("steps", []), {"multiply": -1}]}
        away = {"when": "$record.market == 'handicap' && $record.outcome == 'away'"} | mirrored
        line.reading.rule = {"first": [away, line.reading.rule]}
        line.reasons.append("a handicap is turned to the home side's")


def _away_line_is_mirrored(draft: Draft) -> bool:
    rows = list(zip(*map(draft.values, ("market", "outcome", "line")), strict=False))
    totals = {
        side: sum(
            line
            for market, outcome, line in rows
            if market == "handicap" and outcome == side and line
        )
        for side in ("home", "away")
    }
    return bool(totals["home"]) and totals["home"] == -totals["away"]


def prices_by_column(holder: Draft, table: Table, parent: Draft, path: str) -> list[Draft]:
    """Columns such as B365H, B365D and B365A, or odds.home, odds.draw and odds.away."""
    role = holder.context.roles(table)["price"]
    own = {
        column.path.lower(): column
        for column in holder.columns
        if column.names
        and OUTER not in column.words
        and "[?" not in column.path
        and column.filled
        and (reading := read_price(column, role, holder))
        and reading.fit > 1
    }
    bets = _bets(own)
    handicaps, line = _handicaps([c for c in own.values() if c not in bets], holder)
    bets |= handicaps
    _mark_closing(list(bets.values()))
    if not bets:
        return []
    table_of = {column.names[-1]: bet for column, bet in bets.items()}
    if len(table_of) < len(bets):
        return []
    draft = Draft(holder.context, table, _members(path, list(bets)), parent, most_rows=1)
    draft.settings["where"] = "@ != null && @ != 0 && @ != ''"
    draft.settings["let"] = {"bet": {"from": "~", "steps": [{"lookup": "bet"}]}}
    for name in ("bookmaker", "market", "line", "phase", "outcome"):
        if values := [bet[name] for bet in bets.values() if name in bet]:
            reading = EvaluatedRule(f"$bet.{name}", values, lookups={"bet": {"values": table_of}})
            doubt = "it is read from the columns' names; check the lookup"
            draft.choices[name] = ScoredRule(reading, SURE, ["each column is a price"], doubt=doubt)
    if line:
        stated = [draft.choices["line"].reading.rule] if "line" in draft.choices else []
        doubt = "the handicap is taken from the nearest column of quarter goals"
        reading = EvaluatedRule({"first": [*line, *stated], "steps": [{"as": "decimal"}]}, [])
        draft.choices["line"] = ScoredRule(reading, SURE, ["each column is a price"], doubt=doubt)
    if "bookmaker" not in draft.choices:
        choose_fields(holder, ["bookmaker"])
        if (named := holder.choices.get("bookmaker")) and named.column:
            up = "^" * len(next(iter(bets)).names)
            draft.choices["bookmaker"] = ScoredRule(
                EvaluatedRule(below(up, named.column.path), named.reading.values),
                named.score,
                named.reasons,
            )
    draft.choices["price"] = ScoredRule(EvaluatedRule("@", []), SURE, ["it is the column's value"])
    complete_price(draft)
    return [draft]


def _members(path: str, columns: list[Column]) -> list[str]:
    """Paths to the columns, each short enough for the engine."""
    around = reduce(child_path, columns[0].names[:-1], path)
    names = [literal(c.names[-1]) for c in columns if c.names[:-1] == columns[0].names[:-1]]
    return [f"{around}[{', '.join(names[at : at + 9])}]" for at in range(0, len(names), 9)][:40]


def _bets(columns: dict[str, Column]) -> dict[Column, dict[str, Any]]:
    bets: dict[Column, dict[str, Any]] = {}
    for outcomes, market, sets in (
        (("home", "draw", "away"), "1x2", _TRIPLES),
        (("over", "under"), "totals", _PAIRS),
    ):
        for words in sets:
            for path, column in columns.items():
                name = column.names[-1]
                at = path.rfind(words[0])
                others = [
                    columns.get(path[:at] + word + path[at + len(words[0]) :]) for word in words
                ]
                cut = name.lower().rfind(words[0])
                if at < 0 or cut < 0 or not all(others) or column in bets:
                    continue
                rest = (
                    name[:cut] + ("_" if market == "totals" else "") + name[cut + len(words[0]) :]
                )
                bet: dict[str, Any] = {"market": market}
                if market == "totals" and (line := _LINE.search(rest)):
                    digits = re.sub(r"\D", "", line[0])
                    bet["line"], rest = f"{digits[:-1]}.{digits[-1]}", rest[: line.start()]
                rest = re.sub(r"(?i)odds?|win|team|price|quot[ae]|cuota|cote", "", rest).strip(
                    "_ .-"
                )
                bet |= {"bookmaker": rest} if rest else {}
                for outcome, other in zip(outcomes, filter(None, others), strict=True):
                    bets[other] = bet | {"outcome": outcome}
    return bets


def _handicaps(
    prices: list[Column], holder: Draft
) -> tuple[dict[Column, dict[str, Any]], list[dict[str, Any]]]:
    """Prices for home and away without a draw, after a column of lines. Also the line's rules."""
    by_name = {column.names[0].lower(): column for column in prices if len(column.names) == 1}
    bets: dict[Column, dict[str, Any]] = {}
    line, lines = None, {}
    for column in (column for column in holder.columns if len(column.names) == 1):
        line = column if _holds_lines(column) else line
        stem = column.names[0][:-1]
        home, away = (by_name.get(stem.lower() + initial) for initial in "ha")
        if line and away and column is home:
            lines[line.names[0]] = line
            bet = {"market": "handicap", "bookmaker": stem, "line_in": line.names[0]}
            bets |= {column: bet | {"outcome": "home"}, away: bet | {"outcome": "away"}}
    # What all their names end in stands for the market.
    endings = zip(*(bet["bookmaker"][::-1] for bet in bets.values()), strict=False)
    market = len(list(takewhile(lambda letters: len(set(letters)) == 1, endings)))
    for bet in bets.values():
        bet["bookmaker"] = bet["bookmaker"][: len(bet["bookmaker"]) - market].strip("_ ")
    return bets, [
        {"when": f"$bet.line_in == {literal(name)}", "from": below("^", column.path)}
        for name, column in lines.items()
    ]


def _holds_lines(column: Column) -> bool:
    """Quarters of a goal, some of them negative."""
    if not any(text.startswith("-") for text in column.texts):
        return False
    return all(n is not None and abs(n) < 9 and not n * 4 % 1 for n in map(number, column.texts))


def _mark_closing(bets: list[dict[str, Any]]) -> None:
    """B365C beside B365 is the same bookmaker's closing price."""
    names = {bet.get("bookmaker") or None for bet in bets}
    for bet in bets:
        opening = re.sub(r"(?i)_?c(los(e|ing))?$", "", name := bet.get("bookmaker", ""))
        if opening != name and opening in names:
            bet.update(bookmaker=opening, phase="closing")
        elif not name and len(names) > 1:
            bet["bookmaker"] = "unknown"
        elif not name:
            bet.pop("bookmaker", None)
