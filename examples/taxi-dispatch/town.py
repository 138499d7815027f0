"""A made-up town's fleet, geocoders and routing services, on 127.0.0.1:8090."""

import asyncio

from aiohttp import web

# The streets form a grid, in kilometres. House numbers rise eastwards, ten to the kilometre.
STREETS = {"Harbour Road": (1, 2), "Mill Lane": (6, 7), "Station Square": (4, 0)}
TAXIS = [
    {"plate": "TX-101", "x": 9, "y": 9, "free": True},
    {"plate": "TX-102", "x": 2, "y": 2, "free": False},
    {"plate": "TX-103", "x": 3, "y": 4, "free": True},
    {"plate": "TX-104", "x": 7, "y": 1, "free": True},
]
MINUTES_PER_KM = {"s1": 1.5, "s2": 2.5, "s3": 2.7, "s4": 1.9}
DELAY_SECONDS = 0.05


def place(address):
    """Its street's start, and its house number."""
    street = address.rstrip("0123456789 ")
    return STREETS.get(street), int(address[len(street) :].strip() or 0)


def legs(request, stops=None):
    """Kilometres and minutes, eastwards and then northwards."""
    stops = stops or [map(float, request.query[end].split(",")) for end in ("from", "to")]
    pace = MINUTES_PER_KM[request.path.strip("/")]
    return [(abs(b - a), abs(b - a) * pace) for a, b in zip(*stops, strict=True)]


def totals(request, stops=None):
    return [round(sum(parts), 1) for parts in zip(*legs(request, stops), strict=True)]


async def taxis(request):
    return web.json_response({"taxis": TAXIS})


async def atlas(request):
    start, _ = place(request.query["q"])
    hits = [{"east": start[0], "north": start[1], "score": 0.7}] if start else []
    return web.json_response({"hits": hits})


async def gazetteer(request):
    start, number = place(request.match_info["address"])
    if not start:
        raise web.HTTPNotFound(text="no such street")
    x, percent = start[0] + number / 10, 95 if number else 50
    text = f'<place percent="{percent}"><x>{x}</x><y>{start[1]}</y></place>'
    return web.Response(text=text, content_type="application/xml")


async def s1(request):
    km, minutes = totals(request)
    return web.json_response({"km": km, "minutes": minutes})


async def s2(request):
    km, minutes = totals(request)
    route = {"metres": round(km * 1000), "hours": round(minutes / 60, 4)}
    return web.json_response({"status": "OK", "route": route})


async def s3(request):
    parts = "".join(f'<leg km="{km}" minutes="{minutes}"/>' for km, minutes in legs(request))
    return web.Response(text=f"<route>{parts}</route>", content_type="application/xml")


async def s4(request):
    km, minutes = totals(request, (await request.json())["stops"])
    return web.json_response({"length": km, "duration": minutes})


@web.middleware
async def slowly(request, handler):
    await asyncio.sleep(DELAY_SECONDS)
    return await handler(request)


def town(*middlewares):
    app = web.Application(middlewares=middlewares)
    app.add_routes(
        [
            web.get("/fleet/taxis", taxis),
            web.get("/atlas", atlas),
            web.get("/gazetteer/{address}", gazetteer),
            web.get("/s1", s1),
            web.get("/s2", s2),
            web.get("/s3", s3),
            web.post("/s4", s4),
        ]
    )
    return app


if __name__ == "__main__":
    web.run_app(town(slowly), host="127.0.0.1", port=8090)
