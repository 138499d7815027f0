"""A live scoreboard on http://127.0.0.1:8080: python scoreboard.py [PORT]"""

import asyncio
import json
import sys
from contextlib import suppress
from html import escape

from aiohttp import web

from matchwire_client import LiveView, MatchwireClient, WholeMatch

PAGE = """<!doctype html><html lang="en"><title>Live scores</title>
<style>body { font: 1.2rem system-ui; margin: 2rem } td { padding: .4rem .8rem }</style>
<h1>Live scores</h1><table id="board"></table>
<script>new EventSource("rows").onmessage = (e) => board.innerHTML = JSON.parse(e.data)</script>"""


def row(match: WholeMatch) -> str:
    clock = f"{match.minute}'" if match.status == "live" and match.minute else match.status
    score = "v" if match.home_score is None else f"{match.home_score}-{match.away_score}"
    goals = ", ".join(event.player_name or "?" for event in match.events if event.is_goal)
    state = "no signal" if match.is_stale else clock
    cells = (state, match.home_team_name, score, match.away_team_name, goals)
    return "<tr>" + "".join(f"<td>{escape(cell or '')}</td>" for cell in cells) + "</tr>"


async def page(_: web.Request) -> web.Response:
    return web.Response(text=PAGE, content_type="text/html")


async def rows(request: web.Request) -> web.StreamResponse:
    answer = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await answer.prepare(request)
    await view.loaded.wait()
    viewers.add(changed := asyncio.Event())
    with suppress(ConnectionError):
        while True:
            changed.clear()
            table = "".join(map(row, view.matches.values())) or "<tr><td>No matches</td></tr>"
            await answer.write(f"data: {json.dumps(table)}\n\n".encode())
            await changed.wait()
    viewers.remove(changed)
    return answer


async def main(port: int) -> None:
    app = web.Application()
    app.add_routes([web.get("/", page), web.get("/rows", rows)])
    await (runner := web.AppRunner(app)).setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    print(f"Open http://127.0.0.1:{runner.addresses[0][1]}", flush=True)
    await view.run(lambda _: [changed.set() for changed in viewers])


view, viewers = LiveView(MatchwireClient()), set[asyncio.Event]()
with suppress(KeyboardInterrupt):
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 8080))
