"""A PostgreSQL URL as libpq takes it, in the terms of asyncpg, which knows fewer parameters."""

import shlex
import ssl
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

_DRIVERS_OWN = frozenset(
    [
        "host",
        "port",
        "dbname",
        "database",
        "user",
        "password",
        "passfile",
        "service",
        "sslmode",
        "sslcert",
        "sslkey",
        "sslrootcert",
        "sslcrl",
        "sslpassword",
        "sslnegotiation",
        "ssl_min_protocol_version",
        "ssl_max_protocol_version",
        "target_session_attrs",
        "krbsrvname",
        "gsslib",
        "application_name",
    ]
)
# Matchwire watches its connections itself, and the driver has no setting for the others.
_WITHOUT_EFFECT = frozenset(
    [
        "keepalives",
        "keepalives_idle",
        "keepalives_interval",
        "keepalives_count",
        "tcp_user_timeout",
        "client_encoding",
        "fallback_application_name",
        "load_balance_hosts",
        "sslcompression",
        "sslsni",
        "gssdelegation",
        "min_protocol_version",
        "max_protocol_version",
    ]
)
_DEMANDS = (
    "channel_binding",
    "gssencmode",
    "sslcertmode",
    "require_auth",
    "requirepeer",
    "sslcrldir",
)
_CONNECT_SECONDS = 10


class DatabaseAddress(NamedTuple):
    url: str
    connect_seconds: float
    session_settings: dict[str, str]
    """Set once connected, since a pooler refuses them at the start."""
    unenforced: list[str]
    """Demands on the connection's security that the driver cannot check."""


def read_url(url: str) -> DatabaseAddress:
    start, _, query = url.partition("?")
    given = dict(parse_qsl(query.replace("+", "%2B")))
    if address := given.pop("hostaddr", None):
        given["host"] = address
    seconds = float(given.pop("connect_timeout", 0)) or _CONNECT_SECONDS
    options = [
        word.removeprefix("-c").lstrip("-") for word in shlex.split(given.pop("options", ""))
    ]
    stated = dict(option.split("=", 1) for option in options if "=" in option)
    demands = {name: given.pop(name) for name in _DEMANDS if name in given}
    kept = {name: value for name, value in given.items() if name in _DRIVERS_OWN}
    if kept.get("sslrootcert") == "system":
        kept |= {
            "sslrootcert": ssl.get_default_verify_paths().cafile or "",
            "sslmode": "verify-full",
        }
    stated |= {n: v for n, v in given.items() if n not in _DRIVERS_OWN | _WITHOUT_EFFECT}
    return DatabaseAddress(
        f"{start}?{urlencode(kept)}" if kept else start,
        seconds,
        {name.replace("-", "_"): value for name, value in stated.items()},
        [name for name, value in demands.items() if value not in ("disable", "prefer", "allow")],
    )
