"""Holds the topics, tables, history and journal against what the providers really sent."""

import itertools
import json
from collections import Counter, defaultdict
from dataclasses import dataclass

from tests.chaos.match_day import KEYS, VALUES, true_stories, venue


@dataclass
class Evidence:
    """All that the system has to show for one provider."""

    changes: list
    current: dict
    history: dict
    outcomes: list
    held: int
    """The documents that open review items hold."""


async def gather(world, provider):
    async def rows(schema, order):
        query = "SELECT * FROM {}.{} WHERE provider = $1 ORDER BY {}"
        return {
            table: list(map(dict, await world.query(query.format(schema, table, order), name)))
            for table in KEYS
        }

    name = provider.name
    outcomes = await world.query("SELECT * FROM matchwire.outcome WHERE provider = $1", name)
    items = (await world.insist("GET", f"/api/review?provider={name}"))["items"]
    return Evidence(
        changes=[c for c in world.changes("normalized") if c["source"]["provider"] == name],
        current=await rows("feed", "match_id"),
        history=await rows("history", "valid_from"),
        outcomes=list(map(dict, outcomes)),
        held=sum(item["held_documents"] for item in items),
    )


def findings(provider, evidence):
    """What is wrong, in words. Each starts with the promise that it breaks."""
    truth = true_stories(provider.played)
    logged = defaultdict(list)
    for change in evidence.changes:
        table = change["source"]["table"]
        logged[_key(table, change["after"] or change["before"])].append(change)
    current = {_key(t, row): row for t, rows in evidence.current.items() for row in rows}
    spans = defaultdict(list)
    for table, rows in evidence.history.items():
        for row in rows:
            spans[_key(table, row)].append(row)
    found = list(_check_journal(provider, evidence, current))
    for key in sorted({*truth, *logged, *current, *spans}):
        story, changes = truth.get(key, [None]), logged[key]
        faults = itertools.chain(
            _check_log(key[0], story, changes, provider.keeps_order),
            _check_tables(key[0], story, changes, current.get(key), spans[key]),
        )
        found += (f"{fault} ({provider.name} {'/'.join(key)})" for fault in faults)
    return found


def _key(table, row):
    return (table, *(row[column] for column in KEYS[table]))


def _values(table, row):
    return row and tuple(row[column] for column in VALUES[table])


def _check_log(table, story, changes, keeps_order):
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
    # New rules alone change the venue, which is no part of the story.
    told = [values for values, _ in itertools.groupby(_values(table, c["after"]) for c in changes)]
    rest = iter(story)
    if not all(values in rest for values in told):
        yield f"never happened: the topic tells {told}, the provider told {story}"
    elif keeps_order and told != story:
        yield f"lost: the topic tells {told}, the provider told {story}"


def _check_tables(table, story, changes, row, spans):
    if _values(table, row) != story[-1]:
        yield f"wrong final row: {_values(table, row)}, not {story[-1]}"
    if row and changes and row.get("venue_name") != (changes[-1]["after"] or {}).get("venue_name"):
        yield "wrong final row: its venue is not the topic's"
    expected = [
        (
            _values(table, change["after"]),
            change["source"]["version"],
            later and later["source"]["version"],
        )
        for change, later in itertools.zip_longest(changes, changes[1:])
        if change["after"]
    ]
    stored = [(_values(table, s), s["_version"], s["_closed_by_version"]) for s in spans]
    if stored != expected:
        yield f"wrong history: {stored}, but the topic has {expected}"
    for span, later in itertools.pairwise(spans):
        if not span["valid_to"] or span["valid_to"] > later["valid_from"]:
            yield f"wrong history: the span of {span['_version']} overlaps the next"
    if spans and (spans[-1]["valid_to"] is None) != bool(row):
        yield "wrong history: its last span does not agree with the current row"


def _check_journal(provider, evidence, current):
    name, outcomes = provider.name, evidence.outcomes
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
    if not held == evidence.held == provider.broken:
        yield f"wrong review: {name} broke {provider.broken}; {held}, {evidence.held} are held"
    last_ids = {document["id"]: document_id for document_id, document in provider.accepted.items()}
    written_by = {
        c["after"]["match_id"]: c["source"]
        for c in evidence.changes
        if c["source"]["table"] == "match" and c["after"]
    }
    for match_id, document_id in last_ids.items():
        if (outcome := by_id.get(document_id)) and (row := current.get(("match", match_id))):
            used = max(outcome["rules_version"], written_by.get(match_id, outcome)["rules_version"])
            if row["venue_name"] != venue(used):
                yield f"wrong final row: {name} {match_id} lacks the venue of version {used}"


async def check(world):
    """The findings for the whole system, once it has caught up."""
    return [
        finding
        for provider in world.providers
        for finding in findings(provider, await gather(world, provider))
    ]
