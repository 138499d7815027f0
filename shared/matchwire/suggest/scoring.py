"""Weighs every column for every field, and gives each field its best one."""

from collections.abc import Iterable
from dataclasses import replace

from matchwire.suggest.columns import OUTER, Column
from matchwire.suggest.drafts import Draft, EvaluatedRule, ScoredRule, rule_for
from matchwire.suggest.readings import READERS
from matchwire.suggest.relations import relation_evidence
from matchwire.suggest.roles import FieldRole, has_equal_name, name_fit
from matchwire.suggest.shapes import agreement
from matchwire.suggest.stored import is_compared, stored_evidence
from matchwire.suggest.vocabulary import UNKNOWN

# The log-odds of a column are _PRIOR + _NAME * its name's fit, plus each other piece of evidence.
_PRIOR, _NAME = -3.3, 6.0
_EQUAL_NAME, _OLD_RULE, _REFUSED = 4.0, 2.5, -1.5
_WORTH_READING = 0.1
_WORTH_SHOWING = -2.5
_CLOSE = 0.8
_MAX_READ = 12
# Later fields are judged by how they relate to these.
_FIRST = ("team_name", "score"), ("team_id", "status")


def choose_fields(draft: Draft, names: Iterable[str] | None = None) -> None:
    roles = [draft.roles[name] for name in (draft.roles if names is None else names)]
    for endings in (*_FIRST, ("",)):
        now = [role for role in roles if role.name.endswith(endings)]
        roles = [role for role in roles if role not in now]
        for role in now:
            draft.alternatives[role.name] = candidates(role, draft)
        _assign(draft, now)


def candidates(role: FieldRole, draft: Draft) -> list[ScoredRule]:
    """The best first. Among equals, the first in the document."""
    compared = is_compared(role, draft)
    named = []
    for column in draft.columns:
        fit = name_fit(role, column)
        if confirmed := _is_confirmed(role, column, draft):
            fit = max(fit, 0.75)
        if has_equal_name(role, column) and OUTER not in column.words:
            fit, confirmed = max(fit, 1 - column.path_penalty), True
        if role.kind == "key" and _is_in_own_link(column, draft):
            fit = max(fit, 1.2)
        if role.side and column.side != role.side and not confirmed:
            if column.side or role.kind not in ("team", "score", "kicks"):
                fit = -1
            elif role.kind == "team":
                # It may be a title that names both teams.
                fit = fit - 0.1 if set(column.words) - {"match", "event"} else 0.8
        if fit >= _WORTH_READING or (compared and column.filled):
            named.append((max(fit, _WORTH_READING), confirmed, column))
    named.sort(key=lambda one: -one[0])
    found: list[ScoredRule] = []
    for fit, confirmed, column in named:
        if len(found) >= _MAX_READ and not compared:
            break
        if choice := score_column(role, column, draft, fit, side_is_known=confirmed):
            found.append(choice)
    found.sort(key=lambda choice: -round(choice.score, 6))
    return [choice for choice in found if choice.score > _WORTH_SHOWING]


def _is_in_own_link(column: Column, draft: Draft) -> bool:
    """The id by which the provider itself refers to an item."""
    if len(column.names) != 1 or len(column.filled) < len(column.values):
        return False
    links = (one for one in draft.columns if one.words == ("image",) and len(one.names) == 1)
    return any(
        all(
            len(str(value)) > 3 and f"/{value}/" in f"{address}/" and str(value).isdigit()
            for value, address in zip(column.values, link.values, strict=True)
        )
        for link in links
    )


def _is_confirmed(role: FieldRole, column: Column, draft: Draft) -> bool:
    """Another provider's rule explains a cryptic name, but does not overrule a clear one."""
    ranker, asked = draft.context.ranker, (role.target, column.path)
    if ranker.was_accepted(*asked) or draft.context.previous.confirms(*asked):
        return True
    is_cryptic = role.is_custom or any(word.startswith(UNKNOWN) for word in column.leaf)
    return is_cryptic and column.side in (None, role.side) and ranker.confirms(*asked)


def score_column(
    role: FieldRole, column: Column, draft: Draft, fit: float, *, side_is_known: bool
) -> ScoredRule | None:
    context = draft.context
    is_equal = has_equal_name(role, column)
    reading = _read(role, column, draft, fit, force=is_equal and role.is_custom)
    if reading is None:
        return None
    has_side = side_is_known or reading.splits_sides or column.side == role.side
    lacks_side = bool(role.side) and not has_side
    score = _PRIOR + _NAME * fit + reading.fit
    reasons = [_name_reason(column, fit, is_equal)]
    reasons += [f"its values are {reading.why}"] if reading.why else []
    doubt = reading.doubt or (column.side_doubt if role.side and not side_is_known else None)
    if column.is_first_of_several:
        doubt = doubt or "it takes the first item of a list that has several"
    if is_equal:
        # In a built-in feed type, a name such as `id` or `round` may mean something else.
        score = max(score, 1) + _EQUAL_NAME if role.is_custom else score + _EQUAL_NAME / 8
    learned = context.ranker.log_odds(role.target, column.path)
    score += 0.5 * learned
    if context.ranker.refuses(role.target, column.path) and not is_equal:
        score = min(score, 0) + _REFUSED
        reasons.append("people have ignored this suggestion before")
    elif learned > 0.5:
        reasons.append("confirmed rules use such a source for this field")
    if context.previous.confirms(role.target, column.path):
        score += _OLD_RULE
        reasons.append("the provider's old rules use it")
    else:
        score += context.previous.log_odds(role.target, column.path) * 3
    related, why = relation_evidence(reading, role, column, draft)
    score += related
    reasons += [why] if why else []
    if is_compared(role, draft):
        agreed, why = stored_evidence(reading, role, draft)
        score += agreed
        if why:
            reasons.append(why)
            doubt, lacks_side = reading.doubt, False
    if is_equal and score <= 0 and any(reading.values):
        score, doubt = 0.5, doubt or "the names are equal, but the values look wrong"
    return None if lacks_side else ScoredRule(reading, score, reasons, column, doubt)


def _read(
    role: FieldRole, column: Column, draft: Draft, fit: float, *, force: bool
) -> EvaluatedRule | None:
    if column.filled:
        reading = READERS[role.kind](column, role, draft)
        if reading or not force:
            return reading
        doubt = f"its values do not read as {role.field.type}; add the steps that they need"
        return EvaluatedRule(rule_for(column), column.values, 0, doubt=doubt)
    is_plain = role.kind not in ("key", "incident", "team_reference") and not role.field.values
    if force or (fit >= 0.85 and is_plain and role.kind not in ("day", "moment", "year", "code")):
        doubt = "the samples have no value for it"
        return EvaluatedRule(rule_for(column), [None] * len(column.values), -1.8, doubt=doubt)
    return None


def _name_reason(column: Column, fit: float, is_equal: bool) -> str:
    if is_equal:
        return "the names are equal"
    meant = [word for word in (column.side, *column.words) if word and word != OUTER]
    known = [
        word.replace("_", " ") for word in dict.fromkeys(meant) if not word.startswith(UNKNOWN)
    ]
    if fit < 0.5 or not known:
        return "its name says little"
    return f'its name means "{" ".join(known)}"'


def _assign(draft: Draft, roles: list[FieldRole]) -> None:
    """The highest scores are assigned first, and a column serves one field."""
    scored = [(choice, role) for role in roles for choice in draft.alternatives[role.name]]
    for choice, role in sorted(scored, key=lambda pair: -round(pair[0].score, 6)):
        if (
            choice.score > 0
            and role.name not in draft.choices
            and not _is_taken(choice, role, draft)
        ):
            draft.choices[role.name] = replace(choice)
    for role in roles:
        if role.side == "home":
            _keep_sides_alike(draft, role.name, role.name.replace("home", "away", 1))
    for role in roles:
        if chosen := draft.choices.get(role.name):
            alternatives = [
                one for one in draft.alternatives[role.name] if one.reading is not chosen.reading
            ]
            draft.alternatives[role.name] = alternatives
            free = [
                alternative
                for alternative in alternatives
                if not _is_taken(alternative, role, draft)
            ]
            if role.fills:
                _fill_gaps(chosen, free)
            if role.kind == "name":
                _prefer_known_name(chosen, draft)
            chosen.doubt = chosen.doubt or _close_alternative(chosen, free, role)


def _keep_sides_alike(draft: Draft, home: str, away: str) -> None:
    """Both sides are read from the same place."""
    ours, theirs = draft.choices.get(home), draft.choices.get(away)
    if not (ours and theirs and ours.column) or ours.column.counterpart is theirs.column:
        return
    pairs = [
        (one, other)
        for one in draft.alternatives[home]
        for other in draft.alternatives[away]
        if one.column and one.column.counterpart is other.column and one.score + other.score > 0
        if one.column is ours.column or other.column is theirs.column
    ]
    if pairs:
        best = max(pairs, key=lambda pair: pair[0].score + pair[1].score)
        draft.choices[home], draft.choices[away] = (replace(choice) for choice in best)


def _is_taken(choice: ScoredRule, role: FieldRole, draft: Draft) -> bool:
    if role.shares or (choice.column and has_equal_name(role, choice.column)):
        return False
    return any(
        other.column is choice.column
        and name != role.name
        and not draft.roles[name].shares
        and (other.reading.rule == choice.reading.rule or not role.side)
        for name, other in draft.choices.items()
    )


def _fill_gaps(chosen: ScoredRule, alternatives: list[ScoredRule]) -> None:
    """As a list of mixed incidents has `player` on a goal and `playerIn` on a substitution."""
    rules, values, lookups = [chosen.reading.rule], chosen.reading.values, chosen.reading.lookups
    for alternative in alternatives:
        others = alternative.reading.values
        if alternative.score > 1 and any(others) and agreement(values, others)[1] == 0:
            rules.append(alternative.reading.rule)
            for name, table in alternative.reading.lookups.items():
                known = lookups.get(name, table)["values"]
                lookups = lookups | {name: table | {"values": known | table["values"]}}
            values = [b if a is None else a for a, b in zip(values, others, strict=True)]
    if rules[1:]:
        chosen.reading = replace(
            chosen.reading, rule={"first": rules}, values=values, lookups=lookups
        )


def _prefer_known_name(chosen: ScoredRule, draft: Draft) -> None:
    """Beside a first and a last name there may be the one that some people go by."""
    if not (whole := chosen.column) or not whole.parts:
        return
    around = whole.path.rpartition(".")[0]
    for other in draft.columns:
        is_beside = other.path.rpartition(".")[0] == around and other.path not in whole.parts
        is_known_name = is_beside and set(other.leaf) - {"name"} == {"full"}
        if is_known_name and 0 < len(other.filled) < len(whole.filled):
            values = [a or b for a, b in zip(other.values, chosen.reading.values, strict=True)]
            rule = {"first": [rule_for(other), chosen.reading.rule]}
            chosen.reading = replace(chosen.reading, rule=rule, values=values)
            return


def _close_alternative(
    chosen: ScoredRule, alternatives: list[ScoredRule], role: FieldRole
) -> str | None:
    for alternative in alternatives:
        # A second id beside the first may be the one that stays the same from feed to feed.
        if alternative.column and alternative.score > chosen.score - _CLOSE * (
            3 if role.kind == "key" else 1
        ):
            equal, count = agreement(chosen.reading.values, alternative.reading.values)
            if count and equal < 0.9 and role.kind not in ("moment", "team_reference"):
                return f"{alternative.column.path} fits almost as well"
    return None
