"""How often each provider's final or half-time score is wrong.

A result is checked against a person's ruling, or else against the score that most of the other
providers share, if two or more do. It is never checked against the golden score, which may be its
own. The conciliate service stores the checks.
"""

from typing import NamedTuple

from matchwire.postgres.database import Connection, Pool

# An unmeasured provider counts as if it had 1 of 50 wrong.
_PRIOR_WRONG, _PRIOR_COMPARED = 1, 50

_COUNTS = """
    SELECT provider, count(*), count(*) FILTER (WHERE is_wrong) FROM matchwire.score_check
    WHERE is_wrong IS NOT NULL AND feed_type = $1 GROUP BY provider"""


class ErrorCount(NamedTuple):
    compared: int
    wrong: int

    @property
    def smoothed_rate(self) -> float:
        """Drawn towards a typical rate, so that a few matches make no provider the best."""
        return (self.wrong + _PRIOR_WRONG) / (self.compared + _PRIOR_COMPARED)


async def error_counts(db: Connection | Pool, feed_type: str) -> dict[str, ErrorCount]:
    """By provider. One that nothing has checked is missing."""
    return {
        provider: ErrorCount(*counts) for provider, *counts in await db.fetch(_COUNTS, feed_type)
    }
