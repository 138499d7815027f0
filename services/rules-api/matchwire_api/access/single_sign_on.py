"""Logging in through an OpenID Connect provider, which also gives the role."""

import logging
from collections.abc import Mapping
from functools import cache
from typing import Any

from authlib.integrations.starlette_client import OAuth, StarletteOAuth2App

from matchwire.service.settings import Settings
from matchwire.service.web import unauthorized, unavailable
from matchwire_api.access import accounts
from matchwire_api.access.accounts import Login, PersonRole
from matchwire_api.common.context import Context

log = logging.getLogger(__name__)

_HIGHEST_FIRST: tuple[PersonRole, ...] = ("admin", "editor", "viewer")


@cache
def _registered(issuer: str, client_id: str, secret: str, scope: str) -> StarletteOAuth2App:
    return OAuth().register(
        "oidc",
        client_id=client_id,
        client_secret=secret,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": scope, "code_challenge_method": "S256", "timeout": 10},
    )


def _client(settings: Settings) -> StarletteOAuth2App:
    names = ("oidc_issuer", "oidc_client_id", "oidc_client_secret", "oidc_scope")
    return _registered(*map(settings.need, names))


async def begin(settings: Settings, return_to: str) -> tuple[str, dict[str, str]]:
    """Where to send the browser, and what it must bring back in a cookie."""
    try:
        made = await _client(settings).create_authorization_url(return_to)
    except Exception as error:  # Authlib lets its HTTP client's own errors through.
        log.warning("the identity provider does not answer: %r", error)
        raise unavailable("the identity provider does not answer") from None
    return made["url"], {name: made[name] for name in ("state", "nonce", "code_verifier")}


async def finish(
    context: Context, return_to: str, begun: Mapping[str, str], answer: Mapping[str, str]
) -> Login:
    settings = context.settings
    if not begun.get("state") or answer.get("state") != begun["state"] or not begun.get("nonce"):
        raise unauthorized("this login has expired, or began in another browser; try again")
    if "code" not in answer:
        raise unauthorized("the identity provider has refused the login")
    client = _client(settings)
    try:
        token = await client.fetch_access_token(
            return_to, code=answer["code"], code_verifier=begun.get("code_verifier")
        )
        claims: Any = await client.parse_id_token(token, begun["nonce"])
    except Exception as error:
        log.warning("a single sign-on has failed: %r", error)
        raise unauthorized("the identity provider's answer cannot be verified") from None
    name = str(claims.get("email") or claims.get("preferred_username") or claims["sub"])
    if not (role := role_in(claims, settings)):
        raise unauthorized(f"{name} has no role here; ask an admin for one")
    return await accounts.log_in_as(context, name[:100], role)


def role_in(claims: Mapping[str, Any], settings: Settings) -> PersonRole | None:
    """The highest. A claim may be nested, as Keycloak's `realm_access.roles` is."""
    found: Any = claims.get(settings.oidc_role_claim)
    if found is None:
        found = claims
        for name in settings.oidc_role_claim.split("."):
            found = found.get(name) if isinstance(found, Mapping) else None
    values = found if isinstance(found, list) else [found]
    granted = {settings.oidc_roles.get(value) for value in values if isinstance(value, str)}
    return next((role for role in _HIGHEST_FIRST if role in granted), None)
