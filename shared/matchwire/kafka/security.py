"""How a client proves who it is: by a certificate, a password or an OAuth token."""

import asyncio
import time
from functools import cache
from typing import Any

import httpx
from aiokafka.abc import AbstractTokenProvider
from aiokafka.errors import KafkaConnectionError
from aiokafka.helpers import create_ssl_context

from matchwire.service.settings import Settings

_TOKEN_SECONDS = 10


def connection_options(settings: Settings) -> dict[str, Any]:
    options: dict[str, Any] = {
        "bootstrap_servers": settings.need("kafka"),
        "security_protocol": settings.kafka_protocol,
    }
    if settings.kafka_protocol.endswith("SSL"):
        options["ssl_context"] = create_ssl_context(
            cafile=settings.kafka_ca_file,
            certfile=settings.kafka_cert_file,
            keyfile=settings.kafka_key_file,
            password=settings.kafka_key_password and settings.need("kafka_key_password"),
        )
    if not settings.kafka_protocol.startswith("SASL"):
        return options
    if settings.kafka_mechanism == "AWS_MSK_IAM":
        tokens: AbstractTokenProvider = MskTokens(settings.need("kafka_aws_region"))
    elif settings.kafka_mechanism == "OAUTHBEARER":
        login = map(settings.need, ("kafka_token_url", "kafka_username", "kafka_password"))
        tokens = _client_credentials(*login, settings.kafka_token_scope)
    else:
        return options | {
            "sasl_mechanism": settings.kafka_mechanism,
            "sasl_plain_username": settings.need("kafka_username"),
            "sasl_plain_password": settings.need("kafka_password"),
        }
    return options | {"sasl_mechanism": "OAUTHBEARER", "sasl_oauth_token_provider": tokens}


class _ClientCredentials(AbstractTokenProvider):  # type: ignore[misc]
    """It keeps no connection, since Faust asks from a thread of its own."""

    def __init__(self, url: str, client_id: str, secret: str, scope: str | None) -> None:
        self._url, self._login, self._scope = url, (client_id, secret), scope
        self._token, self._renew_at = "", 0.0

    async def token(self) -> str:
        if time.monotonic() >= self._renew_at:
            form = {"grant_type": "client_credentials"} | (
                {"scope": self._scope} if self._scope else {}
            )
            try:
                async with httpx.AsyncClient(timeout=_TOKEN_SECONDS) as client:
                    answer = await client.post(self._url, data=form, auth=self._login)
                issued = answer.raise_for_status().json()
                self._token = issued["access_token"]
            except (httpx.HTTPError, ValueError, KeyError) as error:
                raise KafkaConnectionError(f"{self._url} gives no token: {error}") from None
            self._renew_at = time.monotonic() + float(issued.get("expires_in", 0)) / 2
        return self._token


_client_credentials = cache(_ClientCredentials)


class MskTokens(AbstractTokenProvider):  # type: ignore[misc]
    """Signed with the credentials that the AWS SDK finds."""

    def __init__(self, region: str) -> None:
        try:
            from aws_msk_iam_sasl_signer import MSKAuthTokenProvider
        except ImportError:
            raise ImportError('AWS_MSK_IAM needs the extra: pip install "matchwire[msk]"') from None
        self._sign, self._region = MSKAuthTokenProvider.generate_auth_token, region

    async def token(self) -> str:
        token, _ = await asyncio.to_thread(self._sign, self._region)
        return str(token)
