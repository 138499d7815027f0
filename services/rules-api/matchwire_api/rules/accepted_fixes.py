"""Keeps what people have accepted in review when an older file replaces a feed's rules."""

import hashlib
import re
from collections.abc import Iterator
from typing import Any

import orjson
from pydantic import BaseModel

from matchwire.configuration.folder import rules_path
from matchwire.definitions import load_yaml, parse
from matchwire.postgres.database import Connection, Pool
from matchwire.rules import RuleSet
from matchwire_api.common.errors import Conflict
from matchwire_api.feeds.feeds import Feed
from matchwire_api.rules import written_files

_MARK = "# Has the review decisions up to "
_MARK_LINE = re.compile(rf"^{_MARK}(\w+).*\n?", re.MULTILINE)
_ABSENT: Any = object()

_Place = tuple[str, ...]


class ImportedRules(BaseModel):
    rules: dict[str, Any]
    kept: list[str] = []
    """What was accepted in review since the file was exported, and has been added to it."""


async def exported(db: Connection | Pool, feed: Feed, rules: dict[str, Any]) -> str:
    """Today's rules as a file, which says what decisions it has seen."""
    path = rules_path(feed.provider, feed.feed_type)
    text = await written_files.as_text(db, path, RuleSet, rules)
    if not (decided := await _decided_versions(db, feed)):
        return text
    return f"{_MARK}{_digest(decided[-1][2])}\n{_MARK_LINE.sub('', text)}"


async def imported(
    db: Connection | Pool, feed: Feed, text: str, *, discard_accepted: bool
) -> ImportedRules:
    """Raises Conflict where the file and a later decision give one place different values."""
    result = ImportedRules(rules=parse(RuleSet, load_yaml(text)).as_written())
    decided = [] if discard_accepted else await _decided_versions(db, feed)
    marks = _MARK_LINE.findall(text)
    seen = [n for n, (_, _, rules) in enumerate(decided, 1) if _digest(rules) in marks]
    for note, before, after in decided[max(seen, default=0) :]:
        for place, value in _additions(before, after, ()):
            own, name = _at(result.rules, place), ".".join(place)
            if not _has(_at(feed.rule_set, place), value) or _has(own, value):
                continue
            if isinstance(value, list) and isinstance(own, list):
                value = own + value
            elif own not in (_ABSENT, _at(before, place)):
                raise Conflict(
                    f"the file gives {name} the value {own}, but the {note} has made it {value}; "
                    "export the rules again, or add --discard-accepted"
                )
            holder = result.rules
            for step in place[:-1]:
                holder = holder.setdefault(step, {})
            holder[place[-1]] = value
            result.kept.append(f"{feed.name} keeps {name}: {value}, from the {note}")
    result.rules = parse(RuleSet, result.rules).as_written()
    await written_files.keep(db, rules_path(feed.provider, feed.feed_type), text)
    return result


async def _decided_versions(db: Connection | Pool, feed: Feed) -> list[Any]:
    return await db.fetch(written_files.SQL["decided_versions"], feed.provider, feed.feed_type)


def _digest(rules: dict[str, Any]) -> str:
    return hashlib.sha256(orjson.dumps(rules)).hexdigest()[:12]


def _additions(before: Any, after: Any, place: _Place) -> Iterator[tuple[_Place, Any]]:
    """A list's new item comes as a list of one."""
    if isinstance(after, dict):
        for name, value in after.items():
            yield from _additions(_at(before, (name,)), value, (*place, name))
    elif isinstance(after, list):
        yield from ((place, [item]) for item in after if not _has(before, [item]))
    elif after != before:
        yield place, after


def _at(rules: Any, place: _Place) -> Any:
    for step in place:
        rules = rules.get(step, _ABSENT) if isinstance(rules, dict) else _ABSENT
    return rules


def _has(found: Any, value: Any) -> bool:
    if isinstance(value, list):
        return isinstance(found, list) and value[0] in found
    return bool(found == value)
