"""Guesses the new path of each likely rename, once, before its review item opens."""

import asyncio
import logging

from matchwire.drift.guesses import guess_renames
from matchwire.messages.outcomes import Outcome
from matchwire.postgres.database import Pool
from matchwire_api.feeds import feeds
from matchwire_api.review import queue
from matchwire_api.rules import bundles

log = logging.getLogger(__name__)


async def guess_new_renames(pool: Pool, outcomes: list[tuple[Outcome, bytes]]) -> None:
    """Changes the findings in place. Raises only what PostgreSQL raises."""
    seen: set[tuple[str, str, str]] = set()
    for outcome, document in outcomes:
        name = outcome.envelope.provider, outcome.feed_type
        causes = {(*name, one.signature) for one in outcome.findings if one.problem.clues} - seen
        seen |= causes
        if all([await pool.fetchval(queue.SQL["is_filed"], *cause) for cause in causes]):
            continue
        mapper = await bundles.published(pool, await feeds.get(pool, *name), outcome.rules_version)
        problems, meta = [one.problem for one in outcome.findings], outcome.envelope.meta
        try:
            problems = await asyncio.to_thread(guess_renames, mapper, document, meta, problems)
        except Exception:
            # A person can still give the path, and no document may stop the journal.
            log.exception("could not guess the renames in %s", outcome.envelope.document_id)
        for finding, problem in zip(outcome.findings, problems, strict=True):
            finding.problem = problem
