"""API keys. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Callable, Coroutine
from typing import Any, Literal

from matchwire.service.settings import Settings
from matchwire.service.web import BearerKey, unauthorized

Role = Literal["admin", "editor", "viewer", "provider", "service"]


def new_key() -> str:
    return "mw_" + secrets.token_urlsafe(32)


def key_hash(key: str) -> str:
    """A key is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(key.encode()).hexdigest()


def configured_key_guard(settings: Settings) -> Callable[[str], Coroutine[Any, Any, None]]:
    """For the metrics of a service, which must be readable while rules-api is down."""
    configured = (settings.service_key, settings.api_key)
    known = {key_hash(key.get_secret_value()) for key in configured if key}

    async def guard(key: BearerKey) -> None:
        if key_hash(key) not in known:
            raise unauthorized("send the service key as Authorization: Bearer")

    return guard
