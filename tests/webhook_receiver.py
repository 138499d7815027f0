"""A webhook's endpoint on loopback, which records what it gets."""

import inspect
import json
from contextlib import asynccontextmanager
from types import SimpleNamespace

from aiohttp import web
from aiohttp.test_utils import RawTestServer
from standardwebhooks import Webhook, WebhookVerificationError

from tests.system import eventually


class Receiver:
    """`answer` takes a notification, and gives a status or a response. It may be async."""

    def __init__(self, answer):
        self.answer, self.url = answer, None
        self.requests, self.accepted = [], []
        self.secret, self.badly_signed = None, 0
        """Once it has a secret, it verifies each request."""

    async def handle(self, request):
        body = await request.read()
        notification = json.loads(body)
        self.requests.append(SimpleNamespace(body=body, headers=dict(request.headers)))
        if self.secret:
            try:
                Webhook(self.secret).verify(body, dict(request.headers))
            except WebhookVerificationError:
                self.badly_signed += 1
        given = self.answer(notification)
        given = await given if inspect.isawaitable(given) else given
        response = web.Response(status=given) if isinstance(given, int) else given
        if response.status < 300:
            self.accepted.append(notification)
        return response

    async def has_accepted(self, count):
        async def look():
            return len(self.accepted) >= count

        await eventually(look, f"{count} notifications")
        return self.accepted


@asynccontextmanager
async def receiver(answer=lambda _: 204):
    made = Receiver(answer)
    async with RawTestServer(made.handle, host="127.0.0.1") as server:
        made.url = f"http://127.0.0.1:{server.port}/hook"
        yield made
