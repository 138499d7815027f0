"""A root's score, its earlier scores, its tiebreak and its winner must fit together."""

from matchwire.feedtypes.guard_model import GuardName, Guards, Overtime, Scoring, SideFields
from matchwire.guards.lifecycle import is_in_tiebreak
from matchwire.guards.update import RootUpdate, Score, score_in, shown_score


def check_scores(update: RootUpdate, guards: Guards, scoring: Scoring) -> None:
    """Derives the winner, and holds the fields that contradict the score."""
    off, status = guards.switched_off, guards.lifecycle.status if guards.lifecycle else ""
    if "score" not in off and not _check_score(update, scoring, status):
        return
    if "partial_scores" not in off:
        _check_partial_scores(update, scoring)
    if scoring.tiebreak and "tiebreak" not in off:
        _check_tiebreak(update, scoring, scoring.tiebreak, status)
    if scoring.winner and "winner" not in off and update.row.get(status) in scoring.final:
        overtime = guards.lifecycle.overtime if guards.lifecycle else None
        _check_winner(update, scoring, scoring.winner, overtime)


def _check_score(update: RootUpdate, scoring: Scoring, status: str) -> bool:
    """False if the document has no usable score, so that all which depends on it stays."""
    fields, row = scoring.score, update.row
    if is_stated := update.states_both(fields):
        update.checked.append("score")
    score = score_in(row, fields)
    if score and score[0] >= 0 and score[1] >= 0:
        return True
    is_final = row.get(status) in scoring.final
    if field := _negative_field(update, fields):
        reason = _negative(update, field)
    elif is_final and is_stated:
        field, reason = fields.home, f"it is {row[status]}, but has no score"
    else:
        return True
    names = _names(fields, *scoring.partial_scores, scoring.tiebreak)
    names += filter(None, (scoring.winner, status if is_final else None))
    hint = "the status and the score stay as they were" if is_final else "the score stays as it was"
    if update.changes(names) and update.report("score", update.record, field, reason, hint):
        update.set({name: update.stored.get(name) for name in names if update.states(name)})
    return False


def _check_partial_scores(update: RootUpdate, scoring: Scoring) -> None:
    # Values from different documents may simply be of different moments.
    later = scoring.score if update.states_both(scoring.score) else None
    limit = score_in(update.row, later)
    for fields in reversed(scoring.partial_scores):
        if not update.states_both(fields):
            continue
        update.checked.append("partial_scores")
        if not (partial := score_in(update.row, fields)):
            continue
        if _fits(partial, limit):
            later, limit = fields, partial
            continue
        if not update.changes(_names(fields, later)):
            continue
        if limit and min(partial) >= 0:
            side = 0 if partial[0] > limit[0] else 1
            field, other = _names(fields)[side], _names(later)[side]
            reason = f"{partial[side]} is more than {other}, which is {limit[side]}"
        else:
            field = _names(fields)[partial.index(min(partial))]
            reason = _negative(update, field)
        stored_fits = _fits(score_in(update.stored, fields), limit)
        _hold(update, "partial_scores", fields, field, reason, stored_fits=stored_fits)


def _check_tiebreak(update: RootUpdate, scoring: Scoring, fields: SideFields, status: str) -> None:
    if not update.states_both(fields):
        return
    update.checked.append("tiebreak")
    if not (tiebreak := score_in(update.row, fields)):
        return
    is_final = update.row.get(status) in scoring.final
    if field := _negative_field(update, fields):
        reason = _negative(update, field)
    elif not is_final or tiebreak[0] != tiebreak[1]:
        return
    elif tiebreak == (0, 0) and _needs_no_tiebreak(update, scoring):
        update.set(dict.fromkeys(_names(fields)))
        return
    else:
        field, reason = fields.home, f"it cannot end level, got {shown_score(tiebreak)}"
    if update.changes([*_names(fields), status]):
        stored, was_final = score_in(update.stored, fields), not update.changes([status])
        was_decided = bool(was_final and stored and stored[0] != stored[1])
        _hold(update, "tiebreak", fields, field, reason, stored_fits=was_decided or not is_final)


def _needs_no_tiebreak(update: RootUpdate, scoring: Scoring) -> bool:
    """Where there was none, some providers write 0-0."""
    score = score_in(update.row, scoring.score)
    is_draw = scoring.winner is not None and update.row.get(scoring.winner) == "draw"
    return is_draw or bool(score and score[0] != score[1])


def _check_winner(
    update: RootUpdate, scoring: Scoring, name: str, overtime: Overtime | None
) -> None:
    row = update.row
    score, winner = score_in(row, scoring.score), row.get(name)
    is_settled = update.states_both(scoring.score) or (
        scoring.tiebreak is not None and update.states_both(scoring.tiebreak)
    )
    if not (score and is_settled and (winner or name in update.mapped_fields)):
        return
    if update.states(name):
        update.checked.append("winner")
    tiebreak = score_in(row, scoring.tiebreak)
    deciding = tiebreak if tiebreak and score[0] == score[1] else score
    if deciding[0] != deciding[1]:
        if winner != (leader := "home" if deciding[0] > deciding[1] else "away"):
            update.set({name: leader})
        return
    has_new_score = update.changes(_names(scoring.score))
    kept = None if has_new_score else update.stored.get(name)
    if "tiebreak" in (problem.kind for problem in update.problems):
        update.set({name: kept})
        return
    # A level tiebreak that has come this far was accepted, with its winner.
    if tiebreak or winner is None or not (has_new_score or update.changes([name])):
        return
    had_tiebreak = bool(overtime and is_in_tiebreak(overtime, row))
    if had_tiebreak == (winner == "draw"):
        how = "after a tiebreak" if had_tiebreak else "with no tiebreak"
        reason = f"the winner is {winner}, but the score is {shown_score(score)}, {how}"
        if update.report("winner", update.record, name, reason, "the winner is left out"):
            update.set({name: kept})


def _hold(
    update: RootUpdate,
    guard: GuardName,
    fields: SideFields,
    field: str,
    reason: str,
    *,
    stored_fits: bool,
) -> None:
    """The stored values stay, unless they too would contradict the score."""
    names = _names(fields)
    if update.report(guard, update.record, field, reason, f"{' and '.join(names)} are left out"):
        update.set({name: update.stored.get(name) if stored_fits else None for name in names})


def _fits(partial: Score | None, limit: Score | None) -> bool:
    if partial is None:
        return True
    home, away = limit or partial
    return bool(0 <= partial[0] <= home and 0 <= partial[1] <= away)


def _negative_field(update: RootUpdate, fields: SideFields) -> str | None:
    return next((name for name in _names(fields) if (update.row.get(name) or 0) < 0), None)


def _negative(update: RootUpdate, field: str) -> str:
    return f"a score cannot be negative, got {update.row[field]}"


def _names(*scores: SideFields | None) -> list[str]:
    return [name for score in scores if score for name in (score.home, score.away)]
