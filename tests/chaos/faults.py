"""The faults. Each holds the part that it hits, and ends when that part works again."""

import asyncio
import random
import sys
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, suppress
from urllib.parse import urlsplit

from aiokafka import AIOKafkaConsumer
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import KafkaError

from tests.chaos.fleet import until
from tests.chaos.providers import HttpProvider
from tests.chaos.system_under_test import SESSION_SECONDS

_SET_ON_TOPIC = 1


class Faults:
    def __init__(self, system):
        self.system, self.fleet, self.seed = system, system.fleet, system.seed
        self.done = Counter()
        self._parts = defaultdict(asyncio.Lock)

    async def run(self, plan, at_once):
        """`plan` holds the name of a method here, and the part that it hits."""
        waiting = list(enumerate(plan))
        started = time.monotonic()

        async def take_next():
            while waiting:
                free = (each for each in waiting[:12] if not self._parts[each[1][1]].locked())
                waiting.remove(chosen := next(free, waiting[0]))
                number, (name, part) = chosen
                async with AsyncExitStack() as held:
                    for each in sorted({p for _, p in plan}) if part == "all" else [part]:
                        await held.enter_async_context(self._parts[each])
                    print(f"{time.monotonic() - started:6.0f} s  fault {number + 1}: {name} {part}")
                    await getattr(self, name)(part, random.Random(f"{self.seed}/{number}"))
                self.done[name] += 1

        await asyncio.gather(*(take_next() for _ in range(at_once)))

    async def _send_burst(self, rng):
        """So that the fault meets documents on their way. Returns before they are through."""
        for provider in self.system.providers:
            if self.system.playing.is_set():
                self.system.start_sending(provider.play(15))
        await asyncio.sleep(rng.uniform(0.01, 0.15))

    async def _choose_replica(self, service, rng):
        replica = rng.choice(self.fleet.replicas[service])
        await replica.ready()
        await self._send_burst(rng)
        return replica

    async def _restore(self, *replicas):
        for replica in replicas:
            await replica.bring_up()
        for replica in replicas:
            await replica.ready()

    async def kill(self, service, rng):
        replica = await self._choose_replica(service, rng)
        await replica.crash()
        await self._restore(replica)

    async def lose_disk(self, service, rng):
        replica = await self._choose_replica(service, rng)
        await replica.crash()
        replica.lose_disk()
        await self._restore(replica)

    async def rolling_restart(self, service, rng):
        for replica in self.fleet.replicas[service]:
            await replica.ready()
            await self._send_burst(rng)
            if await replica.drain() != 0:
                self.system.findings.append(f"no clean end on SIGTERM: see {replica.log}")
            await self._restore(replica)

    async def scale(self, service, rng):
        """Adds a worker, or removes one where that has been done."""
        if len(self.fleet.replicas[service]) <= 2:
            await self._restore(self.fleet.add(service))
        else:
            replica = await self._choose_replica(service, rng)
            await replica.drain()
            self.fleet.remove(replica)

    async def freeze(self, service, rng):
        """Its successor takes over and moves on, under newer rules, before it wakes."""
        replica = await self._choose_replica(service, rng)
        replica.freeze()
        await self._wake_late(replica, service, rng)

    async def freeze_before_sending(self, service, rng):
        """Only for an unguarded transform, which freezes itself with changes in hand."""
        replicas = self.fleet.replicas[service]
        for replica in replicas:
            await replica.ready()
        self.fleet.freeze_request.touch()
        await self._send_burst(rng)

        async def one_is_frozen():
            return any(each.is_frozen() for each in replicas)

        await until(one_is_frozen, "a frozen transform")
        await self._wake_late(next(each for each in replicas if each.is_frozen()), service, rng)

    async def _wake_late(self, replica, service, rng):
        try:
            if service == "transform" and not self._parts["rules"].locked():
                async with self._parts["rules"]:
                    await self.publish("rules", rng)
            await asyncio.sleep(SESSION_SECONDS + rng.uniform(3, 6))
        finally:
            replica.freeze(False)
        await asyncio.sleep(1)
        await replica.ready()

    async def all_down(self, service, rng):
        """A sink comes back far behind. Without rules-api, the others go on with their caches."""
        for replica in self.fleet.replicas[service]:
            await replica.crash()
        for _ in range(8):
            await self._send_burst(rng)
            await asyncio.sleep(1)
        await self._restore(*self.fleet.replicas[service])

    async def publish(self, _, rng):
        await self._send_burst(rng)
        await rng.choice(self.system.providers).publish()

    async def add_partitions(self, _, rng):
        total = (await self.system.call_api("GET", "/api/feed-types/match"))["partitions"] + 1

        async def added():
            command = (sys.executable, "-m", "matchwire_cli", "partitions", "match", str(total))
            process = await asyncio.create_subprocess_exec(*command, env=self.fleet.settings)
            return await process.wait() == 0

        await until(added, "added partitions")
        await self.system.add_provider(newcomer := HttpProvider(f"newcomer{total}", self.system))
        assert (await self.system.call_api("GET", newcomer.url))["partitions"] == [total - 1]

    async def kill_broker(self, _, rng):
        broker = rng.choice(self.system.brokers)
        await self._send_burst(rng)
        await asyncio.to_thread(broker.kill)
        await asyncio.sleep(rng.uniform(1, 7))
        await asyncio.to_thread(broker.start)

        async def in_sync():
            with suppress(KafkaError):
                topics = await self.system.admin.describe_topics()
                return all(len(p["isr"]) == 3 for topic in topics for p in topic["partitions"])

        await until(in_sync, "the broker to be in sync", pause=1)
        await asyncio.sleep(5)

    async def restart_postgres(self, _, rng):
        server = self.system.postgres_server
        await self._send_burst(rng)
        await asyncio.to_thread(rng.choice([server.kill, server.stop]))
        await asyncio.sleep(rng.uniform(0.5, 3))
        await asyncio.to_thread(server.start)
        await asyncio.sleep(5)

    async def cut_off_postgres(self, _, rng):
        await self._send_burst(rng)
        self.system.network.cut()
        await asyncio.sleep(rng.uniform(1, SESSION_SECONDS + 2))
        self.system.network.reconnect()
        await asyncio.sleep(SESSION_SECONDS + 3)

    async def refuse_writes(self, _, rng):
        system, name = self.system, urlsplit(self.system.database_url).path[1:]
        alter = f"ALTER DATABASE {name} SET default_transaction_read_only = "
        await self._send_burst(rng)
        await system.query(alter + "on", url=system.postgres_url)
        sessions = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1"
        await system.query(sessions, name, url=system.postgres_url)
        await asyncio.sleep(rng.uniform(2, 4))
        await system.query(alter + "off", url=system.postgres_url)
        await asyncio.sleep(3)

    async def freeze_compact_and_start_cold(self, _, rng):
        system = self.system
        topics = [system.topic("normalized"), system.topic("checkpoints")]
        lag = "min.compaction.lag.ms"
        await self._configure(topics, {"segment.ms": "1000", lag: "604800000"})
        await self.freeze("transform", rng)
        await asyncio.sleep(2)
        # What is compacted before the sink has read it is rightly missing from history.
        system.playing.clear()
        await asyncio.sleep(1)
        await system.caught_up()
        before = [await self._count(topic) for topic in topics]
        await self._configure(topics, {lag: "0", "min.cleanable.dirty.ratio": "0"})

        async def compacted():
            return all([await self._count(t) < n for t, n in zip(topics, before, strict=True)])

        await until(compacted, "compaction", pause=1)
        await self._configure(topics, {"segment.ms": "604800000", lag: "604800000"})
        for replica in self.fleet.replicas["transform"]:
            await replica.crash()
            replica.lose_disk()
        system.playing.set()
        await self._restore(*self.fleet.replicas["transform"])

    async def _configure(self, topics, changes):
        admin = self.system.admin
        for topic in topics:
            [answer] = await admin.describe_configs(
                [ConfigResource(ConfigResourceType.TOPIC, topic)]
            )
            own = {e[0]: e[1] for e in answer.resources[0][4] if e[3] == _SET_ON_TOPIC}
            resource = ConfigResource(ConfigResourceType.TOPIC, topic, own | changes)
            [answer] = await admin.alter_configs([resource])
            assert answer.resources[0][0] == 0, answer

    async def _count(self, topic):
        count, ends = 0, await self.system.ends(topic)
        async with AIOKafkaConsumer(
            topic,
            bootstrap_servers=self.system.kafka,
            auto_offset_reset="earliest",
            fetch_max_wait_ms=20,
        ) as reader:
            for at, end in ends.items():
                while await reader.position(at) < end:
                    count += len((await reader.getmany(at, timeout_ms=500)).get(at, ()))
        return count
