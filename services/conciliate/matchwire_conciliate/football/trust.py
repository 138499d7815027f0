"""Demotes silent providers in a live match, and detects disputed scores. Pure code."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from matchwire.golden.members import provider_of
from matchwire.golden.priority_model import PriorityRules
from matchwire.golden.sources import TableRow
from matchwire_conciliate.questions import ConciliationQuestion
from matchwire_conciliate.survivorship import CHANGED

_LIVE = ("live", "break")
# A provider may go on sending other matches while this one is stuck, or dropped from its list.
_SILENCES_WHILE_STUCK = 5
_LONGEST_MATCH = timedelta(hours=6)


class Standing(NamedTuple):
    tiers: dict[str, int]
    review_at: datetime | None
    """When the tiers may differ without any change."""


def final_scores(rows: Mapping[str, TableRow]) -> dict[str, str]:
    """By member, if they differ."""
    scores = {
        member: f"{row['home_score']}-{row['away_score']}"
        for member, row in rows.items()
        if row["status"] == "finished" and None not in (row["home_score"], row["away_score"])
    }
    return scores if len(set(scores.values())) > 1 else {}


def needs_change_times(rows: Mapping[str, TableRow]) -> bool:
    is_live = any(row["status"] in _LIVE for row in rows.values())
    return len(rows) > 1 and (is_live or bool(final_scores(rows)))


def _changed_at(row: TableRow, now: datetime) -> datetime:
    latest: datetime = max(row.get(CHANGED, {}).values(), default=now)
    return latest


def standing(
    rows: Mapping[str, TableRow],
    heard: Mapping[str, datetime | None],
    rules: PriorityRules,
    now: datetime,
) -> Standing:
    """`heard` has the time of each provider's last document."""
    changed = {member: _changed_at(row, now) for member, row in rows.items()}
    timeout, latest = timedelta(seconds=rules.silence_seconds), max(changed.values())
    deadlines = {}
    for member in (m for m, row in rows.items() if row["status"] in _LIVE and len(rows) > 1):
        deadlines[member] = (
            max(changed[member], heard.get(provider_of(member)) or changed[member]) + timeout
        )
        if changed[member] < latest:
            stuck = changed[member] + _SILENCES_WHILE_STUCK * timeout
            deadlines[member] = min(deadlines[member], stuck)
    silent = sorted(
        (m for m, at in deadlines.items() if at <= now), key=changed.__getitem__, reverse=True
    )
    tiers = {member: place for place, member in enumerate(silent, 1)}
    if any(row["status"] in (*_LIVE, "finished") for row in rows.values()):
        tiers |= {m: len(rows) + 1 for m, row in rows.items() if row["status"] == "scheduled"}
    # A silent provider may come back with a document that changes nothing.
    checks = [at if at > now else now + timeout for at in deadlines.values()]
    return Standing(
        tiers, min(checks) if checks and now < latest + max(_LONGEST_MATCH, timeout) else None
    )


def lasting_from(rows: Mapping[str, TableRow], rules: PriorityRules, now: datetime) -> datetime:
    """When a dispute among these final scores counts as lasting. An old match's does at once."""
    days = [row["kickoff_date"] for row in rows.values() if row["kickoff_date"]]
    if days and (now.date() - max(days)).days > 1:
        return now
    fields = ("home_score", "away_score", "status")
    since: datetime = max(row[CHANGED].get(name, now) for row in rows.values() for name in fields)
    return since + timedelta(seconds=rules.dispute_seconds)


def score_question(
    golden_id: str, golden: TableRow, scores: dict[str, str], winner: str
) -> ConciliationQuestion:
    by_provider = {provider_of(member): score for member, score in scores.items()}
    listed = ", ".join(f"{provider} says {score}" for provider, score in by_provider.items())
    message = (
        f"The final score of {golden['home_team_name']} v {golden['away_team_name']} "
        f"(match {golden_id}) is disputed: {listed}. Accept keeps the score of {winner}, or of "
        "the provider that you name; Ignore leaves it to the priority rules."
    )
    evidence = {"kind": "match", "golden_id": golden_id, "scores": by_provider, "proposed": winner}
    return ConciliationQuestion("match", min(scores), max(scores), message, evidence, ascii(scores))
