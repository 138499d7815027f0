"""Compares the notifications' topic with the golden changes, and the webhook with the topic."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

_EVENT_TYPES = {"c": "event.created", "u": "event.corrected", "d": "event.retracted"}
_STATUS_TYPES = {"live": "match.started", "finished": "match.finished"}


@dataclass
class NotificationResults:
    golden_changes: list
    on_topic: list
    received: list
    """What the endpoint has accepted, with repeats."""
    badly_signed: int


def gather(system):
    return NotificationResults(
        system.changes("golden"),
        system.changes("notifications"),
        list(system.receiver.accepted),
        system.receiver.badly_signed,
    )


def findings(results):
    """What is wrong, once notify has caught up."""
    found = [*_check_topic(results), *_check_webhook(results)]
    if not any(each["type"] == "event.created" for each in results.on_topic):
        found.append("not checked: no event was announced")
    return found


def _fact(type_, milliseconds, match, event):
    return type_, milliseconds, json.dumps([match, event], sort_keys=True)


def _facts_in(golden_changes):
    """Each true statement, with the number of its transaction, and whether it must be announced.

    It must be if a provider's new document brought it to a match that was known.
    """
    transactions = defaultdict(list)
    for change in golden_changes:
        transactions[change["transaction"]["id"]].append(change)
    for number, changes in enumerate(transactions.values()):
        last = changes[-1]
        if not (match := last["root"]):
            continue
        before = next((c["before"] for c in changes if c["source"]["table"] == "match"), match)
        is_news = bool(before) and last["source"]["cause"] in ("document", "timer")
        said = [(type_, None) for type_ in _root_types(before or {}, match)]
        said += [
            (_EVENT_TYPES[change["op"]], change["after"] or change["before"])
            for change in changes
            if change["source"]["table"] == "match_events"
        ]
        for type_, event in said:
            yield _fact(type_, last["ts_ms"], match, event), number, is_news


def _root_types(before, after):
    was, now = before.get("status", "scheduled"), after["status"]
    if now != was:
        is_step_back = now == "scheduled" or was == "finished"
        yield "match.status_changed" if is_step_back else _STATUS_TYPES[now]
    if any((before.get(n) or 0) != (after[n] or 0) for n in ("home_score", "away_score")):
        yield "score.changed"
    if after.get("is_stale") and not before.get("is_stale"):
        yield "match.stale"


def _check_topic(results):
    true = list(_facts_in(results.golden_changes))
    numbers = {fact: number for fact, number, _ in true}
    told, latest = Counter(), {}
    for each in results.on_topic:
        match, at = each["data"]["match"], datetime.fromisoformat(each["timestamp"]).timestamp()
        fact = _fact(each["type"], round(1000 * at), match, each["data"].get("event"))
        told[fact] += 1
        if fact not in numbers:
            yield f"invented notification: {fact}"
        elif numbers[fact] < latest.get(match["golden_id"], 0):
            yield f"notifications out of order: {fact}"
        else:
            latest[match["golden_id"]] = numbers[fact]
    yield from (f"repeated notification: {fact}" for fact, count in told.items() if count > 1)
    yield from (f"lost notification: {f}" for f, _, is_news in true if is_news and f not in told)


def _check_webhook(results):
    """A delivery may come again, so its first arrival counts."""
    on_topic = {each["id"]: each for each in results.on_topic}
    first = {each["id"]: each for each in results.received}
    if len(on_topic) != len(results.on_topic):
        yield "repeated notification: two on the topic have one id"
    if results.badly_signed:
        yield f"wrong signature: {results.badly_signed} requests"
    yield from (f"lost delivery: {id_}" for id_ in on_topic.keys() - first.keys())
    yield from (f"invented delivery: {e}" for e in results.received if on_topic.get(e["id"]) != e)
    expected, arrived = _ids_by_match(on_topic, first), _ids_by_match(first, on_topic)
    yield from (
        f"deliveries out of order: match {m}" for m in expected if expected[m] != arrived[m]
    )


def _ids_by_match(notifications, among):
    ids = defaultdict(list)
    for id_, each in notifications.items():
        if id_ in among:
            ids[each["data"]["match"]["golden_id"]].append(id_)
    return ids
