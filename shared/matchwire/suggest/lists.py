"""Finds the root record and the lists that feed each collection."""

from collections import Counter
from collections.abc import Callable

from matchwire.feedtypes import Table
from matchwire.suggest import goal_counts, items
from matchwire.suggest.columns import OUTER
from matchwire.suggest.derived import complete_field, complete_match
from matchwire.suggest.drafts import SURE, Draft, SuggestContext
from matchwire.suggest.periods import find_periods
from matchwire.suggest.prices import complete_price, prices_by_column
from matchwire.suggest.roles import has_equal_name
from matchwire.suggest.scoring import choose_fields
from matchwire.suggest.statistics import statistics_by_side, statistics_in
from matchwire.suggest.stored import align
from matchwire.suggest.trees import SampleLocation, literal, names_in, places, sample_evenly
from matchwire.suggest.vocabulary import fold

_TRIAL_ROWS = 40
_MAX_TRIED = 40
_MAX_BLOCKS = 12
_MATCH_CORE = {"home_team_name": 2, "away_team_name": 2, "match_id": 1, "kickoff_date": 1}
_MATCH_CORE |= {"kickoff_time": 1, "home_score": 1}
_COMPLETE: dict[str, Callable[[Draft], None]] = {
    "two_sided": complete_match,
    "two_sided.events": items.complete_event,
    "two_sided.lineups": items.complete_lineup,
    "field": complete_field,
    "field.competitors": items.complete_competitor,
    "standings.standings": items.complete_standing,
    "odds": complete_match,
    "odds.prices": complete_price,
}
_HERE = SampleLocation("@", (), [], is_list=True)


def find_root(context: SuggestContext, table: Table) -> Draft | None:
    """The place whose own fields best fill the root record."""
    documents = [context.trees.plain(node) for node in context.trees.documents]
    found = [SampleLocation("@", (), documents, is_list=False), *places(documents)]
    weights = dict.fromkeys(table.definition.fields, 1)
    if table.roles and "home_team_name" in weights:
        weights = {name: worth for name, worth in _MATCH_CORE.items() if name in weights}
    best, most = None, 0.0
    found.sort(key=lambda place: not place.is_list and place.path != "@")
    for place in found[:_MAX_TRIED]:
        if place.path == "@" and isinstance(documents[0], list):
            continue
        trial = Draft(context, table, [_each(place, context)], None, place.names, _TRIAL_ROWS)
        trial.reads_ancestors = False
        _hide_rows_own_fields(trial)
        choose_fields(trial, weights)
        worth = sum(
            weights[name] * (1 + min(c.score, 4.5) / 6) for name, c in trial.choices.items()
        )
        if worth or (place.is_list and table.roles):
            worth += 0.3 * place.is_list + 0.6 * _holds_collections(place, table, context)
            worth += 0.01 * min(len(trial.nodes), 10) - 0.01 * len(place.names) + 0.1
        if worth > most:
            best, most = place, worth
    return Draft(context, table, [_each(best, context)], None, best.names) if best else None


def _each(place: SampleLocation, context: SuggestContext) -> str:
    """An XML element that stands once in the sample may stand twice in the next document."""
    repeats = context.trees.xml and not place.is_list and len(place.names) > 1
    return f"{place.path}[*]" if repeats else place.path


def _holds_collections(place: SampleLocation, table: Table, context: SuggestContext) -> float:
    words = context.vocabulary.meanings
    inner = {name for one in places(sample_evenly(place.values, 5)) for name in one.names[:3]}
    is_sport = table.roles and table.roles.is_sport
    wanted = words(table.children) | ({"player"} if is_sport else set())
    return bool(
        wanted & words(inner) - {"event"} or set(map(fold, table.children)) & set(map(fold, inner))
    )


def _hide_rows_own_fields(draft: Draft) -> None:
    """Where the root is one row of a league table or of prices, hides what is the row's own."""
    plain = {column.words for column in draft.columns}
    if draft.part == "odds" and ("match", "id") in plain and any("market" in w for w in plain):
        draft.columns = [column for column in draft.columns if column.words != ("id",)]
    if draft.part == "standings" and any(c.words == ("points",) for c in draft.columns):
        draft.columns = [c for c in draft.columns if len(c.texts) <= max(1, len(draft.nodes) // 6)]


def fill(draft: Draft, *, deep: bool = True) -> None:
    """Chooses the rules of a block and of the collections in it."""
    if not draft.parent and draft.part:
        _hide_rows_own_fields(draft)
        align(draft)
    choose_fields(draft)
    if draft.part in _COMPLETE:
        _COMPLETE[draft.part](draft)
    if not deep or not draft.table.children:
        return
    inner = places([draft.context.trees.plain(node) for node in draft.nodes])
    for name, table in draft.table.children.items():
        find = _FINDERS.get(f"{draft.part}.{name}", _best_list)
        if found := find(inner, table, draft)[:_MAX_BLOCKS]:
            draft.children[name] = found
    for events in draft.children.get("events", ()) if draft.part == "two_sided" else ():
        items.check_substitutions(events, draft.children.get("lineups", []))


def has_key(draft: Draft) -> bool:
    fields = draft.table.definition.fields
    needed = [name for name in draft.table.definition.key if fields[name].default is None]
    needed += [name for name, field in fields.items() if field.mandatory and draft.parent]
    return all(name in draft.choices for name in needed)


def _lists(inner: list[SampleLocation], context: SuggestContext) -> list[SampleLocation]:
    return [place for place in inner if place.is_list or context.trees.xml]


def _filled(place: SampleLocation, table: Table, parent: Draft) -> Draft:
    draft = Draft(parent.context, table, [_each(place, parent.context)], parent, place.names)
    if draft.nodes:
        fill(draft)
    return draft


def _worth(draft: Draft) -> float:
    own = [c for c in draft.choices.values() if c.column and OUTER not in c.column.words]
    return sum(choice.confidence for choice in own) + 0.1 * len(draft.choices)


def _best_list(inner: list[SampleLocation], table: Table, parent: Draft) -> list[Draft]:
    context = parent.context
    wanted = table.definition.output or [table.path[-1]]
    best, most, is_named = [], 1.0, False
    for place in [*_lists(inner, context)[:_MAX_TRIED], _HERE]:
        draft = _filled(place, table, parent)
        is_equal = any(fold(name) == fold(wanted[-1]) for name in place.names[-2:])
        is_alike = context.vocabulary.meanings(wanted) & draft.words
        worth = _worth(draft) + 10 * is_equal + bool(is_alike) - 0.01 * len(place.names)
        if place is _HERE:
            worth = worth - 1 if _has_repeated_key(parent) else 0
        if worth > most and draft.choices and (has_key(draft) or is_equal):
            best, most, is_named = [draft], worth, bool(is_equal or is_alike or place is _HERE)
    for draft in best if not is_named else ():
        _doubt_unless_names_agree(draft)
    return best


def _doubt_unless_names_agree(draft: Draft) -> None:
    """Any list has an id or a name, which does not make it the one that is wanted."""
    if all(role.is_custom for role in draft.roles.values()):
        equal = [
            name
            for name, choice in draft.choices.items()
            if choice.column and has_equal_name(draft.roles[name], choice.column)
        ]
        for choice in draft.choices.values() if len(equal) < 0.75 * len(draft.roles) else ():
            choice.doubt = choice.doubt or f"nothing says that this list is {draft.table.path[-1]}"


def _has_repeated_key(draft: Draft) -> bool:
    keys = list(zip(draft.owners, *map(draft.values, draft.table.definition.key), strict=True))
    return len(set(keys)) < len(keys)


def _standings(inner: list[SampleLocation], table: Table, parent: Draft) -> list[Draft]:
    found = _best_list(inner, table, parent)
    for draft in found:
        counted = Counter(
            zip(draft.owners, draft.values("group_name"), draft.values("team_id"), strict=True)
        )
        for column in draft.columns if max(counted.values()) > 1 else ():
            # Tables of home or away matches alone repeat the teams.
            whole = [
                text for text in column.texts if draft.context.vocabulary.words(text) == ("total",)
            ]
            if whole and len(column.texts) <= 12:
                draft.settings["where"] = f"{column.operand} == {literal(whole[0])}"
    return [draft for draft in found if len(draft.choices) > 3]


def _may_hold_events(place: SampleLocation, context: SuggestContext) -> bool:
    words = context.vocabulary.meanings
    own, last = words(names_in(sample_evenly(place.values, 50))), words(place.names[-1:])
    named = words(place.names[-2:]) & {"event", "goal", "card", "substitution", "scorer"}
    if words(place.names) & {"statistic", "starter", "price"} or last & {"period", "comment"}:
        return False
    if last & {"competition", "team"} and not named:
        return False
    return bool(own & {"minute", "time"} or (place.is_list and (named or "type" in own)))


def _events(inner: list[SampleLocation], table: Table, parent: Draft) -> list[Draft]:
    drafts: list[Draft] = []
    likely = [one for one in _lists(inner, parent.context) if _may_hold_events(one, parent.context)]
    for place in likely[:_MAX_TRIED]:
        taken = (draft.each[0].removesuffix("[*]") + end for draft in drafts for end in ".[")
        if place.path.startswith(tuple(taken)):
            continue
        draft = _filled(place, table, parent)
        if "type" in draft.choices and _is_timed(draft):
            drafts.append(draft)

    def variety(draft: Draft) -> tuple[int, float]:
        return len(set(draft.values("type")) - {"other", None}), _worth(draft)

    chosen: list[Draft] = []
    seen: set[tuple[object, ...]] = set()
    for draft in sorted(drafts, key=variety, reverse=True):
        # A provider may list its goals both by themselves and among all incidents.
        rows = zip(draft.owners, *map(draft.values, ("type", "minute", "team_id")), strict=True)
        known = {row for row in rows if row[1] not in ("other", None)}
        if len(known & seen) > len(known) / 2 or (chosen and not known):
            continue
        repeats = chosen and not goal_counts.exceeds_score(parent, chosen)
        if repeats and goal_counts.exceeds_score(parent, [*chosen, draft]):
            continue
        chosen.append(draft)
        seen |= known
    goal_counts.settle_teams(parent, chosen)
    return sorted(chosen, key=drafts.index)


def _is_timed(draft: Draft) -> bool:
    clock = draft.choices.get("minute" if "minute" in draft.roles else "period")
    column = clock.column if clock else None
    return bool(
        column and column.filled and (OUTER not in column.words or "minute" not in draft.roles)
    )


def _may_hold_players(place: SampleLocation, context: SuggestContext) -> bool:
    words = context.vocabulary.meanings
    own = words(names_in(sample_evenly(place.values, 50)))
    named = words(place.names[-2:]) & {"lineup", "starter", "bench", "player", "start"}
    is_other = words(place.names) & {"statistic", "event", "goal", "card"}
    is_incident = "minute" in own and not own & {"jersey", "number", "position"}
    is_detail = words(place.names[-1:]) == {"detail"}
    return bool(place.is_list and named and not (is_other or is_incident or is_detail))


def _lineups(inner: list[SampleLocation], table: Table, parent: Draft) -> list[Draft]:
    likely = [place for place in inner if _may_hold_players(place, parent.context)]
    drafts = [
        draft
        for draft in (_filled(place, table, parent) for place in likely[:_MAX_TRIED])
        if has_key(draft)
        if len(set(draft.values("player_id"))) > len(set(draft.values("team_id")))
    ]
    chosen: list[Draft] = []
    seen: set[tuple[object, ...]] = set()
    for draft in sorted(
        drafts, key=lambda one: (not one.words & {"lineup", "starter", "bench"}, -_worth(one))
    ):
        players = set(zip(draft.owners, draft.values("player_id"), strict=True))
        if not players & seen:
            chosen.append(draft)
            seen |= players
    return sorted(chosen, key=drafts.index)


def _statistics(inner: list[SampleLocation], table: Table, parent: Draft) -> list[Draft]:
    chosen: list[Draft] = []
    taken: list[str] = []
    listed_first = sorted(inner, key=lambda place: not place.is_list)
    for place in listed_first:
        is_near = any(
            place.path.startswith(path) or path.startswith(place.path + ".") for path in taken
        )
        if not is_near and (found := statistics_in(place, table, parent)):
            chosen += found
            taken.append(place.path)
    if not chosen and "player_id" not in table.definition.fields:
        chosen = statistics_by_side(table, parent)
    for draft in chosen:
        if (name := draft.choices.get("name")) and (name.doubt or name.score < SURE):
            for choice in draft.choices.values():
                if choice is not name:
                    choice.doubt = choice.doubt or "it is not sure which statistics these are"
    return chosen


def _prices(inner: list[SampleLocation], table: Table, parent: Draft) -> list[Draft]:
    if found := [draft for draft in _best_list(inner, table, parent) if has_key(draft)]:
        return found
    for place in _lists(inner, parent.context)[:_MAX_TRIED]:
        holder = Draft(parent.context, table, [place.path], parent, place.names)
        if place.is_list and (found := prices_by_column(holder, table, parent, place.path)):
            return found
    return prices_by_column(Draft(parent.context, table, ["@"], parent), table, parent, "")


_FINDERS = {
    "two_sided.periods": find_periods,
    "two_sided.events": _events,
    "two_sided.lineups": _lineups,
    "two_sided.statistics": _statistics,
    "two_sided.player_statistics": _statistics,
    "standings.standings": _standings,
    "odds.prices": _prices,
}
