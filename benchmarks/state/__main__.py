"""Stores many matches through the real services, and measures the transform worker.

After each restart it corrects one of the oldest matches, and checks the change that comes out.
"""

import argparse
import asyncio
import json
import os
import secrets
import shutil
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import psutil
from aiokafka import AIOKafkaConsumer, TopicPartition

from benchmarks.servers import kafka_server, postgres_server
from matchwire_cli.local.server import wait_until_ready
from matchwire_cli.local.service import LocalService
from tests.system import new_database

EVENTS, PER_DOCUMENT = 10, 100
RULES = """
layouts:
  - name: results
    format: json
    each: $.matches[*]
    updated_at: written
    fields:
      match_id: id
      home_team_name: home
      away_team_name: away
      home_score: home_goals
      away_score: away_goals
    collections:
      events:
        each: incidents[*]
        fields: {event_id: number, type: kind, minute: minute, player_name: player}
"""


def match(number, days_ago=180, home_goals=1):
    incidents = [
        {"number": n, "kind": "yellow_card", "minute": 8 * n + 1, "player": f"Player {number + n}"}
        for n in range(EVENTS)
    ]
    return {
        "id": number,
        "written": (datetime.now(UTC) - timedelta(days=days_ago)).isoformat(),
        "home": f"Club {number % 500}",
        "away": f"Club {number % 499 + 500}",
        "home_goals": home_goals,
        "away_goals": 0,
        "incidents": incidents,
    }


class System:
    def __init__(self, kafka, postgres, folder):
        self.kafka, self.prefix, key = kafka, f"state{secrets.token_hex(3)}", secrets.token_hex()
        command = [sys.executable, "-m", "matchwire_cli", "run"]
        self.services = [
            LocalService(n, folder, command, 0) for n in ("rules-api", "ingest", "transform")
        ]
        for service in self.services:
            service.reserve_port()
        self.api, self.ingest, self.worker = self.services
        settings = {
            "KAFKA": kafka,
            "DATABASE_URL": new_database(postgres),
            "API_URL": self.api.url,
            "API_KEY": key,
            "SERVICE_KEY": secrets.token_hex(),
            "PREFIX": self.prefix,
            "PARTITIONS": "1",
        }
        for service in self.services:
            service.settings = os.environ | {f"MATCHWIRE_{n}": text for n, text in settings.items()}
        self.http = httpx.Client(
            headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=120
        )

    def call(self, method, path, **body):
        answer = self.http.request(method, self.api.url + path, json=body or None)
        return answer.raise_for_status().json()

    def start(self):
        for service in self.services:
            service.launch()
        wait_until_ready(self.services)
        self.call("POST", "/api/providers", name="archive")
        feed = self.call("PUT", url := "/api/feeds/archive/match")
        feed = self.call("PUT", f"{url}/draft", revision=feed["revision"], rule_set=RULES)
        self.call("POST", f"{url}/publish", revision=feed["revision"])

    def push(self, matches):
        url = f"{self.ingest.url}/feeds/archive/match"
        return (
            self.http.post(url, json={"matches": matches}).raise_for_status().json()["document_id"]
        )

    def outcome(self, document_id):
        while not (
            answer := self.http.get(f"{self.api.url}/api/documents/{document_id}")
        ).is_success:
            if self.worker.pid is None:
                raise self.worker.failure("has ended")
            time.sleep(0.2)
        return answer.json()

    def report(self, stage, started):
        status = Path(f"/proc/{self.worker.pid}/status").read_text()
        peak = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        cpu = sum(psutil.Process(self.worker.pid).cpu_times()[:2])
        print(f"{stage:<22}{time.monotonic() - started:>9.1f}{cpu:>14.1f}{peak:>16.0f}", flush=True)

    def restart(self, *, keep_disk):
        self.worker.stop()
        if not keep_disk:
            shutil.rmtree(self.worker.directory / "state")
        started = time.monotonic()
        self.worker.launch()
        while not self.worker.is_ready():
            if self.worker.pid is None:
                raise self.worker.failure("has ended")
            time.sleep(0.2)
        self.report(f"start with {'its' if keep_disk else 'no'} disk", started)

    def correct(self, number):
        late = self.outcome(self.push([match(number, days_ago=200, home_goals=9)]))
        fresh = self.outcome(self.push([match(number, days_ago=0, home_goals=2)]))
        change = asyncio.run(last_change(self.kafka, f"{self.prefix}.normalized.match"))
        seen = (late["status"], fresh["changed"], change["changed"], change["before"]["home_score"])
        if seen != ("late", 1, ["home_score"], 1):
            sys.exit(f"the correction of match {number} went wrong: {seen}")


async def last_change(kafka, topic):
    async with AIOKafkaConsumer(bootstrap_servers=kafka, fetch_max_wait_ms=20) as reader:
        reader.assign([place := TopicPartition(topic, 0)])
        reader.seek(place, (await reader.end_offsets([place]))[place] - 1)
        return json.loads((await reader.getone()).value)


def measure(system, count, *, quick):
    system.start()
    print(f"{count:,} matches with {EVENTS} events each, in one partition")
    print(f"{'':<22}{'seconds':>9}{'worker CPU s':>14}{'peak memory MB':>16}")
    started = time.monotonic()
    for first in range(0, count, PER_DOCUMENT):
        last = system.push([match(number) for number in range(first, first + PER_DOCUMENT)])
    system.outcome(last)
    system.report("storing them", started)
    for number, keep_disk in enumerate([False] if quick else [True, False]):
        system.restart(keep_disk=keep_disk)
        system.correct(number)
    size = sum(file.stat().st_size for file in system.worker.directory.rglob("*.sqlite*"))
    print(f"The disk holds {size / 1e6:,.0f} MB. Each correction gave just its one change.")


parser = argparse.ArgumentParser(prog="python -m benchmarks.state", description=__doc__)
parser.add_argument("--matches", type=int, default=100_000)
parser.add_argument("--quick", action="store_true")
arguments = parser.parse_args()
with (
    kafka_server() as kafka,
    postgres_server() as postgres,
    tempfile.TemporaryDirectory() as folder,
):
    system = System(kafka, postgres, Path(folder))
    try:
        measure(
            system, PER_DOCUMENT if arguments.quick else arguments.matches, quick=arguments.quick
        )
    finally:
        for service in system.services:
            service.kill()
