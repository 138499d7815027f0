"""Announces each goal once, and takes it back if VAR does: python goal_notifier.py"""

import asyncio
import signal
from contextlib import suppress

from matchwire_client import MatchwireClient, Notification

TYPES = ["event.created", "event.retracted"]


def message(news: Notification) -> str | None:
    match, event = news.match, news.event
    if not (event and event.is_goal):
        return None
    word = "GOAL" if news.type == "event.created" else "NO GOAL"
    minute = "" if event.minute is None else f"{event.minute}' "
    score = f"{match.home_team_name} {match.home_score}-{match.away_score} {match.away_team_name}"
    return f"{word}: {minute}{event.player_name or 'scorer unknown'}. {score}"


async def announce() -> None:
    async with MatchwireClient() as client:
        # The file keeps the place, so a restart misses nothing and repeats nothing.
        async for news in client.notifications(types=TYPES, checkpoint="goals.checkpoint"):
            if text := message(news):
                print(text, flush=True)  # Send your push message here.


async def main() -> None:
    announcing = asyncio.create_task(announce())
    # A cancelled task stops at an await, and so never between a message and its checkpoint.
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, announcing.cancel)
    with suppress(asyncio.CancelledError):
        await announcing


asyncio.run(main())
