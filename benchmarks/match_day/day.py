"""Plays live matches to a timetable, and notes how long each snapshot takes to each destination."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterator
from statistics import median, quantiles

import aiohttp
import orjson

from benchmarks import replay

_INTERVAL_SECONDS = 2
_SNAPSHOTS_PER_GOAL = 12
TRIGGERS = """
    CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM pg_notify(TG_TABLE_SCHEMA, NEW.venue_name || ':' || NEW.minute); RETURN NULL;
    END $$;
    CREATE TRIGGER tell AFTER INSERT OR UPDATE ON feed.match FOR EACH ROW EXECUTE FUNCTION tell();
    CREATE TRIGGER tell AFTER INSERT OR UPDATE ON golden.match FOR EACH ROW EXECUTE FUNCTION tell();
    CREATE TABLE relayed (match_id text PRIMARY KEY, minute bigint);
    CREATE FUNCTION relay() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM pg_notify('relay', NEW.match_id || ':' || NEW.minute); RETURN NULL;
    END $$;
    CREATE TRIGGER tell AFTER INSERT OR UPDATE ON relayed FOR EACH ROW EXECUTE FUNCTION relay()
"""


def _has_goal(number: int, minute: int) -> bool:
    return minute > 0 and (minute + number) % _SNAPSHOTS_PER_GOAL == 0


def snapshots(number: int) -> Iterator[bytes]:
    """Of a match with teams and players of its own, and its number as its venue."""
    word = "".join(chr(ord("a") + int(digit)) * 3 for digit in f"{number:03}")

    def own(value: object, name: str = "") -> object:
        if isinstance(value, list):
            return [own(item, name) for item in value]
        if not isinstance(value, dict):
            return value
        result = {member: own(part, member) for member, part in value.items()}
        if name in ("home", "away", "team", "player", "assist") and result.get("id"):
            label = f"{name[0]}{word}" if name in ("home", "away") else result["name"]
            result |= {"id": result["id"] + number * 10**6, "name": label}
        return result | ({"name": str(number)} if name == "venue" else {})

    goals = 0
    for minute, each in enumerate(replay.match_snapshots(number)):
        document, goals = own(orjson.loads(each)), goals + _has_goal(number, minute)
        document["response"][0]["goals"]["home"] += goals
        yield orjson.dumps(document)


class MatchDay:
    def __init__(self, http: aiohttp.ClientSession, feeds: list[str], matches: int) -> None:
        self._http, self._feeds, self.minute = http, feeds, -1
        self._matches = {number: snapshots(number) for number in range(1, matches + 1)}
        self._due: dict[int, list[float]] = defaultdict(list)
        self._seen: dict[tuple[str, int], int] = defaultdict(lambda: -1)
        self._delays: dict[str, list[float]] = defaultdict(list)

    def committed(self, _: object, __: int, destination: str, mark: str) -> None:
        """A later minute counts for those that it has overtaken."""
        number, minute = map(int, mark.split(":"))
        for each in range(self._seen[destination, number] + 1, minute + 1):
            if destination != "webhook" or _has_goal(number, each):
                delay = time.perf_counter() - self._due[number][each]
                self._delays[destination].append(1000 * delay)
            self._seen[destination, number] = each

    def notified(self, notification: dict) -> int:
        match = notification["data"]["match"]
        self.committed(None, 0, "webhook", f"{match['venue_name']}:{match['minute']}")
        return 204

    async def push(self, rounds: int, *, at_once: bool = False) -> None:
        """The second provider is half an interval behind the first."""
        self._delays.clear()
        made = [(n, next(each)) for _ in range(rounds) for n, each in self._matches.items()]
        start, step, pushes = time.perf_counter(), _INTERVAL_SECONDS / len(self._matches), []
        for place, (number, document) in enumerate(made):
            mark = f"{number}:{len(self._due[number])}"
            self._due[number].append(due := start + place * step)
            for lag, url in enumerate(self._feeds):
                at = start if at_once else due + lag * (1 + step / 2)
                pushes.append((url, document, mark, at))
        if at_once:
            for each in pushes:
                await self._push(*each)
        else:
            await asyncio.gather(*(self._push(*each) for each in pushes))
        self.minute += rounds

    async def _push(self, url: str, document: bytes, mark: str, due: float) -> None:
        await asyncio.sleep(due - time.perf_counter())
        async with self._http.post(url, data=document, params={"mark": mark}) as answer:
            assert answer.status == 202, await answer.text()

    async def reach(self, destination: str) -> None:
        async with asyncio.timeout(600):
            while min(self._seen[destination, n] for n in self._matches) < self.minute:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    def delays(self) -> dict[str, tuple[float, float]]:
        """Of the last `push`, by destination: the median and the 99th percentile, in ms."""
        return {
            name: (median(ms), quantiles(ms, n=100, method="inclusive")[98])
            for name, ms in self._delays.items()
            if len(ms) > 1
        }
