"""Statistics: as a list of names and values, or as one member for each statistic."""

import re
from typing import Any

from matchwire.feedtypes import Table
from matchwire.suggest.codes import meaning, without_clashes
from matchwire.suggest.columns import OUTER, Column
from matchwire.suggest.drafts import SURE, Draft, EvaluatedRule, ScoredRule, long_rule
from matchwire.suggest.items import team_by_path
from matchwire.suggest.readings import number, read_decimal
from matchwire.suggest.scoring import choose_fields
from matchwire.suggest.shapes import share, whole_numbers
from matchwire.suggest.sides import SIDES, side_of
from matchwire.suggest.trees import TEXT, SampleLocation, below, literal, names_in
from matchwire.suggest.vocabulary import UNKNOWN, tokens

_PERSON = {"player", "lineup", "starter", "bench"}
_NOT_A_FIGURE = {
    "id",
    "location",
    "number",
    "jersey",
    "position",
    "order",
    "formation",
    "period",
    "season",
}
_FEWEST_CRYPTIC = 8
_PER_CENT = {"replace": {"pattern": " ?%$"}}


def is_numeric(operand: str) -> str:
    return f"{operand} >= 0 || {operand} < 0 || match({operand}, '-?[0-9]+([.][0-9]+)? ?%?')"


def statistics_in(
    place: SampleLocation, table: Table, parent: Draft, *, paired: bool = False
) -> list[Draft]:
    """The blocks that read this place as a team's or a player's statistics."""
    context = parent.context
    words = [set(context.vocabulary.words(name)) for name in place.names]
    of_player = any(own & _PERSON for own in words)
    named = any("statistic" in own for own in words)
    named = named or (of_player and place.is_list and "detail" in words[-1])
    if not paired and (not named or of_player != ("player_id" in table.definition.fields)):
        return []
    draft = Draft(context, table, [place.path], parent, place.names)
    if place.is_list:
        choose_fields(draft)
        name = draft.choices.get("name")
        labels = set(zip(draft.owners, draft.values("name"), strict=True))
        # Two names for each match are more likely the teams', unless a `value` goes with them.
        has_value = any(column.leaf == ("value",) for column in draft.columns)
        is_listed = name and (has_value or len(labels) > 2 * len(set(draft.owners)))
        if is_listed and (found := _listed(draft)):
            return found
    return _members(place, draft)


def _listed(draft: Draft) -> list[Draft]:
    """Each item names a statistic, and has one value or one for each side."""
    own = [
        column
        for column in draft.columns
        if OUTER not in column.words and _holds_statistics(column)
    ]
    sided = {side_of(set(column.words), draft.axes[:1]): column for column in reversed(own)}
    drafts = [draft]
    if all(side in sided for side in SIDES) and "team_id" not in draft.choices:
        drafts = []
        for side in SIDES:
            one = Draft(draft.context, draft.table, draft.each, draft.parent, (*draft.names, side))
            reading = read_decimal(sided[side], draft.roles["value"], draft)
            if reading:
                value = ScoredRule(reading, SURE, [f"it is the {side} side's value"], sided[side])
                one.choices = {"name": draft.choices["name"], "value": value}
                drafts.append(one)
    for one in drafts:
        team_by_path(one)
        if (figure := one.choices.get("value")) and figure.column:
            one.settings["where"] = is_numeric(figure.column.operand)
    return [one for one in drafts if {"value", *one.table.definition.key} <= one.choices.keys()]


def _holds_statistics(column: Column) -> bool:
    return share(column.texts, lambda text: number(text) is not None) >= 0.7


def _members(place: SampleLocation, holder: Draft) -> list[Draft]:
    """Each member of an object is a statistic, or a group of them."""
    context, words = holder.context, holder.context.vocabulary.words
    own = [c for c in holder.columns if OUTER not in c.words and "[?" not in c.path and not c.parts]
    figures = [
        column
        for column in own
        if _is_plain_statistic(column)
        and len(column.names) <= 2
        and not _NOT_A_FIGURE & set(column.leaf)
    ]
    under_sides = any(side_of(set(words(n)), holder.axes[:1]) for c in figures for n in c.names)
    under_sides |= any(side_of(set(words(name)), holder.axes) for name in names_in(place.values))
    if len(figures) < 2 or under_sides:
        return []
    holder.choices.clear()
    choose_fields(holder, [name for name in ("team_id", "player_id") if name in holder.roles])
    team_by_path(holder)
    if "player_id" in holder.roles and "player_id" not in holder.choices:
        own_id = next((column for column in own if column.words == ("id",)), None)
        if own_id:
            holder.choices["player_id"] = ScoredRule(
                EvaluatedRule(own_id.path, own_id.values), SURE, ["it is the player's id"], own_id
            )
    if not set(holder.table.definition.key) - {"name"} <= holder.choices.keys():
        return []
    skipped = sorted({c.names[-1] for c in own if c.names and _NOT_A_FIGURE & set(c.leaf)} - {TEXT})
    drafts = []
    for depth in sorted({len(column.names) for column in figures}):
        draft = Draft(
            context,
            holder.table,
            [place.path + ".*" * depth if place.path else "*"],
            holder.parent,
            place.names,
            1,
        )
        tests = [f"({is_numeric('@')})", *(f"~ != {literal(name)}" for name in skipped)]
        draft.settings["where"] = " && ".join(tests)
        for name, choice in holder.choices.items():
            moved = EvaluatedRule(_from_below(choice.reading.rule, depth), choice.reading.values)
            draft.choices[name] = ScoredRule(
                moved, choice.score, choice.reasons, doubt=choice.doubt
            )
        labels = [".".join(c.names) for c in figures if len(c.names) == depth]
        source: Any = {"from": "~"} if depth == 1 else {"join": ["^~", "~"], "with": "."}
        _name_and_value(draft, source, {label: label for label in labels})
        drafts.append(draft)
    return drafts


def _name_and_value(draft: Draft, source: dict[str, Any], labels: dict[str, str]) -> None:
    """`labels` gives, for each text that `source` finds, the statistic's name without its side."""
    role = draft.roles["name"]

    def standard(label: str) -> str:
        group, _, last = label.rpartition(".")
        tried = [label, group if last.lower() == "total" else "", last if group else ""]
        return next(
            filter(None, (meaning(one, role, draft, whole=True) for one in tried if one)), label
        )

    meant = {text: standard(label) for text, label in labels.items()}
    meant = labels | without_clashes(meant)
    changed = {text: name for text, name in meant.items() if text != name}
    reading = EvaluatedRule(source, list(meant.values()))
    if changed:
        reading.rule = source | {"steps": [{"lookup": "statistic"}]}
        reading.lookups = {"statistic": {"values": changed, "on_miss": "keep"}}
    doubt = "names that the standard does not know are kept"
    draft.choices["name"] = ScoredRule(reading, SURE, ["each member is a statistic"], doubt=doubt)
    value = EvaluatedRule({"from": "@", "steps": [_PER_CENT]}, [])
    draft.choices["value"] = ScoredRule(value, SURE, ["it is the member's value"])


def _from_below(rule: Any, depth: int) -> Any:
    """A holder's rule, as its members must write it."""
    rule = dict(long_rule(rule))
    up = "^" * depth
    if "from" in rule and not rule["from"].startswith("$"):
        rule["from"] = below(up, rule["from"])
    if "when" in rule:
        rule["when"] = re.sub(
            r"""('(?:[^'\\]|\\.)*')|@""", lambda at: at[1] or f"@{up}", rule["when"]
        )
    if "first" in rule:
        rule["first"] = [_from_below(option, depth) for option in rule["first"]]
    return rule["from"] if rule.keys() == {"from"} else rule


def statistics_by_side(table: Table, parent: Draft) -> list[Draft]:
    """Paired columns of the match itself, such as `home_corners` and `away_corners`."""
    used = {choice.column for choice in parent.choices.values()}
    counterparts = [
        c for c in parent.columns if c.counterpart and c not in used and _is_plain_statistic(c)
    ]
    cryptic = [
        column
        for column in counterparts
        if whole_numbers(column) and len(column.texts) > 1
        if all(word.startswith(UNKNOWN) for word in column.words)
    ]
    named = [c for c in counterparts if {"figure", "statistic", "yellow", "red"} & set(c.words)]
    found = named + (cryptic if len(cryptic) >= _FEWEST_CRYPTIC else [])
    drafts = []
    for side in SIDES if found else ():
        columns = [column for column in found if column.side == side][:40]
        draft = Draft(parent.context, table, [c.path for c in columns], parent, (side,), 1)
        draft.settings["where"] = is_numeric("@")
        team_by_path(draft)
        # The statistic's name is the member's own, or that of the object around `home` and `away`.
        up = int(len({column.names[-1] for column in columns}) < len(columns))
        labels = {c.names[-1 - up]: _without_side(c, parent) for c in columns if c.names[up:]}
        _name_and_value(draft, {"from": "^" * up + "~"}, labels)
        if "team_id" in draft.choices and len(set(labels.values())) == len(columns):
            drafts.append(draft)
    return drafts


def _is_plain_statistic(column: Column) -> bool:
    """Reached by names alone."""
    is_plain = "[" not in column.path.replace("['", "") and not column.parts
    return is_plain and bool(column.names) and _holds_statistics(column)


def _without_side(column: Column, draft: Draft) -> str:
    words = draft.context.vocabulary.words
    *around, last = column.names
    if len(tokens(last)) == 1 and not around:
        return "_".join(word.removeprefix(UNKNOWN) for word in column.words)
    if len(tokens(last)) == 1 and side_of(set(words(last)), draft.axes):
        return around[-1]
    meant = [(part, set(words(part))) for name in column.names for part in tokens(name)]
    return "_".join(
        part
        for part, own in meant
        if not side_of(own, draft.axes) and own not in ({"team"}, {"statistic"})
    )
