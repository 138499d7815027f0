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
from tests.chaos.providers import Pushing
from tests.chaos.world import SESSION_SECONDS

_SET_ON_TOPIC = 1


class Faults:
    def __init__(self, world, seed):
        self.world, self.fleet, self.seed = world, world.fleet, seed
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

    async def _rush(self, dice):
        """So that the fault meets documents on their way. Returns before they are through."""
        for provider in self.world.providers:
            if self.world.playing.is_set():
                self.world.tasks.create_task(provider.play(15))
        await asyncio.sleep(dice.uniform(0.01, 0.15))

    async def _hit(self, service, dice):
        replica = dice.choice(self.fleet.replicas[service])
        await replica.ready()
        await self._rush(dice)
        return replica

    async def _restore(self, *replicas):
        for replica in replicas:
            await replica.bring_up()
        for replica in replicas:
            await replica.ready()

    async def kill(self, service, dice):
        replica = await self._hit(service, dice)
        await replica.crash()
        await self._restore(replica)

    async def lose_disk(self, service, dice):
        replica = await self._hit(service, dice)
        await replica.crash()
        replica.lose_disk()
        await self._restore(replica)

    async def rolling_restart(self, service, dice):
        for replica in self.fleet.replicas[service]:
            await replica.ready()
            await self._rush(dice)
            if await replica.drain() != 0:
                self.world.complaints.append(f"no clean end on SIGTERM: see {replica.log}")
            await self._restore(replica)

    async def scale(self, service, dice):
        """Adds a worker, or removes one where that has been done."""
        if len(self.fleet.replicas[service]) <= 2:
            await self._restore(self.fleet.add(service))
        else:
            replica = await self._hit(service, dice)
            await replica.drain()
            self.fleet.remove(replica)

    async def freeze(self, service, dice):
        """Its successor takes over and moves on, under newer rules, before it wakes."""
        replica = await self._hit(service, dice)
        replica.freeze()
        try:
            if service == "transform" and not self._parts["rules"].locked():
                async with self._parts["rules"]:
                    await self.publish("rules", dice)
            await asyncio.sleep(SESSION_SECONDS + dice.uniform(3, 6))
        finally:
            replica.freeze(False)
        await asyncio.sleep(1)
        await replica.ready()

    async def all_down(self, service, dice):
        """A sink comes back far behind. Without rules-api, the others go on with their caches."""
        for replica in self.fleet.replicas[service]:
            await replica.crash()
        for _ in range(8):
            await self._rush(dice)
            await asyncio.sleep(1)
        await self._restore(*self.fleet.replicas[service])

    async def publish(self, _, dice):
        await self._rush(dice)
        await dice.choice(self.world.providers).publish()

    async def add_partitions(self, _, dice):
        total = (await self.world.insist("GET", "/api/feed-types/match"))["partitions"] + 1

        async def added():
            command = (sys.executable, "-m", "matchwire_cli", "partitions", "match", str(total))
            process = await asyncio.create_subprocess_exec(*command, env=self.fleet.settings)
            return await process.wait() == 0

        await until(added, "added partitions")
        await self.world.admit(newcomer := Pushing(f"newcomer{total}", self.seed, self.world))
        assert (await self.world.insist("GET", newcomer.url))["partitions"] == [total - 1]

    async def kill_broker(self, _, dice):
        broker = dice.choice(self.world.brokers)
        await self._rush(dice)
        await asyncio.to_thread(broker.kill)
        await asyncio.sleep(dice.uniform(1, 7))
        await asyncio.to_thread(broker.start)

        async def in_sync():
            with suppress(KafkaError):
                topics = await self.world.admin.describe_topics()
                return all(len(p["isr"]) == 3 for topic in topics for p in topic["partitions"])

        await until(in_sync, "the broker to be in sync", pause=1)
        await asyncio.sleep(5)

    async def restart_postgres(self, _, dice):
        server = self.world.postgres_server
        await self._rush(dice)
        await asyncio.to_thread(dice.choice([server.kill, server.stop]))
        await asyncio.sleep(dice.uniform(0.5, 3))
        await asyncio.to_thread(server.start)
        await asyncio.sleep(5)

    async def cut_off_postgres(self, _, dice):
        await self._rush(dice)
        self.world.network.cut()
        await asyncio.sleep(dice.uniform(1, SESSION_SECONDS + 2))
        self.world.network.mend()
        await asyncio.sleep(SESSION_SECONDS + 3)

    async def refuse_writes(self, _, dice):
        world, name = self.world, urlsplit(self.world.database_url).path[1:]
        alter = f"ALTER DATABASE {name} SET default_transaction_read_only = "
        await self._rush(dice)
        await world.query(alter + "on", url=world.postgres_url)
        sessions = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1"
        await world.query(sessions, name, url=world.postgres_url)
        await asyncio.sleep(dice.uniform(2, 4))
        await world.query(alter + "off", url=world.postgres_url)
        await asyncio.sleep(3)

    async def freeze_compact_and_start_cold(self, _, dice):
        world = self.world
        topics = [world.topic("normalized"), world.topic("checkpoints")]
        lag = "min.compaction.lag.ms"
        await self._configure(topics, {"segment.ms": "1000", lag: "604800000"})
        await self.freeze("transform", dice)
        await asyncio.sleep(2)
        # What is compacted before the sink has read it is rightly missing from history.
        world.playing.clear()
        await asyncio.sleep(1)
        await world.caught_up()
        before = [await self._count(topic) for topic in topics]
        await self._configure(topics, {lag: "0", "min.cleanable.dirty.ratio": "0"})

        async def compacted():
            return all([await self._count(t) < n for t, n in zip(topics, before, strict=True)])

        await until(compacted, "compaction", pause=1)
        await self._configure(topics, {"segment.ms": "604800000", lag: "604800000"})
        for replica in self.fleet.replicas["transform"]:
            await replica.crash()
            replica.lose_disk()
        world.playing.set()
        await self._restore(*self.fleet.replicas["transform"])

    async def _configure(self, topics, changes):
        admin = self.world.admin
        for topic in topics:
            [answer] = await admin.describe_configs(
                [ConfigResource(ConfigResourceType.TOPIC, topic)]
            )
            own = {e[0]: e[1] for e in answer.resources[0][4] if e[3] == _SET_ON_TOPIC}
            resource = ConfigResource(ConfigResourceType.TOPIC, topic, own | changes)
            [answer] = await admin.alter_configs([resource])
            assert answer.resources[0][0] == 0, answer

    async def _count(self, topic):
        count, ends = 0, await self.world.ends(topic)
        async with AIOKafkaConsumer(
            topic,
            bootstrap_servers=self.world.kafka,
            auto_offset_reset="earliest",
            fetch_max_wait_ms=20,
        ) as reader:
            for at, end in ends.items():
                while await reader.position(at) < end:
                    count += len((await reader.getmany(at, timeout_ms=500)).get(at, ()))
        return count
