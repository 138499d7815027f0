"""A mock provider on loopback whose every answer takes a known time. It prints its port."""

import asyncio
import random
import socket

from aiohttp import web

MATCHES = 50
LIST_SECONDS = 0.2
REFUSAL_SECONDS = 0.05
_chance = random.Random(1)
DETAILS_SECONDS = [_chance.uniform(0.05, 0.3) for _ in range(MATCHES)]
# A match with slow details has quick odds, so waiting for a whole stage would show.
ODDS_SECONDS = [0.35 - seconds for seconds in DETAILS_SECONDS]
_EVENTS = [{"minute": n, "type": "pass", "player": f"Player {n % 22}"} for n in range(400)]


async def answer(request):
    match request.path.split("/")[1:]:
        case ["up", "list"]:
            await asyncio.sleep(LIST_SECONDS)
            return web.json_response({"matches": [{"id": n} for n in range(MATCHES)]})
        case ["up", part, number]:
            delays = DETAILS_SECONDS if part == "details" else ODDS_SECONDS
            response = web.json_response({"id": int(number), "events": _EVENTS})
            await asyncio.sleep(delays[int(number)])
            return response
    await asyncio.sleep(REFUSAL_SECONDS)
    return web.Response(status=503)


if __name__ == "__main__":
    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    listener = socket.create_server(("127.0.0.1", 0), backlog=256)
    port = listener.getsockname()[1]
    web.run_app(app, sock=listener, print=lambda _: print(port, flush=True))
