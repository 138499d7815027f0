"""One user's client of the HTTP API, which the studio calls within the process."""

from typing import Any

import httpx
from starlette.types import ASGIApp

from matchwire import exact_json
from matchwire.service.keys import Role
from matchwire_api.common.auth import Caller


class UserError(Exception):
    """An action was refused. The message is shown to the user as it is."""

    def __init__(self, message: str, status: int = 422) -> None:
        super().__init__(message[:1].upper() + message[1:])
        self.status = status


class Session:
    """Every call raises `UserError` unless the API answers with success."""

    caller: Caller

    def __init__(self, api: ASGIApp, key: str) -> None:
        self._transport = httpx.ASGITransport(api, raise_app_exceptions=False)
        self._key = key

    def may(self, role: Role) -> bool:
        """For leaving out what the user cannot do. The API has the last word."""
        return self.caller.may(role)

    async def identify(self) -> Caller:
        self.caller = Caller(**await self.get("/api/me"))
        return self.caller

    async def request(self, method: str, url: str, **options: Any) -> httpx.Response:
        request = httpx.Request(method, f"http://studio{url}", **options)
        request.headers["Authorization"] = f"Bearer {self._key}"
        answer = await self._transport.handle_async_request(request)
        await answer.aread()
        if not answer.is_success:
            detail = answer.json()["detail"] if answer.is_error else "there is nothing by that name"
            raise UserError(detail, answer.status_code)
        return answer

    async def get(self, url: str, /, **query: Any) -> Any:
        stated = {name: value for name, value in query.items() if value is not None}
        return read(await self.request("GET", url, params=stated or None))

    async def send(self, method: str, url: str, /, **body: Any) -> Any:
        content = exact_json.dumps(body) if body else None
        headers = {"Content-Type": "application/json"}
        return read(await self.request(method, url, content=content, headers=headers))


def read(answer: httpx.Response) -> Any:
    """Numbers keep all of their digits."""
    return exact_json.loads(answer.content) if answer.content else None
