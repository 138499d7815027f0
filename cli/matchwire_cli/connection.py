"""How a command finds the running system, and talks to it."""

import os
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

import httpx
from pydantic import ValidationError

from matchwire.service.settings import MissingSettingError, Settings
from matchwire_cli.failure import fail
from matchwire_cli.local.paths import default_dir

_ADDRESSES = ("API_URL", "INGEST_URL", "KAFKA", "DATABASE_URL")
_NO_STACK = (
    "\n  hint: start a stack with `matchwire up`; for one with --dir DIR, "
    "load its settings first: set -a; . DIR/env"
)


def settings_from(variables: Mapping[str, str]) -> Settings:
    """The environment fills in what `variables` leave out."""
    own = {name.removeprefix("MATCHWIRE_").lower(): text for name, text in variables.items()}
    values: dict[str, Any] = {n: text for n, text in own.items() if n in Settings.model_fields}
    try:
        return Settings(**values)
    except ValidationError as error:
        fail("; ".join(f"MATCHWIRE_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors()))


def find_settings(*needed: str) -> Settings:
    """The environment's, and else those of the stack in the default folder."""
    file = default_dir() / "env"
    lines = file.read_text().splitlines() if file.exists() else []
    local = dict(line.split("=", 1) for line in lines)
    # The local stack's key must never be sent to another system.
    names = (f"MATCHWIRE_{name}" for name in _ADDRESSES)
    if any(os.environ.get(name, "") not in ("", local.get(name)) for name in names):
        local = {}
    settings = settings_from({name: text for name, text in local.items() if not os.getenv(name)})
    try:
        for name in needed:
            settings.need(name)
    except MissingSettingError as error:
        fail(f"{error}{_NO_STACK}")
    return settings


def path(*parts: object) -> str:
    """A URL's path in which each part stays one part."""
    return "".join(f"/{quote(str(part), safe='').replace('.', '%2E')}" for part in parts)


class Client:
    """Calls one service, and ends the command with the reason if that refuses."""

    def __init__(self, address: str = "api_url", settings: Settings | None = None) -> None:
        settings = settings or find_settings(address, "api_key")
        self.url = settings.need(address)
        self._http = httpx.Client(
            base_url=self.url,
            headers={"Authorization": f"Bearer {settings.need('api_key')}"},
            timeout=120,
            mounts={"all://127.0.0.1": None, "all://localhost": None},
        )

    def request(
        self, method: str, url: str, *, allow: tuple[int, ...] = (), **options: Any
    ) -> httpx.Response:
        """`allow` names the refusals that the caller deals with."""
        try:
            answer = self._http.request(method, url, **options)
        except httpx.HTTPError as error:
            fail(f"{self.url} does not answer: {error}{_NO_STACK}")
        if not answer.is_success and answer.status_code not in allow:
            fail(_reason(answer))
        return answer

    def download(self, url: str, **params: Any) -> Iterator[bytes]:
        """The answer's body as it comes, for one that may not fit in memory."""
        try:
            with self._http.stream("GET", url, params=stated(params)) as answer:
                if not answer.is_success:
                    answer.read()
                    fail(_reason(answer))
                yield from answer.iter_bytes()
        except httpx.ConnectError as error:
            fail(f"{self.url} does not answer: {error}{_NO_STACK}")
        except httpx.HTTPError as error:
            fail(f"{self.url} has broken off, so the output is incomplete: {error}")

    def get(self, url: str, **params: Any) -> Any:
        return self.request("GET", url, params=stated(params)).json()

    def send(self, method: str, url: str, /, **body: Any) -> Any:
        return self.request(method, url, json=body).json()

    def login_link(self) -> str:
        """Opens the studio with this key's role: once, within an hour."""
        return self.url.rstrip("/") + str(self.request("POST", "/api/login-links").json()["path"])

    def pages(self, url: str, **params: Any) -> Iterator[Any]:
        page = self.get(url, **params)
        yield from page["items"]
        while page["next"] is not None:
            page = self.get(url, **params, before=page["next"])
            yield from page["items"]


def _reason(refusal: httpx.Response) -> str:
    is_problem = "problem+json" in refusal.headers.get("content-type", "")
    return refusal.json()["detail"] if is_problem else f"{refusal.url}: {refusal.status_code}"


def stated(params: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in params.items() if value is not None}
