"""A feed's retained documents as a recording, which `matchwire replay` reads."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta

from matchwire.messages.envelope import decode_envelope
from matchwire.recordings import RecordedDocument, recording_line
from matchwire.rules.dates import EPOCH, microseconds
from matchwire_api.common.context import Context
from matchwire_api.feeds import retained
from matchwire_api.feeds.feeds import FeedSummary

_LAST_OUTCOME = "SELECT max(id) FROM matchwire.outcome WHERE provider = $1 AND feed_type = $2"
_OUTCOMES = """
    SELECT id, document_id, envelope, raw_partition, raw_offset FROM matchwire.outcome
    WHERE provider = $1 AND feed_type = $2 AND attempt = '' AND id > $3 AND id <= $4
    ORDER BY id LIMIT 200"""


async def recording(
    context: Context, feed: FeedSummary, since: datetime | None, until: datetime | None
) -> AsyncIterator[bytes]:
    """The lines of those that arrived from `since` to before `until`, in the order applied.

    It ends with the last one that has an outcome when it starts.
    """
    start, end = microseconds(since) if since else 0, microseconds(until) if until else 2**63
    name, position = (feed.provider, feed.feed_type), 0
    last = await context.pool.fetchval(_LAST_OUTCOME, *name)
    while rows := await context.pool.fetch(_OUTCOMES, *name, position, last):
        position = rows[-1]["id"]
        wanted = [row for row in rows if start <= decode_envelope(row["envelope"]).arrival < end]
        while wanted:
            found = await retained.fetch(context, feed.feed_type, wanted)
            wanted = wanted[len(found) :]
            for document in (each for each in found if each and not each.envelope.refusal):
                at = EPOCH + timedelta(microseconds=document.envelope.arrival)
                yield recording_line(RecordedDocument(at, document.content, document.envelope.meta))
