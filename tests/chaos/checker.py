"""Compares the topics, tables, history and journal with what the providers really sent."""

import itertools
import json
from collections import Counter, defaultdict
from dataclasses import dataclass

from tests.chaos.match_day import (
    KEYS,
    expected_histories,
    has_the_goals_of_its_score,
    values_of,
    venue,
)


@dataclass
class ProviderResults:
    """All that the system has to show for one provider."""

    changes: list
    current: dict
    history: dict
    outcomes: list
    held: int
    """The documents that open review items hold."""


async def gather(system, provider):
    async def rows(schema, order):
        query = "SELECT * FROM {}.{} WHERE provider = $1 ORDER BY {}"
        return {
            table: list(map(dict, await system.query(query.format(schema, table, order), name)))
            for table in KEYS
        }

    name = provider.name
    outcomes = await system.query("SELECT * FROM matchwire.outcome WHERE provider = $1", name)
    items = (await system.call_api("GET", f"/api/review?provider={name}"))["items"]
    return ProviderResults(
        changes=[c for c in system.changes("normalized") if c["source"]["provider"] == name],
        current=await rows("feed", "match_id"),
        history=await rows("history", "valid_from"),
        outcomes=list(map(dict, outcomes)),
        held=sum(item["held_documents"] for item in items),
    )


def findings(provider, results):
    """What is wrong, in words. Each starts with the kind of fault."""
    truth = expected_histories(provider.played)
    logged = defaultdict(list)
    for change in results.changes:
        table = change["source"]["table"]
        logged[_key(table, change["after"] or change["before"])].append(change)
    current = {_key(t, row): row for t, rows in results.current.items() for row in rows}
    spans = defaultdict(list)
    for table, rows in results.history.items():
        for row in rows:
            spans[_key(table, row)].append(row)
    found = list(_check_journal(provider, results, current))
    found += half_applied_transactions(provider.name, results.changes)
    for key in sorted({*truth, *logged, *current, *spans}):
        expected, changes = truth.get(key, [None]), logged[key]
        faults = itertools.chain(
            _check_log(key[0], expected, changes, provider.keeps_order),
            _check_tables(key[0], expected, changes, current.get(key), spans[key]),
        )
        found += (f"{fault} ({provider.name} {'/'.join(key)})" for fault in faults)
    return found


def _key(table, row):
    return (table, *(row[column] for column in KEYS[table]))


def half_applied_transactions(name, changes):
    """At the end of each transaction, its match must be one that was sent."""
    matches, events = {}, defaultdict(dict)
    for change in changes:
        row = change["after"] or change["before"]
        match_id = row["match_id"]
        if change["source"]["table"] == "match":
            matches[match_id] = change["after"]
        else:
            events[match_id][row["event_id"]] = change["after"]
        if "transaction" not in change:
            yield f"half-applied: {change['source']['version']} of {name} is in no transaction"
            continue
        match, stored = matches.get(match_id), filter(None, events[match_id].values())
        if (
            change["transaction"]["last"]
            and match
            and not has_the_goals_of_its_score(match, stored)
        ):
            yield f"half-applied: {name} {match_id} after {change['source']['version']}"


def _check_log(table, expected, changes, keeps_order):
    versions = [change["source"]["version"] for change in changes]
    if versions != sorted(set(versions)):
        yield f"applied twice: the versions in the topic do not rise: {versions}"
    before = None
    for change in changes:
        after, source = change["after"], change["source"]
        if change["before"] != before or after == before:
            yield f"never happened: {source['version']} does not follow the change before it"
        if table == "match" and after and after["venue_name"] != venue(source["rules_version"]):
            yield f"never happened: {source['version']} has the venue of other rules"
        before = after
    # New rules alone change the venue, which no expected history has.
    logged = [
        values for values, _ in itertools.groupby(values_of(table, c["after"]) for c in changes)
    ]
    rest = iter(expected)
    if not all(values in rest for values in logged):
        yield f"never happened: the topic has {logged}, the provider sent {expected}"
    elif keeps_order and logged != expected:
        yield f"lost: the topic has {logged}, the provider sent {expected}"


def _check_tables(table, expected, changes, row, spans):
    if values_of(table, row) != expected[-1]:
        yield f"wrong final row: {values_of(table, row)}, not {expected[-1]}"
    if row and changes and row.get("venue_name") != (changes[-1]["after"] or {}).get("venue_name"):
        yield "wrong final row: its venue is not the topic's"
    on_topic = [
        (
            values_of(table, change["after"]),
            change["source"]["version"],
            later and later["source"]["version"],
        )
        for change, later in itertools.zip_longest(changes, changes[1:])
        if change["after"]
    ]
    stored = [(values_of(table, s), s["_version"], s["_closed_by_version"]) for s in spans]
    if stored != on_topic:
        yield f"wrong history: {stored}, but the topic has {on_topic}"
    for span, later in itertools.pairwise(spans):
        if not span["valid_to"] or span["valid_to"] > later["valid_from"]:
            yield f"wrong history: the span of {span['_version']} overlaps the next"
    if spans and (spans[-1]["valid_to"] is None) != bool(row):
        yield "wrong history: its last span does not agree with the current row"


def _check_journal(provider, results, current):
    name, outcomes = provider.name, results.outcomes
    by_id = {outcome["document_id"]: outcome for outcome in outcomes}
    if lost := provider.accepted.keys() - by_id.keys():
        yield f"lost: {len(lost)} documents of {name} have no outcome"
    if provider.produced:
        origins = Counter(tuple(json.loads(each["envelope"])["origin"]) for each in outcomes)
        if len(origins) != provider.produced:
            yield f"lost: {name} produced {provider.produced}, and {len(origins)} have an outcome"
        if len(origins) != len(outcomes):
            yield f"applied twice: documents of {name} have two outcomes"
    held = sum(outcome["status"] == "held" for outcome in outcomes)
    if not held == results.held == provider.broken:
        yield f"wrong review: {name} broke {provider.broken}; {held}, {results.held} are held"
    last_ids = {document["id"]: document_id for document_id, document in provider.accepted.items()}
    written_by = {
        c["after"]["match_id"]: c["source"]
        for c in results.changes
        if c["source"]["table"] == "match" and c["after"]
    }
    for match_id, document_id in last_ids.items():
        if (outcome := by_id.get(document_id)) and (row := current.get(("match", match_id))):
            used = max(outcome["rules_version"], written_by.get(match_id, outcome)["rules_version"])
            if row["venue_name"] != venue(used):
                yield f"wrong final row: {name} {match_id} lacks the venue of version {used}"


async def check(system):
    """The findings for the whole system, once it has caught up."""
    return [
        finding
        for provider in system.providers
        for finding in findings(provider, await gather(system, provider))
    ]
