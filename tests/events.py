"""A client of the event stream."""


async def events(api, last_id=None, key=None, feed_type="match", **query):
    """Each event as a dict of its lines."""
    headers = {"Last-Event-ID": last_id} if last_id else {}
    headers |= {"Authorization": f"Bearer {key}"} if key else {}
    url = f"/api/stream/{feed_type}"
    async with api.stream("GET", url, params=query, headers=headers) as answer:
        assert answer.is_success, await answer.aread()
        assert answer.headers["content-type"].startswith("text/event-stream")
        event = {}
        async for line in answer.aiter_lines():
            if line:
                name, _, event[name] = line.partition(": ")
            else:
                yield event
                event = {}
