"""Final results: the majority, providers' errors, and disputes for review. Pure code."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta

from matchwire.golden.members import kind_of, provider_of
from matchwire.golden.sources import TableRow
from matchwire_conciliate.questions import ConciliationQuestion
from matchwire_conciliate.sports.report_log import ScorePair, score_of


def results(rows: Mapping[str, TableRow], name: str = "score") -> dict[str, ScorePair]:
    """The scores of this name, of the members that say that the match has finished.

    Of a provider that has several ids for the match, the last in `rows` counts.
    """
    finished = ((m, score_of(row, name)) for m, row in rows.items() if row["status"] == "finished")
    return dict({provider_of(m): (m, score) for m, score in finished if score}.values())


def votes(scores: Mapping[str, ScorePair]) -> Counter[ScorePair]:
    return Counter(scores.values())


def is_disputed(rows: Mapping[str, TableRow]) -> bool:
    return len(votes(results(rows))) > 1


def is_tied(scores: Mapping[str, ScorePair]) -> bool:
    counts = [count for _, count in votes(scores).most_common(2)]
    return len(counts) == 2 and counts[0] == counts[1]


def _consensus(scores: Mapping[str, ScorePair], member: str) -> ScorePair | None:
    """The score that most of the other providers share, if two or more do."""
    others = votes({other: score for other, score in scores.items() if other != member})
    if member in scores and others and not is_tied(scores):
        [(score, count)] = others.most_common(1)
        if count >= 2 and 2 * count > others.total():
            return score
    return None


def errors(rows: Mapping[str, TableRow], ruled: str | None) -> dict[str, bool | None]:
    """Whether each member's result is wrong, where that can be told.

    `ruled` is the member whose score a person chose. None marks the members of a tie.
    """
    final, halftime = results(rows), results(rows, "score_halftime")
    found: dict[str, bool | None] = {}
    for member, score in final.items():
        if right := final[ruled] if ruled else _consensus(final, member):
            at_halftime = _consensus(halftime, member)
            found[member] = score != right or at_halftime not in (None, halftime.get(member))
        elif is_tied(final):
            found[member] = None
    return found


def review_at(
    rows: Mapping[str, TableRow],
    changed_at: Mapping[str, Mapping[str, datetime]],
    dispute_seconds: float,
    now: datetime,
) -> datetime:
    """When a dispute has lasted long enough for review. An old match's has at once."""
    final = results(rows)
    days = [day for member in final if (day := rows[member]["kickoff_date"])]
    if days and (now.date() - max(days)).days > 1:
        return now
    fields = ("home_score", "away_score", "status")
    since = max(changed_at.get(member, {}).get(name, now) for member in final for name in fields)
    return since + timedelta(seconds=dispute_seconds)


def question(
    feed_type: str, rows: Mapping[str, TableRow], golden: TableRow, winner: str
) -> ConciliationQuestion:
    scores = {member: f"{home}-{away}" for member, (home, away) in results(rows).items()}
    by_provider = {provider_of(member): score for member, score in scores.items()}
    listed = ", ".join(f"{provider} says {score}" for provider, score in by_provider.items())
    golden_id = golden["match_id"]
    message = (
        f"The final score of {golden['home_team_name']} v {golden['away_team_name']} "
        f"(match {golden_id}) is disputed: {listed}. Accept keeps the score of {winner}, or of "
        "the provider that you name; Ignore leaves it to the priority rules."
    )
    evidence = {
        "kind": kind_of(feed_type),
        "golden_id": golden_id,
        "scores": by_provider,
        "proposed": winner,
    }
    return ConciliationQuestion(
        feed_type, min(scores), max(scores), message, evidence, ascii(scores)
    )
