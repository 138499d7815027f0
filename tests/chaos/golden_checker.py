"""Compares the golden records with the true matches, and the golden topic with both."""

import json
from collections import defaultdict
from dataclasses import dataclass

from tests.chaos import match_day
from tests.chaos.match_day import KEYS, values_of


@dataclass
class GoldenResults:
    tables: dict
    links: list
    keyed_changes: list
    """The topic's records, each as its key and its value."""


async def gather(system):
    async def rows(statement):
        return list(map(dict, await system.query(statement)))

    records = system.recorded[system.topic("golden")]
    return GoldenResults(
        tables={table: await rows(f"TABLE golden.{table}") for table in KEYS},
        links=await rows("SELECT * FROM golden.xref WHERE kind = 'match'"),
        keyed_changes=[(record.key, json.loads(record.value)) for record in records],
    )


def findings(system, results):
    """What is wrong, once every provider has sent the whole match day."""
    documents, changes = system.match_day.documents, [each for _, each in results.keyed_changes]
    return [
        *_check_topic(results),
        *_check_event_ids(changes, match_day.players_never_withdrawn(documents)),
        *_check_links(results.links, system.providers),
        *_check_final_rows(results.tables, documents),
    ]


def _check_topic(results):
    latest = {}
    for key, change in results.keyed_changes:
        last, source = latest.get(key), change["source"]
        if last and source["version"] <= last["source"]["version"]:
            yield f"applied twice: golden {key} {source['version']}"
        elif change["before"] != (last and last["after"]):
            yield f"never happened: golden {key} {source['version']} follows nothing"
        latest[key] = change
    for table, rows in results.tables.items():
        on_topic = {
            change["source"]["version"]: values_of(table, change["after"])
            for change in latest.values()
            if change["source"]["table"] == table and change["after"]
        }
        if on_topic != {row["_version"]: values_of(table, row) for row in rows}:
            yield f"wrong final row: golden.{table} is not what its topic ends with"


def _check_event_ids(changes, never_withdrawn):
    """A player's name identifies an incident, whatever its corrections."""
    ids_of, players_of = defaultdict(set), defaultdict(set)
    for change in changes:
        if change["source"]["table"] == "match_events":
            event = change["after"] or change["before"]
            event_id, player = (event["match_id"], event["event_id"]), event["player_name"]
            ids_of[player].add(event_id)
            players_of[event_id].add(player)
            if change["op"] == "d" and player in never_withdrawn:
                yield f"unstable id: {event_id} of {player} was deleted, and never withdrawn"
    for player in sorted(never_withdrawn):
        if len(ids_of[player]) > 1:
            yield f"unstable id: the incident of {player} had the ids {sorted(ids_of[player])}"
    for event_id, players in players_of.items():
        if len(players) > 1:
            yield f"unstable id: {event_id} stood for the incidents of {sorted(players)}"


def _check_links(links, providers):
    """All providers give a fixture the same id."""
    members, fixtures = defaultdict(set), defaultdict(set)
    for link in links:
        members[link["golden_id"]].add((link["provider"], link["provider_id"]))
    for provider in providers:
        for document in provider.played:
            fixtures[document["id"]].add((provider.name, document["id"]))
    if sorted(map(sorted, members.values())) != sorted(map(sorted, fixtures.values())):
        yield "wrong links: the golden matches are not the fixtures"


def _check_final_rows(tables, documents):
    histories = match_day.expected_histories(documents)
    for table, rows in tables.items():
        true = [each[-1] for key, each in histories.items() if key[0] == table and each[-1]]
        stored = [values_of(table, row) for row in rows]
        if len(stored) != len(true) or set(stored) != set(true):
            yield (
                f"wrong final row: golden.{table} has {len(stored)} rows for {len(true)}, "
                f"lacks {set(true) - set(stored)}, and adds {set(stored) - set(true)}"
            )
