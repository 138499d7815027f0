"""A score that is not stated: the periods won, or the points of each side's turns."""

from matchwire.suggest.codes import flags, is_set, sides_named
from matchwire.suggest.columns import Column
from matchwire.suggest.drafts import Draft
from matchwire.suggest.periods import period_lists
from matchwire.suggest.shapes import whole, whole_numbers
from matchwire.suggest.sides import SIDES
from matchwire.suggest.trees import below, places

_DOUBT = "no score is stated, so it is counted"
_POINTS = frozenset({"points", "score", "goal"})


def count_scores(draft: Draft) -> None:
    for find in (_periods_won, _points_of_turns):
        if "home_score" not in draft.choices:
            find(draft)


def _periods_won(draft: Draft) -> None:
    for paths in period_lists(draft):
        for side, path in zip(SIDES, paths, strict=True):
            periods = _items(draft, path)
            won = next((c for c in periods.columns if c.words == ("winner",) and flags(c)), None)
            if not won:
                return
            counts: list[int | None] = [None] * len(draft.nodes)
            for owner, is_won in zip(periods.owners, flags(won) or (), strict=True):
                counts[owner] = (counts[owner] or 0) + bool(is_won)
            rule = {"when": below("@", path), "count": f"{path[:-3]}[?{is_set(won)}]"}
            draft.derive(f"{side}_score", rule, counts, "it counts the periods won", doubt=_DOUBT)


def _points_of_turns(draft: Draft) -> None:
    """As innings are: each names its side, and lists what was scored in it."""
    for place in places([draft.context.trees.plain(node) for node in draft.nodes]):
        if not place.is_list or "period" not in draft.context.vocabulary.meanings(place.names):
            continue
        turns = _items(draft, place.path)
        teams = [[draft.values(f"{s}_team_name")[at] for at in turns.owners] for s in SIDES]
        team = next((c for c in turns.columns if c.filled and all(sides_named(c, teams))), None)
        if team and (found := _points_within(turns)):
            plays, points = found
            sides = sides_named(team, teams)
            for side in SIDES:
                sums: list[int | None] = [None] * len(draft.nodes)
                for turn, value in zip(plays.owners, points.values, strict=True):
                    if sides[turn] == side:
                        sums[turns.owners[turn]] = (sums[turns.owners[turn]] or 0) + whole(value)
                own = f"{place.path[:-3]}[?{team.operand} == $record.{side}_team_name]"
                rule = {"sum": [below(below(own, plays.each[0]), points.path)]}
                draft.derive(f"{side}_score", rule, sums, "it adds up the points", doubt=_DOUBT)
            return


def _points_within(turns: Draft) -> tuple[Draft, Column] | None:
    for place in places([turns.context.trees.plain(node) for node in turns.nodes]):
        plays = _items(turns, place.path) if place.is_list else None
        for column in plays.columns if plays else ():
            is_named = _POINTS & set(column.words) and set(column.words) <= {*_POINTS, "total"}
            if plays and is_named and len(whole_numbers(column) or ()) == len(plays.nodes):
                return plays, column
    return None


def _items(parent: Draft, path: str) -> Draft:
    items = Draft(parent.context, parent.table, [path], parent)
    items.reads_ancestors = False
    return items
