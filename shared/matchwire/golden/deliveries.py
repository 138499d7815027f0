"""When providers last delivered the matches in play, with or without a change."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime

from matchwire.golden.members import member_name
from matchwire.messages.outcomes import Outcome
from matchwire.postgres.database import Connection

# Few of a long list's matches are in play, so it is cheaper to ask which than to send them all.
_LONG_LIST = 50
_IN_PLAY = """
    SELECT array(
        SELECT member FROM matchwire.live_delivery
        WHERE feed_type = $1 AND starts_with(member, $2))"""
# Conciliate keeps a row for each member in play. One that it holds locked is about to go.
_RECORD = """
    WITH due AS (
        SELECT feed_type AS kind, member, at, extract(epoch FROM at - delivered_at)::real seconds
        FROM matchwire.live_delivery own
        JOIN unnest($1::text[], $2::text[], $3::timestamptz[]) AS new (feed_type, member, at)
            USING (feed_type, member)
        WHERE at > delivered_at FOR UPDATE OF own SKIP LOCKED
    ), noted AS (
        UPDATE matchwire.live_delivery own
        SET delivered_at = at, intervals = (seconds || intervals)[:20]
        FROM due WHERE (own.member, own.feed_type) = (due.member, due.kind)
        RETURNING feed_type, own.member, seconds > wake_seconds AS was_silent)
    INSERT INTO matchwire.golden_queue (feed_type, member, is_follow_up, cause)
    SELECT feed_type, member, false, 'timer' FROM noted WHERE was_silent"""


async def record(connection: Connection, outcomes: Iterable[Outcome]) -> None:
    """Notes when these documents' roots were delivered, and queues those back from a silence.

    It never waits for a lock. Call it last in the transaction, since conciliate may wait for it.
    """
    by_feed: dict[tuple[str, str], list[Outcome]] = defaultdict(list)
    for each in sorted(outcomes, key=lambda each: each.sent_at):
        by_feed[each.feed_type, each.envelope.provider].append(each)
    latest: dict[tuple[str, str], datetime] = {}
    for (feed_type, provider), own in by_feed.items():
        in_play = None
        if any(len(each.delivered) > _LONG_LIST for each in own):
            in_play = set(await connection.fetchval(_IN_PLAY, feed_type, f"{provider}/"))
        if in_play == set():
            continue
        times = {key: each.sent_at for each in own for key in each.delivered}
        for key, sent_at in times.items():
            member = member_name(provider, key)
            if in_play is None or member in in_play:
                latest[feed_type, member] = datetime.fromtimestamp(sent_at / 1000, UTC)
    if latest:
        await connection.execute(_RECORD, *zip(*latest, strict=True), list(latest.values()))
