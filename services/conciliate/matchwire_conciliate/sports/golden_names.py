"""The one name of each golden team, player and competition."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from matchwire.golden.members import entity_of
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog, sql
from matchwire_conciliate.sports import names
from matchwire_conciliate.sports.appearances import SQL
from matchwire_conciliate.sports.sport import Sport

_CURRENT_DAYS = 400


class MemberLabel(NamedTuple):
    position: int
    """Its provider's, in the user's order."""
    name: str
    last_day: int | None
    """Of a team: when it last played."""


@lru_cache(maxsize=20_000)
def choose(kind: str, labels: tuple[MemberLabel, ...]) -> str:
    """The most trusted provider's name, and of several the fullest that is still in use."""
    best = min(each.position for each in labels)
    labels = tuple(each for each in labels if each.position == best)
    since = max(each.last_day or 0 for each in labels) - _CURRENT_DAYS
    current = {each.name for each in labels if (each.last_day or 0) >= since}
    spellings = {e.name for e in labels if any(names.are_alike(e.name, name) for name in current)}

    def rank(name: str) -> tuple[int, int, bool, str]:
        # A first name and a surname are enough.
        words = sum(len(word) > 1 for word in names.words_of(name))
        fullness = min(words, 2) if entity_of(kind) == "player" else names.distinctive_letters(name)
        return -fullness, len(name), name.isascii(), name

    return min(current | spellings, key=rank)


async def update(
    connection: Connection,
    sport: Sport,
    kind: str,
    golden_ids: Iterable[str | None],
    position: Callable[[str], int],
) -> dict[str, str]:
    """Returns the names that records take, by golden id. Queues those that have a former one."""
    labels: dict[str, list[MemberLabel]] = defaultdict(list)
    stored: dict[str, str | None] = {}
    displayed: dict[str, str] = {}
    wanted = list({each for each in golden_ids if each})
    rows = await connection.fetch(SQL["labels"], wanted) if wanted else ()
    for golden_id, member, name, last_day, golden_name, display_name in rows:
        if display_name:
            displayed[golden_id] = display_name
        stored[golden_id] = golden_name
        labels[golden_id].append(MemberLabel(position(member), name, last_day))
    chosen = {
        golden_id: choose(kind, tuple(each)) if len(each) > 1 else each[0].name
        for golden_id, each in labels.items()
    } | displayed
    changed = {each: name for each, name in chosen.items() if name != stored[each]}
    await sql.for_rows(connection, SQL["put_names"], changed.items(), kind)
    # A match keeps its provider's name of the competition, which may say the season.
    if entity_of(kind) == "competition":
        return displayed
    if renamed := [each for each in changed if stored[each]]:
        roots = await connection.fetch(SQL["roots_naming_golden"], kind, renamed)
        await backlog.follow_up(connection, sport.feed_types, [root for (root,) in roots])
    return chosen
