"""Holds the golden records against the providers' last words, and their topic against itself."""

import json
from collections import defaultdict

from tests.chaos.match_day import KEYS, VALUES, true_stories


async def check(world):
    tables = {table: await world.query(f"TABLE golden.{table}") for table in KEYS}
    links = await world.query("SELECT * FROM golden.xref WHERE kind = 'match'")
    last_words = {
        provider.name: {key: story[-1] for key, story in true_stories(provider.played).items()}
        for provider in world.providers
    }
    records = world.recorded[world.topic("golden")]
    return [*_check_topic(records, tables), *_check_records(tables, links, last_words)]


def _check_topic(records, tables):
    latest = {}
    for record in records:
        change, last = json.loads(record.value), latest.get(record.key)
        source = change["source"]
        if last and source["version"] <= last["source"]["version"]:
            yield f"applied twice: golden {record.key} {source['version']}"
        elif change["before"] != (last and last["after"]):
            yield f"never happened: golden {record.key} {source['version']} follows nothing"
        latest[record.key] = change
    for table, rows in tables.items():
        told = {
            change["source"]["version"]: tuple(change["after"][name] for name in VALUES[table])
            for change in latest.values()
            if change["source"]["table"] == table and change["after"]
        }
        if told != {row["_version"]: tuple(row[name] for name in VALUES[table]) for row in rows}:
            yield f"wrong final row: golden.{table} is not what its topic ends with"


def _check_records(tables, links, last_words):
    """All providers play the same fixtures under the same ids, each with incidents of its own."""
    members = defaultdict(set)
    for link in links:
        members[link["golden_id"]].add((link["provider"], link["provider_id"]))
    fixtures = defaultdict(set)
    for provider, words in last_words.items():
        for key in (key for key in words if key[0] == "match"):
            fixtures[key[1]].add((provider, key[1]))
    if sorted(map(sorted, members.values())) != sorted(map(sorted, fixtures.values())):
        yield "wrong links: the golden matches are not the fixtures"
        return
    if sorted(row["golden_id"] for row in tables["match"]) != sorted(members):
        yield "lost: not every fixture has one golden match"
    for row in tables["match"]:
        [match_id] = {match_id for _, match_id in members[row["golden_id"]]}
        sources = json.loads(row["_sources"])
        for name in ("home_score", "away_score", "attendance"):
            said = last_words[sources[name]]["match", match_id][VALUES["match"].index(name)]
            if row[name] != said:
                yield f"wrong final row: golden {match_id} has {name} {row[name]}, not {said}"
    for row in tables["match_events"]:
        [match_id] = {match_id for _, match_id in members[row["golden_id"]]}
        words = last_words[json.loads(row["_sources"])["minute"]]
        said = [v for key, v in words.items() if key[:2] == ("match_events", match_id)]
        if (row["type"], row["minute"]) not in said:
            yield f"wrong final row: golden {match_id} has an event that its source has not"
