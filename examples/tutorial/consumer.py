"""`python consumer.py [COUNT]`: prints goals and cancelled goals, until Ctrl-C or for COUNT."""

import asyncio
import json
import math
import os
import sys

from aiokafka import AIOKafkaConsumer

TOPIC = f"{os.environ.get('MATCHWIRE_PREFIX', 'matchwire')}.normalized.match"
VERBS = {"c": "Goal", "u": "Corrected", "d": "Cancelled"}


async def main(count):
    servers = os.environ["MATCHWIRE_KAFKA"]
    async with AIOKafkaConsumer(
        TOPIC, bootstrap_servers=servers, auto_offset_reset="earliest"
    ) as consumer:
        while count:
            change = json.loads((await consumer.getone()).value)
            row = change["after"] or change["before"]
            if change["source"]["table"] == "match_events" and row["type"] == "goal":
                verb = VERBS[change["op"]]
                print(f"{verb}: match {row['match_id']}, {row['player_name']}, {row['minute']}'")
                count -= 1


asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else math.inf))
