"""Finds what each side scored in each period. Only scores that add up to the total are sure."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from matchwire.feedtypes import Table
from matchwire.suggest.columns import OUTER, Column
from matchwire.suggest.drafts import SURE, Draft, EvaluatedRule, ScoredRule, converted
from matchwire.suggest.scoring import choose_fields
from matchwire.suggest.shapes import whole, whole_numbers
from matchwire.suggest.trees import SampleLocation, below, places

_MAX_TRIED = 40
_NAMED = frozenset({"period", "score", "halftime"})
_BY_PLACE = {"sum": ["~", {"value": 1}]}


def find_periods(inner: list[SampleLocation], table: Table, parent: Draft) -> list[Draft]:
    words = parent.context.vocabulary.meanings
    likely = [
        place
        for place in inner
        if place.is_list and words(place.names[-2:]) & _NAMED and "event" not in words(place.names)
    ]
    drafts = [
        draft for place in likely[:_MAX_TRIED] if (draft := _with_both_sides(place, table, parent))
    ]
    drafts += _side_by_side(table, parent)
    # In some sports the score counts the periods that were won.
    adding_up = [draft for draft in drafts if _adds_up(draft, parent)]
    best = (adding_up or [draft for draft in drafts if "period" in draft.words])[:1]
    for draft in best:
        for choice in draft.choices.values():
            if adding_up and not _has_unplayed(draft):
                choice.score = max(choice.score, SURE + 0.5)
                choice.reasons.append("the periods add up to the score")
            elif adding_up:
                choice.doubt = choice.doubt or "periods that are still to come may be listed with 0"
            else:
                choice.doubt = choice.doubt or "the periods do not add up to the score"
        if "let" in draft.settings:
            parent.settings["let"] = {"match": "@"}
    return best


def _with_both_sides(place: SampleLocation, table: Table, parent: Draft) -> Draft | None:
    draft = Draft(parent.context, table, [place.path], parent, place.names)
    draft.reads_ancestors = False
    choose_fields(draft)
    # Incidents state a running score too, but several share a period or they have a minute.
    is_incident = any({"minute", "player", "scorer"} & set(c.words) for c in draft.columns)
    if is_incident or not {"home_score", "away_score"} <= draft.choices.keys():
        return None
    if len(set(zip(draft.owners, draft.values("number"), strict=True))) < len(draft.nodes):
        draft.choices.pop("number", None)
    _number_by_place(draft)
    return draft


def period_lists(root: Draft) -> list[tuple[str, str]]:
    """Where each side has a list of its own, as in `home.periods[*]` and `away.periods[*]`."""
    chosen = (root.choices.get(name) for name in ("home_team_id", "home_team_name"))
    home = next((one.column for one in chosen if one and one.column), None)
    if not home or not (away := home.counterpart):
        return []
    endings = (home.path[at:] for at, mark in enumerate(home.path) if mark == ".")
    if not (ending := next(filter(away.path.endswith, endings), None)):
        return []
    ours, theirs = (one.path.removesuffix(ending) for one in (home, away))
    trees, words = root.context.trees, root.context.vocabulary.meanings
    holders = [trees.plain(found) for node in root.nodes for found in trees.find(ours, node)]
    return [
        (below(ours, place.path), below(theirs, place.path))
        for place in places(holders)
        if place.path.endswith("[*]") and place.path.count("[*]") == 1
        if words(place.names[-1:]) & {"period", "score"}
    ]


def _side_by_side(table: Table, parent: Draft) -> list[Draft]:
    drafts = []
    for own, other in period_lists(parent):
        home, away = (
            Draft(parent.context, table, [at], parent, ("period",)) for at in (own, other)
        )
        if not home.nodes or home.owners != away.owners:
            continue
        if (ours := _points(home)) and (theirs := _points(away)):
            home.settings["let"] = {"place": "~"}
            beside = below(f"$match.{other[:-3]}[?~ == $place]", theirs.path)
            for name, rule, column in (("home", ours.path, ours), ("away", beside, theirs)):
                reading = EvaluatedRule(rule, converted(column, whole))
                home.choices[f"{name}_score"] = ScoredRule(reading, 1, ["each side has a list"])
            _number_by_place(home)
            drafts.append(home)
    return drafts


def _points(draft: Draft) -> Column | None:
    draft.reads_ancestors = False
    found = (
        column
        for column in draft.columns
        if OUTER not in column.words
        and set(column.words) <= {"score", "points", "goal", "value"}
        and whole_numbers(column)
    )
    return next(found, None)


def _number_by_place(draft: Draft) -> None:
    if "number" not in draft.choices:
        pairs = zip(draft.owners, [None, *draft.owners], strict=False)
        goes_on = [owner == before for owner, before in pairs]
        numbers = list(accumulate(goes_on, lambda at, on: at * on + 1, initial=0))[1:]
        draft.derive("number", _BY_PLACE, numbers, "it is the place in the list")


def _adds_up(draft: Draft, parent: Draft) -> bool:
    def share(name: str) -> float:
        sums = _sums(draft.owners, draft.values(name))
        totals = parent.values(name)
        return sum(totals[row] == total for row, total in sums.items()) / max(len(sums), 1)

    return min(share("home_score"), share("away_score")) >= 0.9 and any(draft.values("home_score"))


def _has_unplayed(draft: Draft) -> bool:
    rows = zip(*map(draft.values, ("home_score", "away_score")), strict=True)
    is_over = [status == "finished" for status in draft.parent_values("status")]
    return any(not any(row) and not over for row, over in zip(rows, is_over, strict=True))


def _sums(owners: Sequence[int], values: Sequence[int | None]) -> Counter[int]:
    sums: Counter[int] = Counter()
    for owner, value in zip(owners, values, strict=True):
        sums[owner] += value or 0
    return +sums
